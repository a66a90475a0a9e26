/** Why a file is not read. Nothing here decides how one is. */
import { isNumber, marksMissingValue } from './cells.js';
import { positionsIn } from './columns.js';
import { labelsOf, quoted, requiredColumns, type Table } from './form.js';
import { firstCellsDiffer, type Layout } from './head.js';

const OTHER_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^\s*<(!doctype|html|head|body|!--)/i, 'is a web page, not a table; download the data file itself'],
  [/^\s*<(\?xml|graphml|gexf)/i, 'is XML, not a table; export it as CSV'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the data; fetch that with `git lfs pull`'],
  [/^\s*(\[\s*[[{]|\{\s*\n)/, 'is one JSON document; write one object a line (JSON Lines), or CSV'],
  [/^\s*\d+(:|\|\d+)\n\d+[,\t ]/, 'has blocks of rows, each under an id of its own; put that id in every row'],
  [/^\s*(\*vertices|graph\s*\[|(di)?graph\b.*\{)/i, 'is a graph in Pajek, GML or DOT; export it as an edge list'],
  [/^%+MatrixMarket/i, 'is a Matrix Market file; delete its % lines and the line of sizes below them'],
];

export function otherFormat(text: string): string | undefined {
  return OTHER_FORMATS.find(([start]) => start.test(text))?.[1];
}

/** What speaks against a layout that no header vouches for, if anything does. */
export function whyUnread(layout: Layout, table: Table, anyRowFits: boolean, isNameless: boolean): string | undefined {
  const { form, header, positions, separator } = layout;
  const { given, setting } = table;
  const rows = layout.rows.map(({ cells }) => cells);
  const first = quoted((header.length > 0 ? header : rows[0]).join(', '));
  if (Array.isArray(given)) {
    return given.length > layout.width
      ? `has ${layout.width} columns, but ${setting} lists ${given.length}`
      : undefined;
  }
  if (given) return `${first} is not a header with the columns that ${setting} names, and all others that are needed`;

  const wanted = labelsOf(requiredColumns(form));
  const advice = setting
    ? `name the columns in ${setting}, such as [${wanted}], with "-" to skip one`
    : `add a header that names the columns (${wanted})`;
  if (!form.ragged && !(isNameless && header.length <= 5) && isMatrix(layout)) {
    return `looks like a matrix, and one row for each ${wanted} is needed; if it is none, ${advice}`;
  }
  if (header.length > 0 && !isNameless && !form.isKnownNode) {
    const missing = requiredColumns(form)[positionsIn(form, header).indexOf(-1)]?.label ?? wanted;
    return `${first} is not a row of ${wanted}, nor a header with a column named ${missing}; ${advice}`;
  }
  if (!anyRowFits) return `${first} is not a row of ${wanted}; ${advice}`;
  const zeroRecurs = rows.slice(1).some((cells) => cells.slice(0, 2).includes('0'));
  const start = rows[0].slice(positions[0]).join();
  if (start === '0,1,2' || (start === '0,1' && separator === ',' && !zeroRecurs)) {
    return `${first} may be data or pandas' column numbers; delete it, or ${advice}`;
  }
  const doubt = form.doubt?.(
    rows.map((cells) => cells.slice(positions[0])),
    separator,
  );
  return doubt && `${doubt}; ${advice}`;
}

/** Whether all but the first column hold only small numbers and gaps, as with a row a user and a column an item. */
function isMatrix({ rows, width }: Layout): boolean {
  const body = rows.slice(1).map(({ cells }) => cells);
  const isValue = (cell: string): boolean =>
    isNumber(cell) ? cell.search(/^\d{4}/) < 0 : /^[?-]?$/.test(cell) || marksMissingValue(cell);
  return (
    width > 3 &&
    (width > 6 || firstCellsDiffer(rows.map(({ cells }) => cells))) &&
    body.length > 0 &&
    body.every((cells) => cells.slice(1).every(isValue))
  );
}
