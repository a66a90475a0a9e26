/** Where a table begins and which column is which. All that the reader infers about a file's shape is here. */
import { InputError } from '../../foundation/input-error.js';
import { range } from '../../foundation/range.js';
import { areDistinct, isNumber, LEAST_UNIX_TIME, marksMissingValue, timeIn } from './cells.js';
import { nearestMiss, refuseDoubtful, refuseOtherFormat } from './explain.js';
import type { Cells, HeadRow, Layout, Table, TableForm } from './form.js';
import { fits, neededLabels, quoted, refusalAt } from './form.js';
import { isPlaceholder, plainName, positionsIn } from './header.js';
import { JSON_LINES_START, jsonHead } from './json-lines.js';
import { COMMENT_MARK, filledWidth, SEPARATORS, type Separator, splitRows } from './split-rows.js';

const SAMPLE_ROWS = 300;
const MAX_ROWS_ABOVE_TABLE = 50;

/** One way to read the start of a file: as this form, cut at this separator. */
type Reading = Pick<Layout, 'form' | 'separator' | 'rows'>;

/** The columns come from the user, else from a header, else from a form's own order where nothing speaks against it. */
export function findLayout(path: string, text: string, table: Table): Layout {
  refuseOtherFormat(path, text);
  const heads = JSON_LINES_START.test(text)
    ? [{ separator: 'json' as const, rows: jsonHead(path, text) }]
    : SEPARATORS.map((separator) => ({ separator, rows: cutHead(text, separator) }));
  const readings = formsFor(table).flatMap((form) => heads.map((head) => ({ form, ...head })));
  for (const reading of Array.isArray(table.given) ? [] : readings) {
    const layout = underHeader(path, reading, table);
    if (layout) return layout;
  }
  const layouts = readings.map((reading) => inOrder(reading, table));
  const scores = layouts.map(({ form, positions, rows }) => {
    const isAccepted = (cells: Cells): boolean => !!table.given || (form.accepts?.(cells.slice(positions[0])) ?? true);
    return rows.filter(({ cells }) => fits(form, positions, cells) && isAccepted(cells)).length;
  });
  // A few bad rows must not hand the file to a separator that is less likely but takes them.
  const best = scores.findIndex((score) => score > Math.max(...scores) / 2);
  const layout = layouts[best] ?? nearestMiss(layouts);
  refuseDoubtful(path, layout, table, best >= 0);
  return layout;
}

/** The forms that have the columns which the user gave. */
function formsFor({ forms, given, setting }: Table): TableForm[] {
  const labels: string[] = Array.isArray(given) ? given.filter((label) => label !== '-') : Object.keys(given ?? {});
  const left = forms
    .filter(({ columns }) => labels.every((label) => columns.some((column) => column.label === label)))
    .filter((form) => !Array.isArray(given) || neededLabels(form).every((label) => labels.includes(label)));
  if (left.length > 0) return left;
  const choices = forms.filter(({ ragged }) => !ragged).map((form) => neededLabels(form).join(', '));
  throw new InputError(`${setting} must name ${choices.join('; or ')}`);
}

/** The first lines that hold something. Each is cut on its own, so that a stray quote in a title hides no other. */
function cutHead(text: string, separator: Separator): HeadRow[] {
  const lines = text.split('\n').flatMap((line, at) => (line.trim() ? [{ line, at }] : []));
  return lines.slice(0, SAMPLE_ROWS).flatMap(({ line, at }) => {
    const content = line.replace(COMMENT_MARK, '');
    const all = splitRows(content, separator).rows[0] ?? splitRows(`${content}"`, separator).rows[0] ?? [content];
    const cells = all.slice(0, filledWidth(all)).map((cell) => cell.trim());
    return cells.length > 0 ? [{ line: at + 1, cells, width: all.length, isComment: content !== line }] : [];
  });
}

/** The layout under the first row that names the form's columns, if one does. */
function underHeader(path: string, { form, separator, rows: all }: Reading, { given }: Table): Layout | undefined {
  const lines = all.filter(({ isComment }) => !isComment);
  // A comment may name the columns, as NumPy's and SNAP's do, but a real header outranks it.
  const comments = all.filter(({ line }) => line < lines[0]?.line).reverse();
  for (const row of [...lines.slice(0, MAX_ROWS_ABOVE_TABLE), ...comments]) {
    const named = positionsIn(form, row.cells, given);
    const needed = named.filter((_, at) => !form.columns[at].optional || form.columns[at].label in (given ?? {}));
    if (needed.includes(-1) || new Set(named.filter((at) => at >= 0)).size < 2) continue;
    const rows = lines.filter(({ line }) => line > row.line);
    const header = namesOver(row, rows);
    const shift = header.length - row.cells.length;
    const widest = Math.max(...rows.map(({ cells }) => cells.length));
    const mayBeProse = widest < 2 || row.isComment || (separator === ' ' && row.cells.length > widest);
    // Users may well be called a and b.
    if ((mayBeProse && rows.length > 0 && widest !== header.length) || (form.isKnownNode && isData(row, rows, form))) {
      continue;
    }
    if (rows.length === 0) throw new InputError(`${path}: has no rows below its header`);
    const positions = named.map((position) => (position < 0 ? -1 : position + shift));
    const titles = lines.filter(({ line }) => line < row.line);
    const isTested = separator !== ' ' && form.columns.some(({ accepts }) => accepts);
    const isStray = (title: HeadRow): boolean =>
      title.cells.length === widest && fits(form, positions, title.cells) && (isTested || isData(title, rows, form));
    if (titles.some(isStray)) throw refusalAt(path, row.line, 'is a header among the data; move it to the top');
    const names = row.cells.map(plainName);
    const twice = needed.find((at) => !given && names.lastIndexOf(names[at]) !== at) ?? -1;
    if (twice >= 0) throw refusalAt(path, row.line, `two columns are named ${quoted(row.cells[twice])}; rename one`);
    return { form, separator, positions, header, titles, rows, width: row.width + shift };
  }
  return undefined;
}

