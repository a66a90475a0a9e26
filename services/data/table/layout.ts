import { fits, quoted, refusalAt, requiredColumns, type TableForm } from './form.js';
import { allBeginWithHash, type HeadRow, hasRowNames, headRows, type Layout, widest } from './head.js';
import { namedPositions, repeatedName } from './header.js';
import { SEPARATORS, type Separator } from './split-rows.js';
import { couldBeData, unnamedLayout } from './unnamed-layout.js';

const MAX_ROWS_ABOVE_HEADER = 50;

/** How the start of a file reads with one separator. */
interface Reading {
  readonly separator: Separator;
  readonly rows: readonly HeadRow[];
  readonly named?: { header: HeadRow; layout: Layout };
  readonly fittingRows: number;
}

/** Finds the separator, the header and the first row of data from the start of a file. */
export function findLayout(path: string, head: string, form: TableForm): Layout {
  const readings = SEPARATORS.map((separator) => readWith(separator, head, form));
  const { separator, rows, named } = likeliest(readings);
  if (!named) return unnamedLayout(path, rows, separator, form);
  const repeated = repeatedName(form, named.header.cells);
  if (repeated) throw refusalAt(path, named.header.line, `two columns are named ${quoted(repeated)}`);
  return named.layout;
}

function likeliest(readings: readonly Reading[]): Reading {
  const most = Math.max(...readings.map(({ fittingRows }) => fittingRows));
  const isSplit = ({ rows }: Reading): boolean => rows.filter(({ width }) => width > 1).length > rows.length / 2;
  return (
    readings.find(({ named, fittingRows }) => named && fittingRows > 0) ??
    // A few bad rows must not hand the file to a separator that is less likely but takes them.
    readings.find(({ fittingRows }) => fittingRows > most / 2) ??
    readings.find(({ named }) => named) ??
    readings.find(isSplit) ??
    readings[SEPARATORS.indexOf(',')]
  );
}

function readWith(separator: Separator, head: string, form: TableForm): Reading {
  const rows = headRows(head, separator);
  const data = rows.filter(({ isComment }) => !isComment);
  const countFitting = (positions: readonly number[]): number =>
    data.filter(({ cells }) => fits(form, positions, cells)).length;
  // A comment may name the columns, as NumPy's and SNAP's do, but a real header outranks it.
  const comments = rows.filter(({ line }) => line < data[0]?.line);
  for (const header of [...data.slice(0, MAX_ROWS_ABOVE_HEADER), ...comments.reverse()]) {
    const layout = layoutUnder(header, data, separator, form);
    if (layout)
      return { separator, rows: data, named: { header, layout }, fittingRows: countFitting(layout.positions) };
  }
  return { separator, rows: data, fittingRows: data.filter((row) => couldBeData(row, form)).length };
}

/** The layout that a row gives, if it is a header. */
function layoutUnder(
  header: HeadRow,
  data: readonly HeadRow[],
  separator: Separator,
  form: TableForm,
): Layout | undefined {
  const named = namedPositions(form, header.cells);
  if (named.slice(0, requiredColumns(form).length).includes(-1)) return undefined;
  // Users may well be called a and b.
  if (form.symmetric && fits(form, named, header.cells)) return undefined;
  const below = data.filter(({ line }) => line > header.line);
  const width = widest(below);
  const shift = Number(hasRowNames(header, below));
  const positions = named.map((position) => (position < 0 ? -1 : position + shift));
  const isProse = header.isComment || separator === ' ';
  if (header.isComment && header.cells.length + shift !== width) return undefined;

  // A header that was sorted in among the data must not hide the rows above it. One line of prose may fit by chance.
  const dataAbove = data.filter(
    ({ line, cells }) => line < header.line && cells.length === width && fits(form, positions, cells),
  );
  if (dataAbove.length > Number(isProse)) return undefined;
  return {
    separator,
    firstLine: header.line + 1,
    positions,
    names: named.map((position) => header.cells[position] ?? ''),
    minWidth: Math.max(...positions) + 1,
    maxWidth: header.width + shift,
    hashLeadsIds: allBeginWithHash(below),
    titleLines: [],
  };
}
