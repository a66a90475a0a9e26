import { InputError } from '../../foundation/input-error.js';
import { isNumber } from './cells.js';
import { fits, quoted, refusalAt, requiredColumns, type TableForm } from './form.js';
import { allBeginWithHash, firstCellsDiffer, type HeadRow, hasRowNames, type Layout } from './head.js';
import { expectedHeader, isPlaceholderHeader, namedPositions } from './header.js';
import type { Separator } from './split-rows.js';
import { timeIn } from './time.js';

/** Unix times passed this in 1973. */
const EARLIEST_TIMESTAMP = 1e8;

/** The layout of a file with no header that names the form's columns. */
export function unnamedLayout(path: string, head: readonly HeadRow[], separator: Separator, form: TableForm): Layout {
  const sound = head.filter((row) => couldBeData(row, form));
  const hashLeadsIds = allBeginWithHash(sound);
  const rows = head.filter((row) => hashLeadsIds || sound.includes(row) || !row.cells[0].startsWith('#'));
  const typical = sound.at(-1) ?? rows.at(-1);
  if (!typical) throw new InputError(`${path}: has no rows`);
  const start = rows.findIndex(
    (row) => row === typical || !(isNameless(row, form) || isTitle(row, typical, rows, separator, form)),
  );
  const [above, data, first] = [rows.slice(0, start), rows.slice(start), rows[start]];
  if (!sound.includes(first) && !first.cells.some(isNumber) && first.cells.length > 1 && !form.symmetric) {
    throw refusalAt(path, first.line, unknownHeader(first.cells, form));
  }

  const unclear = (why: string): InputError =>
    refusalAt(path, first.line, `${why}; add a header that names the columns (${expectedHeader(form)})`);
  const header = above.findLast((row) => isNameless(row, form));
  const soundData = sound.filter(({ line }) => line >= first.line);
  const shift = header
    ? Number(header.cells[0] === '' || hasRowNames(header, data))
    : indexColumns(soundData, separator, form);
  if (shift === undefined) throw unclear('the first column may be data or only number the rows');
  const unshifted = data.map(({ cells }) => cells.slice(shift));
  const doubt = header ? undefined : form.doubt?.(unshifted, separator);
  if (doubt) throw unclear(doubt);

  const neededWidth = requiredColumns(form).length + shift;
  // An adjacency list, with its uneven rows, must not pass for a list of edges.
  const usedWidth = form.symmetric ? first.cells.length : Math.min(first.cells.length, form.unnamedColumns + shift);
  return {
    separator,
    firstLine: first.line,
    positions: positionsFrom(shift, form),
    minWidth: Math.max(usedWidth, neededWidth),
    maxWidth: Math.max(first.width, neededWidth),
    hashLeadsIds,
    titleLines: above.filter((row) => row !== header).map(({ line }) => line),
  };
}

/** Whether a row fits the form's own order, with or without an index before it. */
export function couldBeData({ cells }: HeadRow, form: TableForm): boolean {
  return [0, 1].some((shift) => fits(form, positionsFrom(shift, form), cells));
}

function positionsFrom(shift: number, form: TableForm): number[] {
  return form.columns.map((_, column) => (column < form.unnamedColumns ? column + shift : -1));
}

/** Whether a row above the data is prose, and not a row of data with a fault. */
function isTitle(
  row: HeadRow,
  typical: HeadRow,
  rows: readonly HeadRow[],
  separator: Separator,
  form: TableForm,
): boolean {
  const { cells } = row;
  const recurs = rows.some((other) => other !== row && other.cells[0] === cells[0]);
  if (recurs || cells[0] === '' || /^\d+($|[,;|\t]| \d)/.test(cells[0]) || isNumber(cells[0])) return false;
  if (cells.length === 1) return true;
  if (fits(form, positionsFrom(0, form), cells) && (separator !== ' ' || !isNumber(typical.cells[0]))) return false;
  if (form.symmetric && !cells.some(isNumber) && isNumber(typical.cells[0])) return true;
  const hasWords = separator === ' ' || cells.some((cell) => /\p{L}[ :]/u.test(cell));
  const namesColumns = namedPositions(form, cells).some((position) => position >= 0) && separator !== ' ';
  return hasWords && !namesColumns && cells.length !== typical.cells.length;
}

/** Whether a row is a header that says nothing. pandas' 0, 1, 2 could also be data, and is left to the form's doubt. */
function isNameless(row: HeadRow, form: TableForm): boolean {
  const { cells } = row;
  if (!isPlaceholderHeader(cells)) return false;
  if (cells[0] === '') return true;
  // Many an edge list begins with 0 1.
  if (form.symmetric) return !isNumber(cells[0]) && !couldBeData(row, form);
  return cells.length > 3 || !couldBeData(row, form);
}

function unknownHeader(cells: readonly string[], form: TableForm): string {
  const missing = form.columns[namedPositions(form, cells).indexOf(-1)];
  const row = quoted(cells.join(', '));
  if (!missing || missing.optional) return `${row} is a header among the data`;
  return `${row} is not a row of ${expectedHeader(form)}, nor a header with a column named ${missing.label}`;
}

/** 1 if the first column is an index as pandas and R write one, 0 if it is data, and undefined if it could be either. */
function indexColumns(rows: readonly HeadRow[], separator: Separator, form: TableForm): 0 | 1 | undefined {
  const allFit = (shift: number): boolean => rows.every(({ cells }) => fits(form, positionsFrom(shift, form), cells));
  if (form.keyed || rows.length === 0 || !firstCellsDiffer(rows) || !allFit(1)) return 0;
  if (rows.length > 1 && !allFit(0)) return 1;
  // networkx puts a weight after each edge.
  if (!allFit(0) || (form.symmetric && separator === ' ')) return 0;
  const isTime = (cell = ''): boolean => timeIn(cell) > EARLIEST_TIMESTAMP;
  const endsInTime = form.unnamedColumns > requiredColumns(form).length;
  return endsInTime && rows.every(({ cells }) => isTime(cells[form.unnamedColumns])) ? 1 : undefined;
}
