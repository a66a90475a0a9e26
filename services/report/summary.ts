import { differingKeys, type Section } from '../foundation/dotted-keys.js';
import { type Cost, costOf, levelsOf } from './costs.js';
import { type Estimate, estimate } from './estimate.js';
import { distinct } from './format.js';
import { everyRun, finalEstimate, type Group, type RoundFigure, runsOf } from './groups.js';
import { counterNames, counterTotal, countOf, type MetricKey } from './metrics.js';
import { dropReasonsOf, dropsIn, hasSyntheticDelays, isOnClocks, secondAt } from './network.js';
import { pairedDifference, pairsOf } from './pairs.js';

type Estimates = Record<string, Estimate | null>;

/** A point of a sweep in its last round. */
export interface PointSummary {
  readonly label: string;
  /** Only those that differ between points. */
  readonly settings: Section;
  readonly data: string | null;
  readonly syntheticDelays?: boolean;
  /** Those that every figure is a mean of, and those that count in none. */
  readonly seeds: readonly number[];
  readonly leftOutSeeds: readonly number[];
  readonly notices: readonly string[];
  readonly metrics: Estimates;
  /** The protocol's own, over the whole run. */
  readonly counterTotals: Estimates;
  readonly costs: readonly Cost[];
  /** This point minus an earlier one, seed by seed. */
  readonly differences: readonly { readonly minus: string; readonly metrics: Estimates }[];
}

/** Every figure of a round, by its name in the files. A counter is null for a group that never counts it. */
export function measuresOf(groups: readonly Group[]): (group: Group) => [name: string, measure: RoundFigure][] {
  const runs = groups.flatMap(everyRun);
  const keys = distinct(runs.flatMap(({ final }) => Object.keys(final ?? {}))).filter(
    (key): key is MetricKey => key !== 'ledger' && key !== 'counters',
  );
  const counters = counterNames(runs);
  const drops = dropReasonsOf(runs).map((reason): [string, RoundFigure] => [
    `dropped.${reason}`,
    (round) => dropsIn(round, reason),
  ]);
  return (group) => {
    const own = counterNames(everyRun(group));
    const onClocks: [string, RoundFigure][] = [
      ['second', ({ round }) => secondAt(group.runs[0], round)],
      ['inFlight', ({ ledger }) => (isOnClocks(group.runs[0]) ? ledger.inFlight : null)],
    ];
    return [
      ...keys.map((key): [string, RoundFigure] => [key, (round) => round[key]]),
      ...(runs.some(isOnClocks) ? onClocks : []),
      ...drops,
      ...counters.map((name): [string, RoundFigure] => [
        `counters.${name}`,
        (round) => (own.includes(name) ? countOf(round, name) : null),
      ]),
    ];
  };
}

export function summarise(groups: readonly Group[]): PointSummary[] {
  const varied = differingKeys(groups.map(({ settings }) => settings));
  const [measuresFor, levels, pairs] = [measuresOf(groups), levelsOf(groups), pairsOf(groups)];
  return groups.map((group) => {
    const { label, settings, runs, leftOut } = group;
    const measures = measuresFor(group);
    const totals = counterNames(runs).map((name) => [name, estimate(runs.map((run) => counterTotal(run, name)))]);
    const minus = (baseline: Group): Estimates =>
      Object.fromEntries(
        measures
          .filter(([name]) => !name.startsWith('counters.'))
          .map(([name, measure]) => [name, pairedDifference(group, baseline, measure)]),
      );
    return {
      label,
      settings: Object.fromEntries(varied.map((key) => [key, settings[key]])),
      data: runs[0].data?.name ?? null,
      ...(runsOf(groups).some(hasSyntheticDelays) && { syntheticDelays: hasSyntheticDelays(runs[0]) }),
      seeds: runs.map(({ experiment }) => experiment.seed),
      leftOutSeeds: leftOut.map(({ experiment }) => experiment.seed),
      notices: distinct(everyRun(group).flatMap(({ notices }) => notices)),
      metrics: Object.fromEntries(measures.map(([name, measure]) => [name, finalEstimate(group, measure)])),
      counterTotals: Object.fromEntries(totals),
      costs: levels.flatMap((level) => costOf(group, level) ?? []),
      differences: pairs
        .filter((pair) => pair.group === group)
        .map(({ baseline }) => ({ minus: baseline.label, metrics: minus(baseline) })),
    };
  });
}
