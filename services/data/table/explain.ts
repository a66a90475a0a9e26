/** What the user is told of a table: how it was read, or why it is not. Nothing here decides how one is. */
import { InputError } from '../../foundation/input-error.js';
import { listed } from '../../foundation/wording.js';
import { areDistinct, isGap, numberIn } from './cells.js';
import { type Layout, neededLabels, quoted, refusalAt, type Table } from './form.js';
import { ignoredColumns, isPlaceholder, nameOf, positionsIn } from './header.js';

/** Formats that are no table, by how they begin. */
const OTHER_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^\s*<(!doctype|html|head|body|!--)/i, 'is a web page, not a table; download the data file itself'],
  [/^\s*<(\?xml|graphml|gexf)/i, 'is XML, not a table; export it as CSV'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the data; fetch that with `git lfs pull`'],
  [/^\s*(\[\s*[[{]|\[.*\]\n\[|\{\s*\n)/, 'is JSON, but not one object a line; write it so (JSON Lines), or as CSV'],
  [/^\s*\d+(:\n\d|\|\d+\n\d+[,\t ])/, 'has blocks of rows, each under an id of its own; put that id in every row'],
  [
    /^\s*(\*vertices|graph\s*\[|(di)?graph\b.*\{|(c.*\n)*p (edge|col|sp) )/i,
    'is a graph, but no edge list; export one',
  ],
  [/^%+MatrixMarket/i, 'is a Matrix Market file; delete its % lines and the line of sizes below them'],
];

export function refuseOtherFormat(path: string, text: string): void {
  for (const [start, cause] of OTHER_FORMATS) if (start.test(text)) throw new InputError(`${path}: ${cause}`);
}

export function describeLayout(layout: Layout, { given, setting }: Table): string[] {
  const { form, positions, header, titles } = layout;
  const taken = form.columns
    .map(
      ({ label }, at) =>
        `column ${positions[at] + 1}${nameOf(layout, at) && ` (${quoted(nameOf(layout, at))})`} as ${label}`,
    )
    .filter((_, at) => positions[at] >= 0 && positions.indexOf(positions[at]) === at);
  const [ignored, skipped] = [ignoredColumns(layout), titles.map(({ cells }) => cells.join(' '))].map((texts) =>
    listed(texts.map(quoted)),
  );
  const isOnTrust = setting && header.length === 0 && !given && !form.ragged;
  const hint = isOnTrust ? `; it has no header, and ${setting} can say otherwise` : '';
  const took = `took ${taken.join(', ')}${ignored && `, and ignored ${ignored}`}${hint}`;
  return skipped ? [`skipped above the table: ${skipped}`, took] : [took];
}

/** Where no row fits any layout, the one that a message should speak of. */
export function nearestMiss(layouts: readonly Layout[]): Layout {
  const merit = ({ form, header, width }: Layout): number =>
    form.ragged ? 0 : 1 + Number(width > 1) + positionsIn(form, header).filter((position) => position >= 0).length;
  return layouts.reduce((best, layout) => (merit(layout) > merit(best) ? layout : best));
}

/** Refuses a layout that no header vouches for, if anything speaks against it. */
export function refuseDoubtful(path: string, layout: Layout, { given, setting }: Table, anyRowFits: boolean): void {
  const { form, header, positions, width } = layout;
  if (layout.rows.length === 0) throw new InputError(`${path}: has no rows`);
  const refuse = (cause: string): never => {
    throw refusalAt(path, Math.max(1, layout.rows[0].line - Number(header.length > 0)), cause);
  };
  const rows = layout.rows.map(({ cells }) => cells);
  const first = quoted((header.length > 0 ? header : rows[0]).join(', '));
  if (Array.isArray(given)) {
    if (given.length > width) refuse(`has ${width} columns, but ${setting} lists ${given.length}`);
    return;
  }
  if (given) refuse(`${first} is not a header with the columns that ${setting} names, and all others that are needed`);

  const labels = neededLabels(form);
  const wanted = labels.join(', ');
  const hasNames = header.length > 0 && !isPlaceholder(header) && !form.isKnownNode;
  const data = rows.map((cells) => cells.slice(positions[0], form.ragged ? undefined : width));
  const doubt = anyRowFits ? form.doubt?.(data, layout) : `${first} is not a row of ${wanted}`;
  if ((width > 6 ? !form.ragged : hasNames || (doubt && !form.isKnownNode)) && isMatrix(layout)) {
    refuse(
      `looks like a matrix, and one row for each ${wanted} is needed${setting ? `; if it is none, set ${setting}` : ''}`,
    );
  }
  if (hasNames) {
    const missing = labels.filter((_, at) => positionsIn(form, header)[at] < 0);
    const advice = setting ? `set ${setting}: {${missing.map((label) => `${label}: NAME`).join(', ')}}` : 'rename one';
    refuse(`${first} is not a row of ${wanted}, nor a header with a column named ${missing[0] ?? wanted}; ${advice}`);
  }
  const advice = setting
    ? `set ${setting} to its ${width} columns in order: ${wanted}, and "-" for any other`
    : `a header can name the columns (${wanted})`;
  const isUneven = new Set(layout.rows.map((row) => row.width)).size > 2 && !form.ragged;
  if (doubt && isUneven) refuse(`has rows of many lengths, as lists do, and one row for each ${wanted} is needed`);
  if (doubt) refuse(`${doubt}; ${advice}`);
  if (`${data[0]}` === '0,1,2') refuse(`${first} may be pandas' column numbers; delete that line, or else ${advice}`);
}

/** Whether all but the first column hold only small numbers and gaps, as with a row a user and a column an item. */
function isMatrix({ rows: head, width, header }: Layout): boolean {
  const rows = head.map(({ cells }) => cells);
  const isValue = (cell: string): boolean => Math.abs(numberIn(cell)) < (width > 6 ? 1e6 : 1000) || isGap(cell);
  const holdsValues = rows.length > 1 && head.every((row) => row.width === width && row.cells.slice(1).every(isValue));
  return (
    holdsValues && (width > 6 || (width > (header.length > 0 ? 2 : 3) && areDistinct(rows.map(([first]) => first))))
  );
}
