import { filledWidth, type Separator, splitRows } from './split-rows.js';

const SAMPLE_ROWS = 300;

/** Also Markdown's code fence. A `#` with no space after it may begin an id instead. */
export const COMMENT_MARK = /^[ \t]*(?:[#%]+(?:[ \t]+|$)|```)/;

export const TRAILING_COMMENT = /(?<=[^\s#,;])[ \t]+#[ \t].*/;

/** A line from the start of a file, cut at a separator that may prove to be the wrong one. */
export interface HeadRow {
  readonly line: number;
  /** Trimmed, without the empty cells at the end, and without a comment's mark. */
  readonly cells: readonly string[];
  /** With the empty cells at the end. */
  readonly width: number;
  readonly isComment: boolean;
}

/** What the start of a file says about all its rows. */
export interface Layout {
  readonly separator: Separator;
  /** Nothing above this line is data. */
  readonly firstLine: number;
  /** Where each of the form's columns lies, or −1. */
  readonly positions: readonly number[];
  /** What the header calls them. */
  readonly names?: readonly string[];
  readonly minWidth: number;
  /** Any cell beyond this must be empty. */
  readonly maxWidth: number;
  /** Every row begins with `#`, so it marks no comment. */
  readonly hashLeadsIds: boolean;
  /** Lines above the data that were passed over although no header follows them. */
  readonly titleLines: readonly number[];
}

/** The first lines that hold something. Each is cut on its own, so that a stray quote in a title hides no other. */
export function headRows(text: string, separator: Separator): HeadRow[] {
  const rows: HeadRow[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const content = line.replace(COMMENT_MARK, '');
    const cells = splitRows(content, separator).rows[0] ?? splitRows(`${content}"`, separator).rows[0] ?? [content];
    const filled = cells.slice(0, filledWidth(cells)).map((cell) => cell.trim());
    if (filled.length === 0) continue;
    if (rows.push({ line: index + 1, cells: filled, width: cells.length, isComment: content !== line }) === SAMPLE_ROWS)
      break;
  }
  return rows;
}

/** Whether no two rows begin alike, as with row names or an index. */
export function firstCellsDiffer(rows: readonly HeadRow[]): boolean {
  return new Set(rows.map(({ cells }) => cells[0])).size === rows.length;
}

/** Whether each row has one cell more than the header, as R leaves its column of row names out of that. */
export function hasRowNames(header: HeadRow, rows: readonly HeadRow[]): boolean {
  return widest(rows) === header.width + 1 && rows[0].width > header.width && firstCellsDiffer(rows);
}

export function widest(rows: readonly HeadRow[]): number {
  return Math.max(...rows.map(({ cells }) => cells.length));
}

export function allBeginWithHash(rows: readonly HeadRow[]): boolean {
  return rows.length > 0 && rows.every(({ cells }) => cells[0].startsWith('#'));
}
