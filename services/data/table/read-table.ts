import { basename } from 'node:path';
import { InputError } from '../../foundation/input-error.js';
import type { TextFile } from '../../foundation/text-file.js';
import { formatCount, MAX_ROW_CHARACTERS } from '../limits.js';
import { listed, type Notices } from '../notices.js';
import { isNumber, marksMissingValue } from './cells.js';
import { type Cells, fits, labelsOf, quoted, refusalAt, requiredColumns, type Table } from './form.js';
import { COMMENT_MARK, cutHead, type Layout } from './head.js';
import { isJsonLines, jsonCells, jsonHead } from './json-lines.js';
import { findLayout } from './layout.js';
import { lineBlocks } from './line-blocks.js';
import { otherFormat } from './other-formats.js';
import { filledWidth, forEachPlainRow, lineCount, SEPARATORS, splitRows } from './split-rows.js';

/** Takes a row's trimmed cells in the form's order, in an array that is reused. Its InputError gains the file and line. */
export type RowHandler = (cells: Cells, line: number) => void;

const COMMENT_LINES = new RegExp(`${COMMENT_MARK.source}.*`, 'gm');
const ROWS_PER_PROGRESS_LINE = 2_000_000;

/** Streams a table, delimited or in JSON Lines, to the handler that `open` gives for its layout. */
export async function readTable(
  file: TextFile,
  table: Table,
  open: (layout: Layout) => RowHandler,
  notices?: Notices,
): Promise<Layout> {
  let reader: RowReader | undefined;
  for await (const block of lineBlocks(file, table.maxBytes)) {
    reader ??= new RowReader(file.path, block, table, open, notices);
    reader.read(block);
  }
  return (reader as RowReader).finish();
}

/** What a header calls one of the form's columns; '' if nothing. */
export function nameOf({ header, positions }: Layout, column: number): string {
  return header[positions[column]] ?? '';
}

/** The names of the columns that are not read, other than an index. */
export function ignoredColumns({ header, positions }: Layout): string[] {
  return header.filter((name, position) => name !== '' && name !== 'Unnamed: 0' && !positions.includes(position));
}

function describe(layout: Layout, { given, setting }: Table): string {
  const { form, positions, header } = layout;
  const taken = form.columns.flatMap(({ label }, column) => {
    const name = nameOf(layout, column);
    const isNew = positions[column] >= 0 && positions.indexOf(positions[column]) === column;
    return isNew ? [`column ${positions[column] + 1}${name && ` (${quoted(name)})`} as ${label}`] : [];
  });
  const ignored = ignoredColumns(layout);
  const ignoring = ignored.length > 0 ? `, and ignored ${listed(ignored.map(quoted))}` : '';
  const hint =
    setting && header.length === 0 && !given && !form.ragged
      ? `; it has no header, and ${setting} can say otherwise`
      : '';
  return `took ${taken.join(', ')}${ignoring}${hint}`;
}

function fromLine(text: string, line: number): string {
  return text
    .split('\n')
    .slice(line - 1)
    .join('\n');
}

class RowReader {
  private readonly layout: Layout;
  private readonly onRow: RowHandler;
  private readonly isJson: boolean;
  private readonly picked: string[];
  private readonly minWidth: number;
  /** Every row begins with `#`, so it marks no comment. */
  private readonly hashLeadsIds: boolean;
  private line = 1;
  private rowCount = 0;
  /** A row whose quoted cell runs on into the next block. */
  private unfinished = '';

  constructor(
    private readonly path: string,
    firstBlock: string,
    private readonly table: Table,
    open: (layout: Layout) => RowHandler,
    private readonly notices?: Notices,
  ) {
    const format = otherFormat(firstBlock);
    if (format) throw new InputError(`${path}: ${format}`);
    this.isJson = isJsonLines(firstBlock);
    const text = this.withoutRemarks(firstBlock);
    // If the first object has a fault, that is the cause, and not the keys that it fails to give.
    if (this.isJson) this.locatingFaults(() => jsonCells(firstBlock.trimStart().split('\n')[0], []));
    const heads = this.isJson ? [jsonHead(firstBlock)] : SEPARATORS.map((separator) => cutHead(text, separator));
    this.layout = findLayout(path, heads, table);
    const { form, positions, titles, rows } = this.layout;
    if (rows.length === 0) throw new InputError(`${path}: has no rows below its header`);
    if (titles.length > 0) {
      notices?.add(path, `skipped above the table: ${listed(titles.map(({ cells }) => quoted(cells.join(' '))))}`);
    }
    notices?.add(path, describe(this.layout, table));
    this.onRow = open(this.layout);
    this.picked = form.columns.map(() => '');
    // An adjacency list, with its uneven rows, must not pass for a list of edges.
    const isEven = form.isKnownNode && this.layout.header.length === 0 && !table.given;
    this.minWidth = isEven
      ? Math.max(2, ...rows.map(({ cells }) => Math.min(cells.length, this.layout.width)))
      : Math.max(...positions) + 1;
    this.hashLeadsIds = rows.every(({ cells }) => cells[0].startsWith('#'));
  }

