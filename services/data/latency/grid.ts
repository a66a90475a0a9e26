/** Finds the square of figures in a file, among its titles, names and empty cells. */
import { InputError } from '../../foundation/input-error.js';
import { range } from '../../foundation/range.js';
import { counted, formatCount, listed } from '../../foundation/wording.js';
import { MAX_SITES } from '../limits.js';
import { isGap, numberIn } from '../table/cells.js';
import { type Cells, quoted, refusalAt } from '../table/form.js';
import { filledWidth } from '../table/split-rows.js';
import { isFigure, type Line } from './figures.js';

export interface Grid {
  /** By site. A row may end early, and a triangle's missing half is empty. */
  readonly rows: readonly Line[];
  /** What was found around the figures, in words. */
  readonly remarks: readonly string[];
}

interface Row extends Line {
  readonly name: string;
}

/** Beside a triangle's other figures, those of its diagonal are at most this large. */
const DIAGONAL_SHARE = 0.1;

export function findGrid(path: string, lines: readonly Line[]): Grid {
  const margin = Math.min(...lines.map(({ cells }) => cells.findIndex(Boolean)));
  const all = lines.map(({ line, cells }) => withName({ line, cells: cells.slice(margin) }));
  const candidates = all.filter(({ cells }) => cells.some(Boolean) && cells.every(isFigure));
  let isNamed = candidates.filter(({ name }) => name).length > candidates.length / 2;
  const body = candidates.filter(({ name }) => Boolean(name) === isNamed);
  const [first, end] = [all.indexOf(body[0]), all.indexOf(body[body.length - 1]) + 1];
  let rows = all.slice(first, end);
  for (const { line, name, cells } of body.length > 0 ? rows : all) {
    const word = name && !isNamed && body.length > 0 ? name : cells.find((cell) => !isFigure(cell));
    if (word)
      throw refusalAt(path, line, `${quoted(word)} is not a round trip in ms; only the first column may hold names`);
  }
  if (body.length < 2) throw new InputError(`${path}: has no matrix: expected a row of round trips for each site`);

  let above = first;
  if (isCount(rows) || isNumericHeader(rows, isNamed)) [above, rows] = [first + 1, rows.slice(1)];
  const header = lines[above - 1]?.cells.filter(Boolean).slice(-rows.length) ?? [];
  if (!isNamed && hasNumericNames(rows, header)) {
    rows = rows.map(({ line, cells }) => ({ line, name: cells[0], cells: cells.slice(1) }));
    isNamed = true;
  }
  const hasHeader = header.length > 1 && header.length === rows.length;
  const skipped = [...lines.slice(0, hasHeader ? above - 1 : above), ...lines.slice(end)];
  const skippedText = listed(skipped.map(({ cells }) => quoted(cells.join(' ').trim())));
  const triangle = asTriangle(rows);
  if (!triangle) checkSquare(path, rows, skippedText);
  if (rows.length > MAX_SITES) throw tooManySites(path);
  const remarks = [
    hasHeader && 'a header row',
    isNamed && 'a column of site names',
    triangle && 'one triangle of the matrix',
    skippedText && `${counted(skipped.length, 'line')} to skip (${skippedText})`,
  ];
  return { rows: triangle ?? inOrderOf(header, rows), remarks: remarks.filter((remark) => remark) as string[] };
}

export function tooManySites(path: string): InputError {
  return new InputError(`${path}: is beyond the limit of ${formatCount(MAX_SITES)} sites; keep a sample of them`);
}

/** A name with spaces in it may have been cut into several cells. */
function withName({ line, cells }: Line): Row {
  const figuresAt = cells.findIndex(isFigure);
  const length = figuresAt < 0 ? cells.length : figuresAt;
  return { line, name: cells.slice(0, length).join(' '), cells: cells.slice(length) };
}

function isCount([{ cells }, ...rest]: readonly Row[]): boolean {
  const isSize = cells.slice(0, filledWidth(cells)).every((cell) => numberIn(cell) === rest.length);
  return isSize && filledWidth(cells) <= 2 && filledWidth(rest[0].cells) !== filledWidth(cells) + 1;
}

