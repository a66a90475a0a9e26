/** From a file's text to rows of cells. */
import Papa from 'papaparse';
import { InputError } from '../../foundation/input-error.js';
import { type TextFile, textChunks } from '../../foundation/text-file.js';
import { formatCount } from '../../foundation/wording.js';
import { MAX_ROW_CHARACTERS } from '../limits.js';

/** In order of preference. A space stands for any run of spaces and tabs. */
export const SEPARATORS = ['::', '\t', ';', ',', '|', ' '] as const;
export type Separator = (typeof SEPARATORS)[number];

/** Also Markdown's code fence. A `#` with no space after it may begin an id instead. */
export const COMMENT_MARK = /^[ \t]*(?:[#%]+(?:[ \t]+|$)|```)/;
export const TRAILING_COMMENT = /(?<=[^\s#,;])[ \t]+#[ \t].*/;
/** Such as `"Weird Al" Yankovic`: many writers of tabs escape nothing. */
const BEGINS_WITH_QUOTATION = /(?<=^|\t)"[^"\t\n]+" *[^"\s][^\t\n]*/gm;
/** The layout is judged from the first block, so this also fixes how much of a file is seen for that. */
const BLOCK_CHARACTERS = 2 ** 15;

/** A file's text in blocks of whole lines. Lines end in \n, which a block's last line lacks. */
export async function* lineBlocks(file: TextFile, maxBytes: number): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of textChunks(file, maxBytes)) {
    // A chunk may end between the two halves of a Windows line end.
    pending = (pending + chunk).replace(/\r(?:\n|(?!$))/g, '\n');
    for (let end = pending.indexOf('\n', BLOCK_CHARACTERS); end >= 0; end = pending.indexOf('\n', BLOCK_CHARACTERS)) {
      yield pending.slice(0, end);
      pending = pending.slice(end + 1);
    }
    if (pending.length > BLOCK_CHARACTERS + MAX_ROW_CHARACTERS) {
      throw new InputError(`${file.path}: has a line above the limit of ${formatCount(MAX_ROW_CHARACTERS)} characters`);
    }
  }
  yield pending.replace('\r', '');
}

/** The rows before any broken quote. One that is `open` may yet be closed by text that follows. */
export function splitRows(text: string, separator: Separator): { rows: string[][]; brokenQuote?: 'open' | 'stray' } {
  // MovieLens has titles that begin with a quote, and nothing quotes between double colons. Fast mode ignores quotes.
  const options = { delimiter: separator, newline: '\n', fastMode: separator === '::' } as const;
  const { data, errors } = Papa.parse<string[]>(tidy(text, separator), options);
  if (errors.length === 0) return { rows: data.length > 0 ? data : [['']] };
  return { rows: data.slice(0, errors[0].row), brokenQuote: errors[0].code === 'MissingQuotes' ? 'open' : 'stray' };
}

/** The same for text with no quote, which is most. One array serves every row, so millions leave little garbage. */
export function forEachPlainRow(text: string, separator: Separator, onRow: (cells: readonly string[]) => void): void {
  const lines = `${tidy(text, separator)}\n`;
  const cells: string[] = [];
  let cut = lines.indexOf(separator);
  for (let start = 0, end = lines.indexOf('\n'); end >= 0; start = end + 1, end = lines.indexOf('\n', start)) {
    let count = 0;
    for (; cut >= 0 && cut < end; cut = lines.indexOf(separator, start)) {
      cells[count++] = lines.slice(start, cut);
      start = cut + separator.length;
    }
    cells[count++] = lines.slice(start, end);
    if (cells.length > count) cells.length = count;
    onRow(cells);
  }
}

/** Drops the spaces that the parser would take for empty cells, and shows it which quotes enclose a cell. */
function tidy(text: string, separator: Separator): string {
  if (separator === ' ') return text.replace(/[ \t]{2,}|\t/g, ' ').replace(/^ | $/gm, '');
  if (!text.includes('"')) return text;
  const tight = text.includes(' "') ? text.replace(new RegExp(`(^|[${separator}]) +"(?!")`, 'gm'), '$1"') : text;
  return separator === '\t' ? tight.replace(BEGINS_WITH_QUOTATION, (cell) => Papa.unparse([[cell]])) : tight;
}

/** A row's width without the empty cells at its end. */
export function filledWidth(cells: readonly string[]): number {
  let width = cells.length;
  while (width > 0 && cells[width - 1].trim() === '') width--;
  return width;
}
