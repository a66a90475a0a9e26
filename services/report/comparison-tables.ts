import { range } from '../foundation/range.js';
import type { Result } from '../run/result.js';
import { estimate } from './estimate.js';
import { byteSize, estimateText, type Format, fourPlaces, MISSING, whole } from './format.js';
import type { Group } from './groups.js';
import { finalText, HEADLINE_METRICS, METRICS, type Metric, PEAK_MEANING, peakOf, withListLength } from './metrics.js';
import type { Chapter, Table } from './report.js';

type Column = readonly [head: string, cell: (group: Group) => string, isHeadline?: boolean];

function column(metric: Metric, head: string = metric.label): Column {
  return [head, (group) => finalText(group, metric), HEADLINE_METRICS.includes(metric)];
}

function runColumn(head: string, measure: (run: Result) => number | null, format: Format): Column {
  return [head, ({ runs }) => estimateText(estimate(runs.map(measure)), format)];
}

/** A row for each group. A column that none has a value for is left out, unless it is a headline. */
function table(groups: readonly Group[], columns: readonly Column[]): Table {
  const filled = columns.filter(
    ([, cell, isHeadline]) => isHeadline || groups.some((group) => cell(group) !== MISSING),
  );
  const runs = groups.flatMap((group) => group.runs);
  return {
    head: ['Point', ...filled.map(([head]) => withListLength(head, runs))],
    rows: groups.map((group) => [group.label, ...filled.map(([, cell]) => cell(group))]),
    numeric: range(filled.length + 1).slice(1),
  };
}

export function comparisonChapters(groups: readonly Group[]): Chapter[] {
  const { mae, globalMae, userMeanMae, gap, recall, precision, coverage, ndcgAtN } = METRICS;
  const { reach, probed, profilesHeld, messages, bytes } = METRICS;
  const seeds: Column = ['Seeds', ({ runs }) => `${runs.length}`];
  const allProfiles = runColumn('All-profiles MAE', ({ reference }) => reference.allProfilesMae, fourPlaces);
  const columnsOf = (...metrics: Metric[]): Column[] => metrics.map((metric) => column(metric));
  const inLastRound: [string, Column[]][] = [
    ['Prediction error', [seeds, ...columnsOf(mae, globalMae, userMeanMae, gap), allProfiles]],
    ['Neighbours and lists', columnsOf(recall, precision, coverage, ndcgAtN)],
    ['Search', columnsOf(reach, profilesHeld)],
  ];
  const costs = [
    column(probed, 'Ever probed'),
    column(messages, 'Total messages'),
    column(bytes, 'Total bytes'),
    runColumn('Peak messages', (run) => peakOf(run, 'peakMessages'), whole),
    runColumn('Peak bytes', (run) => peakOf(run, 'peakBytes'), byteSize),
  ];
  const chapters = inLastRound.map(([title, columns]) => ({
    title: `${title}, in the last round`,
    tables: [table(groups, columns)],
  }));
  return [
    ...chapters,
    {
      title: 'Cost, over the whole run',
      paragraphs: [`Peak load is ${PEAK_MEANING}, sent and received, over all rounds.`],
      tables: [table(groups, costs)],
    },
  ].filter(({ tables }) => tables[0].head.length > 1);
}

export const GLOSSARY: Chapter = {
  title: 'Terms',
  paragraphs: [
    'Each user is one peer. Its neighbours are the k most similar peers it knows. In a round, every peer acts once.',
  ],
  tables: [
    { head: ['Measure', 'Meaning'], rows: Object.values(METRICS).map(({ label, meaning }) => [label, meaning]) },
  ],
};
