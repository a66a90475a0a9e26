import { basename } from 'node:path';
import { InputError } from '../../foundation/input-error.js';
import type { TextFile } from '../../foundation/text-file.js';
import { formatCount } from '../../foundation/wording.js';
import { MAX_ROW_CHARACTERS } from '../limits.js';
import type { Notices } from '../notices.js';
import { isNumber, marksMissingValue } from './cells.js';
import { describeLayout } from './explain.js';
import { type Cells, fits, type Layout, quoted, refusalAt, type Table } from './form.js';
import { cellOf, fieldsIn, JSON_LINES_START } from './json-lines.js';
import { findLayout } from './layout.js';
import { COMMENT_MARK, filledWidth, forEachPlainRow, lineBlocks, type Separator, splitRows } from './split-rows.js';

/** Takes a row's trimmed cells in the form's order, in an array that is reused. Its InputError gains the file and line. */
export type RowHandler = (cells: Cells, line: number) => void;

const COMMENT_LINES = new RegExp(`${COMMENT_MARK.source}.*`, 'gm');
const ROWS_PER_PROGRESS_LINE = 2_000_000;
const NEVER_CLOSED = 'opens a quote that is never closed';

/** Streams a table, delimited or in JSON Lines, to the handler that `open` gives for its layout. */
export async function readTable(
  file: TextFile,
  table: Table,
  open: (layout: Layout) => RowHandler,
  notices?: Notices,
): Promise<Layout> {
  const { path } = file;
  let reader: RowReader | undefined;
  for await (const block of lineBlocks(file, table.maxBytes)) {
    const isJson = reader ? reader.layout.separator === 'json' : JSON_LINES_START.test(block);
    const text = table.remarks && !isJson ? block.replace(table.remarks, '') : block;
    if (!reader) {
      const layout = findLayout(path, text, table);
      for (const notice of describeLayout(layout, table)) notices?.add(path, notice);
      const onProgress = (rows: string): void => notices?.progress(`Reading ${basename(path)}: ${rows} rows so far`);
      reader = new RowReader(layout, table.maxRows, open(layout), onProgress);
    }
    try {
      reader.read(text);
    } catch (error) {
      throw error instanceof InputError ? refusalAt(path, reader.line, error.message) : error;
    }
  }
  const { unfinished, line, layout } = reader as RowReader;
  if (unfinished) throw refusalAt(path, line, NEVER_CLOSED);
  return layout;
}

const withoutLines = (text: string, count: number): string => text.split('\n').slice(count).join('\n');

/** Checks each row against the layout, and picks the form's cells from it. */
class RowReader {
  line = 1;
  /** A row whose quoted cell runs on into the next block. */
  unfinished = '';
  private rowCount = 0;
  private readonly picked: string[];
  private readonly minWidth: number;
  /** Every row begins with `#`, so it marks no comment. */
  private readonly hashLeadsIds: boolean;

  constructor(
    readonly layout: Layout,
    private readonly maxRows: number,
    private readonly onRow: RowHandler,
    private readonly onProgress: (rows: string) => void,
  ) {
    this.picked = layout.positions.map(() => '');
    this.minWidth = Math.max(...layout.positions) + 1;
    this.hashLeadsIds = layout.rows.every(({ cells }) => cells[0].startsWith('#'));
  }

  read(block: string): void {
    const { separator, rows } = this.layout;
    const text = this.line < rows[0].line ? withoutLines(block, rows[0].line - 1) : this.unfinished + block;
    this.line = Math.max(this.line, rows[0].line);
    if (separator === 'json') this.readObjects(text);
    else this.readDelimited(text, separator);
  }

  private readObjects(text: string): void {
    const { positions, header } = this.layout;
    for (const line of text.split('\n')) {
      const fields = fieldsIn(line);
      if (fields) this.hand(positions.map((position) => (position < 0 ? '' : cellOf(fields[header[position]]))));
      this.line++;
    }
  }

  private readDelimited(text: string, separator: Separator): void {
    // Inside a quoted cell, such as a review, a line that begins with `#` is text, and may hold the closing quote.
    const dropComment = (comment: string): string => (comment.split('"').length % 2 === 0 ? comment : '');
    const uncommented = /[#%`]/.test(text) ? text.replace(COMMENT_LINES, dropComment) : text;
    const takeLine = (cells: Cells): void => {
      this.take(cells);
      this.line++;
    };
    if (!text.includes('"')) {
      forEachPlainRow(uncommented, separator, takeLine);
      return;
    }
    const startLine = this.line;
    const { rows, brokenQuote } = splitRows(uncommented, separator);
    for (const cells of rows) {
      takeLine(cells);
      for (const cell of cells) if (cell.includes('\n')) this.line += cell.split('\n').length - 1;
    }
    if (brokenQuote === 'stray') throw new InputError('has a stray quote; inside a quoted cell, write a quote twice');
    this.unfinished = brokenQuote ? `${withoutLines(text, this.line - startLine)}\n` : '';
    if (this.unfinished.length > MAX_ROW_CHARACTERS) throw new InputError(NEVER_CLOSED);
  }

  private take(cells: Cells): void {
    const { form, positions, header, separator, width: maxWidth } = this.layout;
    const width = filledWidth(cells);
    if (width === 0 || (cells[0].startsWith('#') && this.isComment(cells))) return;
    if (form.ragged) {
      this.hand(cells.slice(0, width));
      return;
    }
    if (cells.length < this.minWidth || width > maxWidth) {
      const count = width > maxWidth ? `${width} columns, not ${maxWidth}` : `${width} of ${this.minWidth} columns`;
      const advice = width > maxWidth ? '; quote a cell that holds the separator' : '';
      throw new InputError(
        `${quoted(cells.join(separator))} has ${count}, when split at ${quoted(separator)}${advice}`,
      );
    }
    if (header.length > 0 && cells[0] === header[0] && cells[1] === header[1] && !isNumber(cells[1])) {
      throw new InputError('repeats the header; delete that line');
    }
    for (let at = 0; at < positions.length; at++)
      this.picked[at] = positions[at] < 0 ? '' : cells[positions[at]].trim();
    this.hand(this.picked);
  }

  private hand(cells: Cells): void {
    const { columns } = this.layout.form;
    for (let at = 0; at < columns.length && !columns[at].optional; at++) {
      if (!cells[at] && !columns[at].mayBeEmpty) throw new InputError(`the ${columns[at].label} is empty`);
    }
    if (++this.rowCount > this.maxRows)
      throw new InputError(`is beyond the limit of ${formatCount(this.maxRows)} rows`);
    if (this.rowCount % ROWS_PER_PROGRESS_LINE === 0) this.onProgress(formatCount(this.rowCount));
    this.onRow(cells, this.line);
  }

  private isComment(cells: Cells): boolean {
    const { form, positions } = this.layout;
    if (this.hashLeadsIds || marksMissingValue(cells[0])) return false;
    if (!fits(form, positions, cells) || form.isKnownNode?.(cells[1]) === false) return true;
    const advice = 'put a space after the # of a comment, or move that column from first place';
    throw new InputError(`${quoted(cells[0])} may be data or begin a comment; ${advice}`);
  }
}
