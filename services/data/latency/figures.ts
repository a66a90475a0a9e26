/** The cells of a latency matrix, as people write them. */
import { isGap, isNumber, numberIn } from '../table/cells.js';
import { type Cells, quoted, refusalAt } from '../table/form.js';
import { SEPARATORS, type Separator, splitRows } from '../table/split-rows.js';

export interface Line {
  readonly line: number;
  readonly cells: Cells;
}

const NO_REPLY = /^(na|nan|none|null|inf|infinity|timeout|[*x–—])$/i;
const GROUPED = /^\d{1,3}([.,'\s]\d{3})+([.,]\d+)?$/;
const UNIT = /(?<=\d)\s*ms\b/g;
/** Its mark may set off decimals or thousands. */
const DOUBTFUL = /^[1-9]\d{0,2}[.,]\d{3}$/;

function isUnmeasured(cell: string): boolean {
  return isGap(cell) || NO_REPLY.test(cell);
}

export function isFigure(cell: string): boolean {
  return isNumber(cell) || isUnmeasured(cell) || GROUPED.test(cell);
}

export function cellsOf(text: string, separator: Separator): string[] {
  return (splitRows(text.replace(UNIT, ''), separator).rows[0] ?? [text]).map((cell) => cell.trim());
}

/** The one that leaves the most numbers and the fewest other words. */
export function separatorOf(sample: readonly string[]): Separator {
  const scores = SEPARATORS.map((separator) =>
    sample
      .flatMap((text) => cellsOf(text, separator))
      .reduce((score, cell) => score + (isFigure(cell) ? Number(cell !== '') : -0.25), 0),
  );
  return SEPARATORS[scores.indexOf(Math.max(...scores))];
}

/** Row by row, with 0 for a pair that was not measured. */
export function figuresOf(path: string, rows: readonly Line[]): Float64Array {
  const thousands = decimalMarkOf(path, rows) === ',' ? /[.'\s]/g : /[,'\s]/g;
  const figures = new Float64Array(rows.length ** 2);
  for (const [from, { line, cells }] of rows.entries()) {
    for (const [to, cell] of cells.slice(0, rows.length).entries()) {
      const ms = isUnmeasured(cell) ? 0 : numberIn(GROUPED.test(cell) ? cell.replace(thousands, '') : cell);
      if (!(ms >= 0 || ms === -1)) throw refusalAt(path, line, `${quoted(cell)} is not a round trip in ms`);
      figures[from * rows.length + to] = Math.max(0, ms);
    }
  }
  return figures;
}

function decimalMarkOf(path: string, rows: readonly Line[]): string {
  let doubt: { line: number; cell: string } | undefined;
  let hasWholeNumbers = false;
  for (const { line, cells } of rows) {
    for (const cell of cells) {
      const mark = /[.,](?=\d+$)/.exec(cell)?.[0];
      if (mark && !DOUBTFUL.test(cell)) return mark;
      if (mark === ',') doubt ??= { line, cell };
      hasWholeNumbers ||= /^[1-9]\d*$/.test(cell);
    }
  }
  if (doubt && hasWholeNumbers) {
    throw refusalAt(path, doubt.line, `${quoted(doubt.cell)} may have decimals or thousands; save plain digits`);
  }
  return doubt ? ',' : '.';
}
