import type { Result } from '../../run/result.js';
import { byteSize, type Format, fourPlaces, roughly, whole } from '../format.js';
import { type Group, runsOf } from '../groups.js';
import {
  counterNames,
  counterTotal,
  isHeadline,
  LIST_QUALITY,
  METRICS,
  type Metric,
  PEAK_MEANING,
  PREDICTION_ERROR,
  peakOf,
  withListLength,
} from '../metrics.js';
import { linkMetrics, SEARCH_LATENCY } from '../network.js';
import type { Chapter } from '../report.js';
import { type Column, meanColumn, pageOnly, pointColumns, tablesOf } from './columns.js';

type Row = { readonly group: Group };

function runColumn(head: string, format: Format, measure: (run: Result) => number | null): Column<Row> {
  return meanColumn(head, format, ({ group }) => group.runs.map(measure));
}

/** A row for each group, in its last round. */
export function comparisonChapters(groups: readonly Group[]): Chapter[] {
  const runs = runsOf(groups);
  const of = (...metrics: Metric[]): Column<Row>[] =>
    metrics.map((metric) => ({
      ...runColumn(metric.label, metric.format, ({ final }) => final && metric.measure(final)),
      isHeadline: isHeadline(metric, runs),
    }));
  const { precisionAtN, recallAtN, catalogueCoverage, listPopularity, rankedPeers, gap, rmse, coverage } = METRICS;
  const { recall, precision, reach, probed, profilesHeld, messages, bytes } = METRICS;
  const allProfiles = runColumn('All-profiles MAE', fourPlaces, ({ reference }) => reference.allProfilesMae);
  const topics: Record<string, Column<Row>[]> = {
    'Lists, in the last round': [
      ...of(...LIST_QUALITY, catalogueCoverage, listPopularity, rankedPeers),
      ...pageOnly(...of(precisionAtN, recallAtN, METRICS.globalNdcgProfiles)),
    ],
    'Prediction error, in the last round': [
      ...of(...PREDICTION_ERROR, rmse),
      allProfiles,
      ...pageOnly(...of(gap, coverage)),
    ],
    'Neighbours in the last round, and cost over the whole run': [
      ...of(recall),
      ...pageOnly(...of(precision, reach, probed, profilesHeld)),
      ...of(messages, bytes),
      ...pageOnly(runColumn('Peak messages', whole, (run) => peakOf(run, 'peakMessages'))),
      runColumn('Peak bytes', byteSize, (run) => peakOf(run, 'peakBytes')),
    ],
    "Who has others' ratings, at the end": [
      ...of(METRICS.exposure, METRICS.storedBytes, METRICS.peakStoredBytes),
      ...pageOnly(...of(METRICS.storedProfiles)),
    ],
    'Search latency at the end, and links over the whole run': [...SEARCH_LATENCY, ...linkMetrics(runs)].map(
      ({ label, format, measure }) => runColumn(label, format, measure),
    ),
  };
  const rows = groups.map((group) => ({ group }));
  const keys = pointColumns<Row>(groups, ({ group }) => group.runs.length);
  return Object.entries(topics).map(([title, columns]) => ({
    title,
    tables: tablesOf(rows, [...keys, ...columns], runs),
  }));
}

export function counterChapter(groups: readonly Group[]): Chapter {
  type Counted = Row & { readonly name: string };
  const rows = groups.flatMap((group) => counterNames(group.runs).map((name) => ({ group, name })));
  const columns = [
    ...pointColumns<Counted>(groups, ({ group }) => group.runs.length, {
      head: 'Counter',
      isKey: true,
      isText: true,
      cell: ({ name }) => name,
    }),
    meanColumn<Counted>('Total', roughly, ({ group, name }) => group.runs.map((run) => counterTotal(run, name))),
  ];
  return { title: "The protocol's own counters, over the whole run", tables: tablesOf(rows, columns, []) };
}

export function glossaryChapter(groups: readonly Group[]): Chapter {
  const runs = runsOf(groups);
  const links = linkMetrics(runs).filter(({ measure }) => runs.some((run) => measure(run) !== null));
  const terms = [
    ...[...Object.values(METRICS), ...links].map(({ label, meaning }) => [label, meaning]),
    ['Peak messages and bytes', `${PEAK_MEANING}, sent and received`],
  ];
  return {
    title: 'Terms',
    paragraphs: [
      'Each user is one peer. Its neighbours are the k most similar peers it knows. In a round, every peer acts once.',
    ],
    tables: [{ head: ['Measure', 'Meaning'], rows: terms.map((row) => row.map((text) => withListLength(text, runs))) }],
  };
}