function countsUp(cells: Cells): boolean {
  return cells.length > 1 && [0, 1].some((start) => cells.every((cell, at) => numberIn(cell) === start + at));
}

function areIds(cells: Cells): boolean {
  return cells.every((cell) => /^\d+$/.test(cell)) && new Set(cells).size === cells.length;
}

/** Sites may be numbered, as by pandas. Numbers above the columns are told from figures by the table's shape. */
function isNumericHeader([top, ...rest]: readonly Row[], isNamed: boolean): boolean {
  const labels = top.cells.slice(0, filledWidth(top.cells));
  if (labels.length === rest.length && (countsUp(labels) || rest.every(({ name }, at) => name === labels[at])))
    return true;
  if (isNamed || labels[0] !== '' || labels.length !== rest.length + 1) return false;
  // An empty corner may also begin an empty diagonal.
  const isDiagonalEmpty = rest.every(({ cells }, at) => !cells[at + 1]);
  return (
    rest.every(({ cells }, at) => cells[0] === labels[at + 1]) &&
    (countsUp(labels.slice(1)) || (areIds(labels.slice(1)) && !isDiagonalEmpty))
  );
}

function hasNumericNames(rows: readonly Row[], header: Cells): boolean {
  const column = rows.map(({ cells }) => cells[0]);
  if (areIds(column) && column.every((cell, at) => cell === header[at])) return true;
  return countsUp(column) && rows.some(({ cells }) => filledWidth(cells) === rows.length + 1);
}

/** Rows that grow or shrink by one figure each, with or without the diagonal, as the rows of a square. */
function asTriangle(rows: readonly Line[]): Line[] | undefined {
  const runs = rows.map(({ cells }) => cells.slice(Math.max(0, cells.findIndex(Boolean)), filledWidth(cells)));
  const isLower = runs.every(({ length }, at) => length === at + 1);
  if (!isLower && !runs.every(({ length }, at) => length === rows.length - at)) return undefined;
  const meanOf = (cells: Cells): number =>
    cells.reduce((sum, cell) => sum + (isGap(cell) ? 0 : Math.max(0, numberIn(cell) || 0)), 0) / cells.length;
  const edge = runs.map((run) => run[isLower ? run.length - 1 : 0]);
  const hasDiagonal = meanOf(edge) <= DIAGONAL_SHARE * meanOf(runs[isLower ? runs.length - 1 : 0]);
  const filled = rows.map(({ line }, at) => ({
    line,
    cells: isLower ? runs[at] : [...range(hasDiagonal ? at : at + 1).map(() => ''), ...runs[at]],
  }));
  const lacking = hasDiagonal ? [] : [{ line: 0, cells: [] }];
  return isLower ? [...lacking, ...filled] : [...filled, ...lacking];
}

function checkSquare(path: string, rows: readonly Line[], skipped: string): void {
  // Only the last row can lose its end to an empty diagonal.
  const odd = rows.find(
    ({ cells }, at) =>
      filledWidth(cells) > rows.length || cells.length < rows.length - (at === rows.length - 1 ? 1 : 0),
  );
  const widest = Math.max(...rows.map(({ cells }) => filledWidth(cells)));
  if (!odd && widest >= rows.length - 1) return;
  const { line, cells } = odd ?? rows[0];
  const advice = widest <= 3 && rows.length > 3 ? '; if it lists pairs, pivot it to a row and a column a site' : '';
  throw new InputError(
    `${path}: is not square: it has ${counted(rows.length, 'row')}, and line ${line} has ${counted(filledWidth(cells), 'figure')}${skipped && ` (skipped: ${skipped})`}${advice}`,
  );
}

/** Rows that were sorted go back into the order of the columns. */
function inOrderOf(header: Cells, rows: readonly Row[]): readonly Row[] {
  const byName = new Map(rows.map((row) => [row.name, row]));
  const ordered = [...new Set(header)].flatMap((name) => byName.get(name) ?? []);
  return ordered.length === rows.length ? ordered : rows;
}
