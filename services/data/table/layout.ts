import { InputError } from '../../foundation/input-error.js';
import { range } from '../../foundation/range.js';
import { isNumber, marksMissingValue } from './cells.js';
import { plainName, positionsIn, TIME_COLUMN } from './columns.js';
import { nearestMiss, whyUnread } from './doubts.js';
import { type Cells, fits, formsFor, quoted, refusalAt, type Table, type TableForm } from './form.js';
import { firstCellsDiffer, type Head, type HeadRow, type Layout } from './head.js';
import { LEAST_UNIX_TIME, timeIn } from './time.js';

const MAX_ROWS_ABOVE_TABLE = 50;

/** The columns come from the user, else from a header, else from a form's own order where nothing speaks against it. */
export function findLayout(path: string, heads: readonly Head[], table: Table): Layout {
  const { given } = table;
  const forms = formsFor(table);
  for (const form of Array.isArray(given) ? [] : forms.filter(({ ragged }) => !ragged)) {
    for (const head of heads) {
      const layout = underHeader(path, head, form, table);
      if (layout) return layout;
    }
  }

  const layouts = forms.flatMap((form) => heads.map((head) => inOrder(head, form, table)));
  const scores = layouts.map(({ form, positions, rows }) => {
    const isAccepted = (cells: Cells): boolean => given != null || (form.accepts?.(cells.slice(positions[0])) ?? true);
    return rows.filter(({ cells }) => fits(form, positions, cells) && isAccepted(cells)).length;
  });
  // A few bad rows must not hand the file to a separator that is less likely but takes them.
  const best = scores.findIndex((score) => score > Math.max(...scores) / 2);
  const layout = layouts[best] ?? nearestMiss(layouts);
  if (layout.rows.length === 0) throw new InputError(`${path}: has no rows`);
  const cause = whyUnread(layout, table, best >= 0, isPlaceholder(layout.header));
  if (cause) throw refusalAt(path, Math.max(1, layout.rows[0].line - Number(layout.header.length > 0)), cause);
  return layout;
}

/** The layout under the first row that names the form's columns, if one does. */
function underHeader(path: string, { separator, rows: all }: Head, form: TableForm, table: Table): Layout | undefined {
  const lines = all.filter(({ isComment }) => !isComment);
  // A comment may name the columns, as NumPy's and SNAP's do, but a real header outranks it.
  const comments = all.filter(({ line }) => line < lines[0]?.line).reverse();
  for (const row of [...lines.slice(0, MAX_ROWS_ABOVE_TABLE), ...comments]) {
    const named = positionsIn(form, row.cells, table.given);
    const needed = named.filter((_, at) => !form.columns[at].optional || form.columns[at].label in (table.given ?? {}));
    if (needed.includes(-1)) continue;
    const rows = lines.filter(({ line }) => line > row.line);
    const widest = Math.max(...rows.map(({ cells }) => cells.length));
    const shift = Number(lacksRowNames(row, rows));
    const mayBeProse = row.isComment || (separator === ' ' && row.cells.length > widest);
    if (rows.length > 0 && (widest < 2 || mayBeProse) && widest !== row.cells.length + shift) continue;
    // Users may well be called a and b.
    if (form.isKnownNode && isData(row, rows, form)) continue;

    const positions = named.map((position) => (position < 0 ? -1 : position + shift));
    const titles = lines.filter(({ line }) => line < row.line);
    const isTested = separator !== ' ' && form.columns.some(({ accepts }) => accepts);
    const isStray = (title: HeadRow): boolean =>
      title.cells.length === widest && fits(form, positions, title.cells) && (isTested || isData(title, rows, form));
    if (titles.some(isStray)) throw refusalAt(path, row.line, 'is a header among the data; move it to the top');
    const names = row.cells.map(plainName);
    const twice = needed.find((at) => !table.given && names.lastIndexOf(names[at]) !== at) ?? -1;
    if (twice >= 0) throw refusalAt(path, row.line, `two columns are named ${quoted(row.cells[twice])}; rename one`);
    const header = shift ? ['', ...row.cells] : row.cells;
    return { form, separator, positions, header, titles, rows, width: row.width + shift };
  }
  return undefined;
}

