import { estimateText, MISSING } from '../format.js';
import { type Group, runsOf } from '../groups.js';
import { METRICS, type Metric } from '../metrics.js';
import { type Pair, pairedDifference, pairsOf } from '../pairs.js';
import type { Chapter } from '../report.js';
import { type Column, pageOnly, tablesOf } from './columns.js';

const METHOD = 'Each seed is compared with itself, in the last round. * marks a 95% interval that excludes zero.';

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
