import type { Cells, TableForm } from './form.js';
import { filledWidth, type Separator, splitRows } from './split-rows.js';

const SAMPLE_ROWS = 300;

/** Also Markdown's code fence. A `#` with no space after it may begin an id instead. */
export const COMMENT_MARK = /^[ \t]*(?:[#%]+(?:[ \t]+|$)|```)/;

export const TRAILING_COMMENT = /(?<=[^\s#,;])[ \t]+#[ \t].*/;

/** A line from the start of a file. */
export interface HeadRow {
  readonly line: number;
  /** Trimmed, without the empty cells at the end, and without a comment's mark. */
  readonly cells: Cells;
  /** With the empty cells at the end. */
  readonly width: number;
  readonly isComment?: boolean;
}

/** The start of a file, cut at a separator that may prove to be the wrong one. */
export interface Head {
  readonly separator: Separator;
  readonly rows: readonly HeadRow[];
}

/** What the start of a file says about all its rows. */
export interface Layout {
  readonly form: TableForm;
  readonly separator: Separator;
  /** Where each of the form's columns lies, or −1. */
  readonly positions: readonly number[];
  /** By position; empty without a header. */
  readonly header: Cells;
  /** The lines above the table, other than comments. */
  readonly titles: readonly HeadRow[];
  /** The first rows of data. */
  readonly rows: readonly HeadRow[];
  /** Any cell beyond this must be empty. */
  readonly width: number;
}

/** The first lines that hold something. Each is cut on its own, so that a stray quote in a title hides no other. */
export function cutHead(text: string, separator: Separator): Head {
  const rows: HeadRow[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const content = line.replace(COMMENT_MARK, '');
    const all = splitRows(content, separator).rows[0] ?? splitRows(`${content}"`, separator).rows[0] ?? [content];
    const cells = all.slice(0, filledWidth(all)).map((cell) => cell.trim());
    if (cells.length > 0) rows.push({ line: index + 1, cells, width: all.length, isComment: content !== line });
    if (rows.length === SAMPLE_ROWS) break;
  }
  return { separator, rows };
}

/** Whether no two rows begin alike, as with row names or an index. */
export function firstCellsDiffer(rows: readonly Cells[]): boolean {
  return new Set(rows.map(([first]) => first)).size === rows.length;
}