/** The layout if the columns lie in the user's order, or else in the form's own. */
function inOrder({ form, separator, rows: all }: Reading, { given }: Table): Layout {
  const lines = all.filter(({ isComment }) => !isComment);
  const byWidth = lines.toSorted((a, b) => a.width - b.width);
  const { cells: typical = [], width = 0 } = byWidth[Math.floor(0.6 * lines.length)] ?? {};
  const positionsFrom = (shift: number): number[] =>
    Array.isArray(given)
      ? positionsIn(form, [], given)
      : form.columns.map(({ optional }, at) =>
          optional && (at >= form.unnamedColumns || !typical[at + shift]) ? -1 : at + shift,
        );
  const isProse = (cells: Cells): boolean =>
    cells.length !== typical.length && /\p{L}[ :]/u.test(cells.join(separator));

  // A row of data with a fault must not pass for a title, so only what could be no such row is skipped.
  const isAboveData = (row: HeadRow): boolean => {
    const { cells } = row;
    const isFitting = fits(form, positionsFrom(0), cells);
    const isAsWide = cells.length === typical.length;
    if (isPlaceholder(cells)) return !(isFitting && (cells.join() === '0,1,2' || form.isKnownNode?.(cells[0])));
    // A graph may begin with its count of nodes, or with the rows, columns and entries of its matrix.
    const isSize = cells.every(isNumber) && (cells.length === 1 || (cells.length === 3 && cells[0] === cells[1]));
    if (row.line === 0 || (form.isKnownNode && isSize && !isAsWide)) return true;
    if (isData(row, lines, form)) return false;
    if ([0, 1].every((at) => !isNumber(cells[at] ?? '') && isNumber(typical[at] ?? ''))) return true;
    const isText = !cells.some((cell) => isNumber(cell) || marksMissingValue(cell));
    if (isFitting && (form.ragged || isAsWide)) return isText && positionsIn(form, cells).some((at) => at >= 0);
    return isText || isProse(cells);
  };
  const firstData = lines.slice(0, MAX_ROWS_ABOVE_TABLE).findIndex((row) => !isAboveData(row));
  const rows = lines.slice(Math.max(firstData, 0));
  const titles = lines.slice(0, lines.length - rows.length);
  const last = titles.at(-1)?.cells ?? [];
  const isNames = last.length > 1 && !isProse(last) && !last.some(isNumber);
  const header = isPlaceholder(last) || isNames ? namesOver(titles.pop() as HeadRow, rows) : [];
  const positions = positionsFrom(Number(header.length > 0 ? header[0] === '' : isIndexed(rows, form)));
  return { form, separator, positions, header, titles, rows, width: Math.max(width, header.length) };
}

/** A header's names by position. R leaves its column of row names out of the header. */
function namesOver({ cells, width }: HeadRow, rows: readonly HeadRow[]): Cells {
  const wider = rows.filter((row) => row.width === width + 1);
  const isShort = wider.length > rows.length / 2 && wider.some((row) => row.cells.length > cells.length);
  return isShort && areDistinct(rows.map((row) => row.cells[0])) ? ['', ...cells] : cells;
}

/** Whether the first column numbers the rows, as the others make sense only without it. */
function isIndexed(head: readonly HeadRow[], form: TableForm): boolean {
  const { columns, isKnownNode = () => true } = form;
  const rows = head.map(({ cells }) => cells);
  const isRow = (row: Cells): boolean => fits(form, range(columns.length), row) && row.slice(0, 2).every(isKnownNode);
  const endsInTime = (row: Cells): boolean => Number(row[0]) <= rows.length && timeIn(row[4] ?? '') > LEAST_UNIX_TIME;
  const isNumbered = rows.length > 1 && rows.every(([first, ...rest]) => /^\d+$/.test(first) && isRow(rest));
  const needsIndex = !rows.every(isRow) || (form.unnamedColumns === 4 && rows.every(endsInTime));
  return isNumbered && needsIndex && areDistinct(rows.map(([first]) => first));
}

/** Whether a row begins with a number, or with an id that is also found elsewhere. */
function isData(row: HeadRow, rows: readonly HeadRow[], form: TableForm): boolean {
  const recurs = (cell: string): boolean =>
    form.isKnownNode?.(cell) || rows.some((other) => other !== row && other.cells.slice(0, 2).includes(cell));
  const ids = row.cells.slice(0, 2).filter((cell) => cell !== '' && !isNumber(cell));
  return isNumber(row.cells[0]) || /^\d+[,;|\t ]\d/.test(row.cells[0]) || ids.some(recurs);
}
