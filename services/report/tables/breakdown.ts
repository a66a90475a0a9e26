import type { Breakdown, Quality } from '../../evaluation/quality.js';
import { distinct, roughly, whole } from '../format.js';
import { type Group, runsOf } from '../groups.js';
import { LIST_QUALITY, METRICS, type Metric, PREDICTION_ERROR } from '../metrics.js';
import type { Chapter } from '../report.js';
import { type Column, meanColumn, pageOnly, pointColumns, tablesOf } from './columns.js';

/** Some of a group's peers, in each seed that has any. */
export interface Cohort<Figures extends Quality = Quality> {
  readonly group: Group;
  readonly name: string;
  readonly bySeed: readonly Figures[];
}

function cohortsOf<Figures extends Quality>(group: Group, all: Figures[], nameOf: (figures: Figures) => string) {
  return distinct(all.map(nameOf)).map(
    (name): Cohort<Figures> => ({ group, name, bySeed: all.filter((figures) => nameOf(figures) === name) }),
  );
}

/** Fewest ratings first. */
export function ratingBands(group: Group): Cohort<Breakdown['byRatings'][number]>[] {
  const bands = group.runs.flatMap(({ breakdown }) => breakdown.byRatings).sort((a, b) => a.minRatings - b.minRatings);
  return cohortsOf(group, bands, ({ minRatings, maxRatings }) => `${whole(minRatings)}–${whole(maxRatings)}`);
}

function roles(group: Group): Cohort[] {
  const all = group.runs.flatMap(({ breakdown }) => breakdown.byRole);
  return cohortsOf(group, all, ({ role }) => role);
}

function breakdownTables(groups: readonly Group[], head: string, cohorts: readonly Cohort[]): Chapter['tables'] {
  const of = ({ label, format, measure }: Metric<Quality>): Column<Cohort> =>
    meanColumn(label, format, ({ bySeed }) => bySeed.map(measure));
  const columns = [
    ...pointColumns<Cohort>(groups, ({ bySeed }) => bySeed.length, {
      head,
      isKey: true,
      isText: true,
      cell: ({ name }) => name,
    }),
    meanColumn<Cohort>('Peers', roughly, ({ bySeed }) => bySeed.map(({ evaluatedPeers }) => evaluatedPeers)),
    ...pageOnly(of(METRICS.rankedPeers)),
    ...[...LIST_QUALITY, ...PREDICTION_ERROR, METRICS.recall].map(of),
  ];
  return tablesOf(cohorts, columns, runsOf(groups));
}

export function byRatingsChapter(groups: readonly Group[]): Chapter {
  return {
    title: 'Quality by how many ratings a user has',
    paragraphs: ['In the last round, by training ratings. Compare along a row: the yardsticks cover the same users.'],
    tables: breakdownTables(groups, 'Ratings', groups.flatMap(ratingBands)),
  };
}

export function byRoleChapter(groups: readonly Group[]): Chapter {
  return {
    title: 'Quality by role, in the last round',
    tables: breakdownTables(groups, 'Role', groups.flatMap(roles)),
  };
}
