import { type Cost, costOf, type Level, levelsOf } from '../costs.js';
import { byteSize, estimateText, type Format, MISSING, roughly } from '../format.js';
import { finalEstimate, type Group } from '../groups.js';
import type { Chapter } from '../report.js';
import { type Column, pointColumns, tablesOf } from './columns.js';

const SOONER = '≤ means that the round before was not measured; evaluateEvery: 1 measures more of them.';

function shortfallText({ reached, lost, runs }: Cost): string {
  if (reached > 0) return `reached in ${reached} of ${runs}`;
  return lost > 0 ? 'not kept' : 'never reached';
}

function briefText(cost: Cost | null): string {
  if (cost === null) return MISSING;
  const { bytesPerPeer, messagesPerPeer, rounds, seconds, isUpperBound } = cost;
  if (!bytesPerPeer || !messagesPerPeer || !rounds) return shortfallText(cost);
  const parts = [byteSize(bytesPerPeer.mean), roughly(messagesPerPeer.mean), roughly(rounds.mean)];
  return `${isUpperBound ? '≤ ' : ''}${parts.join(' / ')}${seconds ? ` (${roughly(seconds.mean)} s)` : ''}`;
}

/** A row for each group, and a column for each of a few qualities. */
export function briefCostChapter(groups: readonly Group[]): Chapter {
  type Row = { readonly group: Group };
  const levels = levelsOf(groups).filter(({ isHeadline }) => isHeadline);
  const columns: Column<Row>[] = [
    ...pointColumns<Row>(groups, ({ group }) => group.runs.length),
    ...levels.map((level) => ({ head: level.label, cell: ({ group }: Row) => briefText(costOf(group, level)) })),
  ];
  const isRough = groups.some((group) => levels.some((level) => costOf(group, level)?.isUpperBound));
  return {
    title: 'Cost of reaching each quality: bytes a peer / messages a peer / rounds',
    paragraphs: isRough ? [SOONER] : [],
    tables: tablesOf(
      groups.map((group) => ({ group })),
      columns,
      [],
    ),
  };
}

/** A row for each quality and group, with intervals. */
export function fullCostChapter(groups: readonly Group[]): Chapter {
  type Row = { readonly group: Group; readonly level: Level; readonly cost: Cost };
  const rows = levelsOf(groups).flatMap((level) =>
    groups.flatMap((group) => {
      const cost = costOf(group, level);
      return cost ? [{ group, level, cost }] : [];
    }),
  );
  const spent = (
    head: string,
    key: 'bytesPerPeer' | 'messagesPerPeer' | 'rounds' | 'seconds',
    format: Format,
  ): Column<Row> => ({
    head,
    cell: ({ cost }) =>
      `${cost.isUpperBound && cost[key] ? '≤ ' : ''}${estimateText(cost[key] ?? null, format, cost.runs)}`,
  });
  const atTheEnd = ({ group, level: { metric }, cost }: Row): string =>
    estimateText(finalEstimate(group, metric.measure), metric.format, cost.runs);
  const columns: Column<Row>[] = [
    { head: 'Quality', isKey: true, isText: true, cell: ({ level }) => level.label },
    ...pointColumns<Row>(groups, ({ cost }) => cost.runs),
    { head: 'Outcome', isText: true, cell: ({ cost }) => (cost.rounds ? 'reached' : shortfallText(cost)) },
    spent('Bytes a peer', 'bytesPerPeer', byteSize),
    spent('Messages a peer', 'messagesPerPeer', roughly),
    spent('Rounds', 'rounds', roughly),
    spent('Seconds', 'seconds', roughly),
    { head: 'Quality in the last round', cell: atTheEnd },
  ];
  return {
    title: 'Cost of reaching each quality, in full',
    paragraphs: [
      `All that was sent up to the round from which that quality was kept to the end, so a search that finds the same peers every round pays once. ${SOONER}`,
      "The levels of nDCG and MAE lie half and nine tenths of the way from the simplest yardstick (the most-liked items; the user's own mean) to the best point. A cost is given only if every seed got there.",
    ],
    tables: tablesOf(rows, columns, []),
  };
}