/** The layout if the columns lie in the user's order, or else in the form's own. */
function inOrder({ separator, rows: all }: Head, form: TableForm, { given }: Table): Layout {
  const lines = all.filter(({ isComment }) => !isComment);
  const typical = lines.toSorted((a, b) => a.width - b.width)[Math.floor(0.6 * lines.length)] ?? {
    cells: [],
    width: 0,
  };
  const positionsFrom = (shift: number): number[] =>
    Array.isArray(given)
      ? positionsIn(form, [], given)
      : form.columns.map(({ optional }, at) =>
          optional && (at >= form.unnamedColumns || !typical.cells[at + shift]) ? -1 : at + shift,
        );
  const hasWords = (cells: Cells): boolean => /\p{L}[ :]/u.test(cells.join(separator));
  const isAsWide = (cells: Cells): boolean => cells.length === typical.cells.length;

  // A row of data with a fault must not pass for a title, so only what could be no such row is skipped.
  const isAboveData = (row: HeadRow): boolean => {
    const { cells } = row;
    const isFitting = fits(form, positionsFrom(0), cells);
    if (row.line === 0) return true;
    if (isPlaceholder(cells)) return !(isFitting && (cells.join() === '0,1,2' || form.isKnownNode?.(cells[0])));
    if (cells.length === 1) return isNumber(cells[0]) ? 'isKnownNode' in form : !/^\d+[,;|\t ]\d/.test(cells[0]);
    // A graph's counts may come as the rows, columns and entries of its matrix.
    if (form.isKnownNode && cells.length === 3 && cells[0] === cells[1] && !isAsWide(cells)) return true;
    if (isData(row, lines, form)) return false;
    if ([0, 1].every((at) => !isNumber(cells[at]) && isNumber(typical.cells[at] ?? ''))) return true;
    const isText = !cells.some((cell) => isNumber(cell) || marksMissingValue(cell));
    if (isText && positionsIn(form, cells).some((position) => position >= 0)) return true;
    if (isFitting && (form.ragged || isAsWide(cells))) return false;
    return isText || (hasWords(cells) && !isAsWide(cells));
  };
  const firstData = lines.slice(0, MAX_ROWS_ABOVE_TABLE).findIndex((row) => !isAboveData(row));
  const start = Math.max(firstData, 0);
  const rows = lines.slice(start);
  const last = lines[start - 1]?.cells ?? [];
  const isNames = hasWords(last) ? isAsWide(last) && !last.some(isNumber) : !isNumber(last[0] ?? '');
  const isHeader = last.length > 1 && (isPlaceholder(last) || isNames);
  const header = isHeader ? [...(lacksRowNames(lines[start - 1], rows) ? [''] : []), ...last] : [];

  const shift = Number(header[0] === '' || (!isHeader && isIndexed(rows, form)));
  const titles = lines.slice(0, start - Number(isHeader));
  const width = Math.max(typical.width, header.length);
  return { form, separator, positions: positionsFrom(shift), header, titles, rows, width };
}

/** Whether the first column numbers the rows, as the others make sense only without it. */
function isIndexed(rows: readonly HeadRow[], form: TableForm): boolean {
  const { columns, isKnownNode = () => true } = form;
  const isRow = (cells: Cells): boolean =>
    fits(form, range(columns.length), cells) && cells.slice(0, 2).every(isKnownNode);
  const cells = rows.map((row) => row.cells);
  if (!firstCellsDiffer(cells) || !cells.every(([first, ...rest]) => /^\d+$/.test(first) && isRow(rest))) return false;
  const endsInTime = (row: Cells): boolean => Number(row[0]) <= rows.length && timeIn(row[4] ?? '') > LEAST_UNIX_TIME;
  return rows.length > 1 && (!cells.every(isRow) || (columns[3] === TIME_COLUMN && cells.every(endsInTime)));
}

/** Whether a row begins with a number, or with an id that is also found elsewhere. */
function isData(row: HeadRow, rows: readonly HeadRow[], form: TableForm): boolean {
  const recurs = (cell: string): boolean =>
    form.isKnownNode?.(cell) || rows.some((other) => other !== row && other.cells.slice(0, 2).includes(cell));
  return isNumber(row.cells[0]) || row.cells.slice(0, 2).some((cell) => cell !== '' && !isNumber(cell) && recurs(cell));
}

/** Whether these are the names that R, pandas or a spreadsheet give to columns that have none: V1, V2 and so on. */
function isPlaceholder(cells: Cells): boolean {
  const names = cells.map(plainName).filter(Boolean);
  const [, stem = '', first] = /^(v|x|c|col|column|field)?(0|(?<=\D)1)$/.exec(names[0]) ?? [];
  // Many a table of data begins with 0, 1.
  return cells.length > (stem ? 1 : 2) && names.every((name, at) => name === `${stem}${Number(first) + at}`);
}

/** Whether each row has one cell more than the header, as R leaves its column of row names out of that. */
function lacksRowNames(header: HeadRow, rows: readonly HeadRow[]): boolean {
  const cells = rows.map((row) => row.cells);
  const widest = Math.max(...cells.map(({ length }) => length));
  return widest === header.width + 1 && rows[0].width > header.width && firstCellsDiffer(cells);
}