  read(block: string): void {
    this.locatingFaults(() => (this.isJson ? this.readObjects(block) : this.readCells(this.withoutRemarks(block))));
  }

  finish(): Layout {
    if (this.unfinished) throw refusalAt(this.path, this.line, 'opens a quote that is never closed');
    return this.layout;
  }

  private locatingFaults(work: () => void): void {
    try {
      work();
    } catch (error) {
      throw error instanceof InputError ? refusalAt(this.path, this.line, error.message) : error;
    }
  }

  private withoutRemarks(block: string): string {
    return this.table.remarks ? block.replace(this.table.remarks, '') : block;
  }

  private readObjects(block: string): void {
    const keys = this.layout.positions.map((position) => this.layout.header[position]);
    for (const line of block.split('\n')) {
      const cells = jsonCells(line, keys);
      if (cells) this.hand(cells);
      this.line++;
    }
  }

  private readCells(block: string): void {
    const firstLine = this.layout.rows[0].line;
    const text = this.line < firstLine ? fromLine(block, firstLine) : this.unfinished + block;
    this.line = Math.max(this.line, firstLine);
    const startLine = this.line;
    // Inside a quoted cell, such as a review, a line that begins with `#` is text, and may hold the closing quote.
    const dropComment = (comment: string): string => (comment.split('"').length % 2 === 0 ? comment : '');
    const uncommented = /[#%`]/.test(text) ? text.replace(COMMENT_LINES, dropComment) : text;
    if (!text.includes('"')) {
      forEachPlainRow(uncommented, this.layout.separator, (cells) => {
        this.take(cells);
        this.line++;
      });
      return;
    }
    const { rows, brokenQuote } = splitRows(uncommented, this.layout.separator);
    for (const cells of rows) {
      this.take(cells);
      this.line += lineCount(cells);
    }
    if (brokenQuote === 'stray') throw new InputError('has a stray quote; inside a quoted cell, write a quote twice');
    this.unfinished = brokenQuote ? `${fromLine(text, this.line - startLine + 1)}\n` : '';
    if (this.unfinished.length > MAX_ROW_CHARACTERS) throw new InputError('opens a quote that is never closed');
  }

  private take(cells: Cells): void {
    const { form, positions, header, width: maxWidth } = this.layout;
    const width = filledWidth(cells);
    if (width === 0 || (cells[0].startsWith('#') && this.isComment(cells))) return;
    if (form.ragged) {
      this.hand(cells.slice(0, width));
      return;
    }
    if (cells.length < this.minWidth || width > maxWidth) throw new InputError(this.wrongWidth(cells));
    if (header.length > 0 && cells[0] === header[0] && cells[1] === header[1] && !isNumber(cells[1])) {
      throw new InputError('repeats the header; delete that line');
    }
    for (let column = 0; column < positions.length; column++) {
      this.picked[column] = positions[column] < 0 ? '' : cells[positions[column]].trim();
    }
    this.hand(this.picked);
  }

  private hand(cells: Cells): void {
    const { columns } = this.layout.form;
    for (let at = 0; at < columns.length && !columns[at].optional; at++) {
      if (!cells[at] && !columns[at].mayBeEmpty) throw new InputError(`the ${columns[at].label} is empty`);
    }
    if (++this.rowCount > this.table.maxRows) {
      throw new InputError(`is beyond the limit of ${formatCount(this.table.maxRows)} rows`);
    }
    if (this.rowCount % ROWS_PER_PROGRESS_LINE === 0) {
      this.notices?.progress(`Reading ${basename(this.path)}: ${formatCount(this.rowCount)} rows so far`);
    }
    this.onRow(cells, this.line);
  }

  private isComment(cells: Cells): boolean {
    const { form, positions } = this.layout;
    if (this.hashLeadsIds || marksMissingValue(cells[0])) return false;
    if (!fits(form, positions, cells) || (form.isKnownNode && !form.isKnownNode(cells[1]))) return true;
    throw new InputError(
      `${quoted(cells[0])} may be data or begin a comment; put a space after the # of a comment, or move that column from first place`,
    );
  }

  private wrongWidth(cells: Cells): string {
    const { form, width, separator } = this.layout;
    const row = quoted(cells.join(separator));
    const split = `when split at ${quoted(separator)}`;
    return cells.length < this.minWidth
      ? `${row} has ${cells.length} of ${this.minWidth} columns ${split}; a row needs ${labelsOf(requiredColumns(form))}`
      : `${row} has ${filledWidth(cells)} columns ${split}, not ${width}; quote a cell that holds the separator`;
  }
}
