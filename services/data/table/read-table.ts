import { InputError } from '../../foundation/input-error.js';
import type { TextFile } from '../../foundation/text-file.js';
import { formatCount, MAX_ROW_CHARACTERS } from '../limits.js';
import type { Notices } from '../notices.js';
import { marksMissingValue } from './cells.js';
import { fits, quoted, refusalAt, requiredColumns, type TableForm } from './form.js';
import { COMMENT_MARK, type Layout } from './head.js';
import { expectedHeader } from './header.js';
import { findLayout } from './layout.js';
import { lineBlocks } from './line-blocks.js';
import { filledWidth, lineCount, splitRows } from './split-rows.js';

/** Takes a row's trimmed cells in the form's order, in an array that is reused. Its InputError gains the file and line. */
export type RowHandler = (cells: readonly string[], line: number) => void;

const COMMENT_LINES = new RegExp(`${COMMENT_MARK.source}.*`, 'gm');

/** Streams a delimited text file, in whatever layout it was saved, to `onRow`. */
export async function readTable(
  file: TextFile,
  form: TableForm,
  onRow: RowHandler,
  notices?: Notices,
): Promise<readonly string[]> {
  let names: readonly string[] = [];
  let reader: RowReader | undefined;
  for await (const block of lineBlocks(file, form.maxBytes)) {
    const text = form.remarks ? block.replace(form.remarks, '') : block;
    if (reader) {
      reader.read(text);
      continue;
    }
    const layout = findLayout(file.path, text, form);
    const titles = layout.titleLines.length;
    if (titles > 0) notices?.add(file.path, `lines skipped as a title: ${titles}`);
    names = layout.names ?? [];
    reader = new RowReader(file.path, form, layout, onRow);
    reader.read(fromLine(text, layout.firstLine));
  }
  reader?.finish();
  return names;
}

function fromLine(text: string, line: number): string {
  return text
    .split('\n')
    .slice(line - 1)
    .join('\n');
}

class RowReader {
  private line: number;
  private rowCount = 0;
  /** A row whose quoted cell runs on into the next block. */
  private unfinished = '';
  private readonly picked: string[];
  private readonly required: number;

  constructor(
    private readonly path: string,
    private readonly form: TableForm,
    private readonly layout: Layout,
    private readonly onRow: RowHandler,
  ) {
    this.line = layout.firstLine;
    this.picked = form.columns.map(() => '');
    this.required = requiredColumns(form).length;
  }

  read(block: string): void {
    const text = this.unfinished + block;
    const startLine = this.line;
    const hasQuotes = text.includes('"');
    // Inside a quoted cell, such as a review, a line that begins with `#` is text, and may hold the closing quote.
    const dropComment = (comment: string): string => (comment.split('"').length % 2 === 0 ? comment : '');
    const uncommented = /[#%`]/.test(text) ? text.replace(COMMENT_LINES, dropComment) : text;
    const { rows, brokenQuote } = splitRows(uncommented, this.layout.separator);
    try {
      for (const cells of rows) {
        this.take(cells);
        this.line += hasQuotes ? lineCount(cells) : 1;
      }
    } catch (error) {
      throw error instanceof InputError ? this.refusal(error.message) : error;
    }
    if (brokenQuote === 'stray') throw this.refusal('has a stray quote; inside a quoted cell, write a quote twice');
    this.unfinished = brokenQuote ? `${fromLine(text, this.line - startLine + 1)}\n` : '';
    if (this.unfinished.length > MAX_ROW_CHARACTERS) this.finish();
  }

  finish(): void {
    if (this.unfinished) throw this.refusal('opens a quote that is never closed');
    if (this.rowCount === 0) throw new InputError(`${this.path}: has no rows below its header`);
  }

  private take(cells: readonly string[]): void {
    const { positions, minWidth, maxWidth } = this.layout;
    const width = filledWidth(cells);
    if (width === 0 || (cells[0].startsWith('#') && this.isComment(cells))) return;
    if (cells.length < minWidth || width > maxWidth) throw new InputError(this.wrongWidth(cells));
    for (let column = 0; column < positions.length; column++) {
      const cell = positions[column] < 0 ? '' : (cells[positions[column]] ?? '').trim();
      if (cell === '' && column < this.required)
        throw new InputError(`the ${this.form.columns[column].label} is empty`);
      this.picked[column] = cell;
    }
    if (++this.rowCount > this.form.maxRows) {
      throw new InputError(`is beyond the limit of ${formatCount(this.form.maxRows)} rows`);
    }
    this.onRow(this.picked, this.line);
  }

  private isComment(cells: readonly string[]): boolean {
    if (this.layout.hashLeadsIds || marksMissingValue(cells[0])) return false;
    if (!fits(this.form, this.layout.positions, cells)) return true;
    throw new InputError(
      `${quoted(cells[0])} may be data or begin a comment; put a space after the # of a comment, or move that column from first place`,
    );
  }

  private wrongWidth(cells: readonly string[]): string {
    const { minWidth, maxWidth, separator } = this.layout;
    const row = quoted(cells.join(separator));
    const split = `when split at ${quoted(separator)}`;
    return cells.length < minWidth
      ? `${row} has ${cells.length} of ${minWidth} columns ${split}; a row needs ${expectedHeader(this.form)}`
      : `${row} has ${filledWidth(cells)} columns ${split}, not ${maxWidth}; quote a cell that holds the separator`;
  }

  private refusal(cause: string): InputError {
    return refusalAt(this.path, this.line, cause);
  }
}
