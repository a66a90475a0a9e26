import { range } from '../foundation/range.js';
import type { Round } from '../run/result.js';
import { counted, duration, fourPlaces, printable, threePlaces, whole } from './format.js';
import { dropsIn } from './network.js';
import type { Report, Table } from './report.js';

const WIDTH = 120;
const GAP = '  ';
const NARROWEST_TEXT = 28;
const MAX_NOTICES = 6;
const NOTICED_LAG_MS = 100;

/** Breaks at spaces, and within a word that is longer than a line. */
function linesOf(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S(.{0,${Math.max(0, width - 2)}}\\S)?(?=\\s|$)|\\S{1,${width}}`, 'gu')) ?? [''];
}

function naturalWidths({ head, rows }: Table): number[] {
  return head.map(({ length }, column) => rows.reduce((most, cells) => Math.max(most, cells[column].length), length));
}

function spanOf(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + GAP.length + width, 0);
}

/** A heading or a cell that is wider than its column takes several lines. */
export function tableText(table: Table, widths: readonly number[] = naturalWidths(table)): string {
  const { head, rows, numeric = [] } = table;
  const pad = (text: string, column: number): string =>
    numeric.includes(column) ? text.padStart(widths[column]) : text.padEnd(widths[column]);
  const rowLines = (cells: readonly string[], isHead: boolean): string[] => {
    const stacks = cells.map((cell, column) => (cell.length > widths[column] ? linesOf(cell, widths[column]) : [cell]));
    const height = Math.max(...stacks.map(({ length }) => length));
    return range(height).map((line) =>
      stacks
        .map((stack, column) => GAP + pad(stack[isHead ? line - height + stack.length : line] ?? '', column))
        .join('')
        .trimEnd(),
    );
  };
  const rule = widths.map((width) => '─'.repeat(width));
  return [head, rule, ...rows].flatMap((cells) => rowLines(cells, cells === head)).join('\n');
}

function withColumns({ head, rows, numeric = [], keys }: Table, columns: readonly number[]): Table {
  return {
    head: columns.map((column) => head[column]),
    rows: rows.map((cells) => columns.map((column) => cells[column])),
    numeric: columns.flatMap((column, at) => (numeric.includes(column) ? [at] : [])),
    keys,
  };
}

/** The widths at which a table fits, by breaking first its headings and then its longest text; or else its least. */
function squeezedWidths(table: Table): number[] {
  const natural = naturalWidths(table);
  if (spanOf(natural) <= WIDTH) return natural;
  const longestWord = (text: string): string => text.split(' ').reduce((a, b) => (b.length > a.length ? b : a));
  const widths = naturalWidths({ ...table, head: table.head.map(longestWord) });
  const texts = range(widths.length).filter((column) => !table.numeric?.includes(column));
  while (spanOf(widths) > WIDTH) {
    const [widest] = texts.sort((a, b) => widths[b] - widths[a]);
    if (!(widths[widest] > NARROWEST_TEXT)) break;
    widths[widest]--;
  }
  return widths;
}

/** A table that cannot be squeezed into the width continues below, with its keys again. */
function fittedText(table: Table): string {
  const { head, keys = 1, pageOnly = [] } = table;
  const blocks: number[][] = [];
  for (const column of range(head.length).filter((column) => column >= keys && !pageOnly.includes(column))) {
    const last = blocks.at(-1);
    if (last && spanOf(squeezedWidths(withColumns(table, [...last, column]))) <= WIDTH) last.push(column);
    else blocks.push([...range(keys), column]);
  }
  return blocks
    .map((columns) => withColumns(table, columns))
    .map((block) => tableText(block, squeezedWidths(block)))
    .join('\n\n');
}

function wrapped(paragraphs: readonly string[], indent = ''): string[] {
  return paragraphs.flatMap((text) => linesOf(text, WIDTH - indent.length)).map((line) => indent + line);
}

/** A round's quality for a line of progress: its error, or else that of its lists, and its neighbour recall. */
export function progressText({ mae, ndcgAtN, recall }: Round): string {
  const parts = [
    mae === null ? ndcgAtN !== null && `nDCG ${threePlaces(ndcgAtN)}` : `MAE ${fourPlaces(mae)}`,
    recall !== null && `neighbour recall ${threePlaces(recall)}`,
  ];
  return parts.filter(Boolean).join(GAP) || 'no quality measured';
}

/** What a round's links and clocks add to its line of progress, each part after a gap. */
export function networkProgressText(round: Round, hasDelays: boolean): string {
  const { searchP50Ms, searchP99Ms, lagMs } = round;
  const dropped = dropsIn(round, 'uplink') + dropsIn(round, 'downlink');
  const parts = [
    hasDelays && searchP50Ms !== null && `search ${duration(searchP50Ms)} (p99 ${duration(searchP99Ms ?? 0)})`,
    dropped > 0 && `${whole(dropped)} dropped from queues`,
    lagMs !== null && lagMs >= NOTICED_LAG_MS && `${duration(lagMs)} behind`,
  ];
  return parts.map((part) => (part ? GAP + part : '')).join('');
}

export function reportText({ title, lead, notices, findings }: Report): string {
  const more = notices.length - MAX_NOTICES;
  const opening = wrapped([
    title,
    ...lead,
    ...notices.slice(0, MAX_NOTICES).map((notice) => `Notice: ${notice}`),
    ...(more > 0 ? [`The page has ${counted(more, 'more notice')}.`] : []),
  ]);
  const chapters = findings.map(({ title, paragraphs = [], tables = [] }) => [
    ...wrapped([title]),
    ...wrapped(paragraphs, GAP),
    ...tables.map(fittedText),
  ]);
  return printable(`\n${[opening, ...chapters].map((lines) => lines.join('\n')).join('\n\n')}\n`);
}
