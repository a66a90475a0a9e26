import { estimateText, MISSING } from '../format.js';
import { type Group, pairedDifference, runsOf } from '../groups.js';
import { METRICS, type Metric } from '../metrics.js';
import type { Chapter } from '../report.js';
import { type Column, pageOnly, tablesOf } from './columns.js';

/** With more groups than this, each is set against the first alone. */
const MAX_GROUPS_ALL_PAIRED = 8;
const METHOD = 'Each seed is compared with itself, in the last round. * marks a 95% interval that excludes zero.';

export interface Pair {
  readonly group: Group;
  readonly baseline: Group;
  /** How many seeds both have. */
  readonly seeds: number;
  /** Whether the baseline is the first group of its format. */
  readonly isHeadline: boolean;
}

/** Finished groups that share a seed. Formats are never paired, as their figures do not mean the same. */
export function pairsOf(groups: readonly Group[]): Pair[] {
  const finished = groups.filter(({ runs }) => runs[0].status === 'complete');
  return [...new Set(finished.map(({ settings }) => settings.formatVersion))].flatMap((format) => {
    const alike = finished.filter(({ settings }) => settings.formatVersion === format);
    return alike.slice(0, alike.length > MAX_GROUPS_ALL_PAIRED ? 1 : undefined).flatMap((baseline, at) =>
      alike.slice(at + 1).flatMap((group) => {
        const seeds = pairedDifference(group, baseline, ({ round }) => round)?.count;
        return seeds ? [{ group, baseline, seeds, isHeadline: at === 0 }] : [];
      }),
    );
  });
}

function differenceColumn({ label, measure, format }: Metric): Column<Pair> {
  const cell = ({ group, baseline, seeds }: Pair): string => {
    const difference = pairedDifference(group, baseline, measure);
    if (difference === null) return MISSING;
    const { mean, margin } = difference;
    const isClear = margin !== null && Math.abs(mean) > margin;
    return `${isClear ? '* ' : ''}${mean > 0 ? '+' : ''}${estimateText(difference, format, seeds)}`;
  };
  return { head: label, cell };
}

/** The differences from the first group, and those between the others. One seed has no interval, and so no table. */
export function differenceChapters(groups: readonly Group[]): [fromFirst: Chapter, amongOthers: Chapter] {
  const all = pairsOf(groups);
  const pairs = all.some(({ seeds }) => seeds > 1) ? all : [];
  const columns: Column<Pair>[] = [
    { head: 'Point', isKey: true, isText: true, cell: ({ group }) => group.label },
    { head: 'Minus', isKey: true, isText: true, cell: ({ baseline }) => baseline.label },
    { head: 'Seeds', isKey: true, cell: ({ seeds }) => `${seeds}` },
    ...[METRICS.ndcgAtN, METRICS.mae, METRICS.recall].map(differenceColumn),
    ...pageOnly(...[METRICS.messages, METRICS.bytes].map(differenceColumn)),
  ];
  const chapter = (title: string, paragraph: string, rows: Pair[]): Chapter => ({
    title,
    paragraphs: [paragraph],
    tables: tablesOf(rows, columns, runsOf(groups)),
  });
  return [
    chapter(
      'Differences, seed by seed',
      METHOD,
      pairs.filter(({ isHeadline }) => isHeadline),
    ),
    chapter(
      'Differences between the other points',
      `${METHOD} Each interval stands alone: among twenty differences that are truly zero, expect one *.`,
      pairs.filter(({ isHeadline }) => !isHeadline),
    ),
  ];
}
