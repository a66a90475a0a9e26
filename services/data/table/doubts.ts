/** Why a table is not read. Nothing here decides how one is. */
import { isGap, numberIn } from './cells.js';
import { positionsIn } from './columns.js';
import { type Cells, labelsOf, quoted, requiredColumns, type Table } from './form.js';
import { firstCellsDiffer, type Layout } from './head.js';

/** Where no row fits any layout, the one that a message should speak of. */
export function nearestMiss(layouts: readonly Layout[]): Layout {
  const merit = ({ form, header, width }: Layout): number =>
    form.ragged ? 0 : 1 + Number(width > 1) + positionsIn(form, header).filter((position) => position >= 0).length;
  return layouts.reduce((best, layout) => (merit(layout) > merit(best) ? layout : best));
}

/** What speaks against a layout that no header vouches for, if anything does. */
export function whyUnread(layout: Layout, table: Table, anyRowFits: boolean, isNameless: boolean): string | undefined {
  const { form, header, positions, separator, width } = layout;
  const { given, setting } = table;
  const rows = layout.rows.map(({ cells }) => cells);
  const first = quoted((header.length > 0 ? header : rows[0]).join(', '));
  const wanted = labelsOf(requiredColumns(form));
  if (Array.isArray(given))
    return given.length > width ? `has ${width} columns, but ${setting} lists ${given.length}` : undefined;
  if (given) return `${first} is not a header with the columns that ${setting} names, and all others that are needed`;

  const data = rows.map((cells) => cells.slice(positions[0], form.ragged ? undefined : width));
  // pandas writes neither spaces nor comments, and SNAP's graphs, which often begin with 0 1, have one or the other.
  const mayBePandas = separator !== ' ' && layout.rows[0].line === layout.titles.length + 1;
  const isLoneZero = mayBePandas && !data.slice(1).some((cells) => cells.slice(0, 2).includes('0'));
  let cause = form.doubt?.(data, separator);
  if (header.length > 0 && !isNameless && !form.isKnownNode) {
    const missing = requiredColumns(form)[positionsIn(form, header).indexOf(-1)]?.label ?? wanted;
    cause = `${first} is not a row of ${wanted}, nor a header with a column named ${missing}`;
  } else if (!anyRowFits) cause = `${first} is not a row of ${wanted}`;
  else if (`${data[0]}` === '0,1,2' || (`${data[0]}` === '0,1' && isLoneZero)) {
    cause = `${first} may be data or pandas' column numbers, which must be deleted`;
  }
  if (isMatrix(layout, rows) && (cause || (width > 6 && !form.ragged))) {
    cause = `looks like a matrix, and one row for each ${wanted} is needed`;
  }
  const advice = setting
    ? `${setting} can name the columns, as in [${wanted}], with "-" to skip one`
    : `a header can name the columns (${wanted})`;
  return cause && `${cause}; ${advice}`;
}

/** Whether all but the first column hold only small numbers and gaps, as with a row a user and a column an item. */
function isMatrix({ width, header }: Layout, rows: readonly Cells[]): boolean {
  const isValue = (cell: string): boolean => Math.abs(numberIn(cell)) < (width > 6 ? 1e6 : 1000) || isGap(cell);
  const holdsValues = rows.length > 1 && rows.slice(1).every((cells) => cells.slice(1).every(isValue));
  return holdsValues && (width > 6 || (width > (header.length > 0 ? 2 : 3) && firstCellsDiffer(rows)));
}
