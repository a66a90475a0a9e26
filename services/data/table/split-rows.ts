import Papa from 'papaparse';

/** In order of preference. A space stands for any run of spaces and tabs. */
export const SEPARATORS = ['::', '\t', ';', ',', '|', ' '] as const;
export type Separator = (typeof SEPARATORS)[number];

export interface SplitText {
  /** The rows before any broken quote. */
  readonly rows: string[][];
  /** `open` may yet be closed by text that follows. */
  readonly brokenQuote?: 'open' | 'stray';
}

export function splitRows(text: string, separator: Separator): SplitText {
  // MovieLens has titles that begin with a quote, and nothing writes quoted fields between double colons.
  const ignoreQuotes = separator === '::';
  const { data, errors } = Papa.parse<string[]>(tidy(text, separator), {
    delimiter: separator,
    newline: '\n',
    // Its one effect that we want is to ignore quotes, as it is no faster.
    fastMode: ignoreQuotes && text.includes('"'),
  });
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

/** Drops the spaces that the parser would take for empty cells, or that would hide an opening quote from it. */
function tidy(text: string, separator: Separator): string {
  if (separator === ' ') return text.replace(/[ \t]{2,}|\t/g, ' ').replace(/^ | $/gm, '');
  return text.includes(' "') ? text.replace(new RegExp(`(^|[${separator}]) +"(?!")`, 'gm'), '$1"') : text;
}

/** How many lines a row takes, as a quoted cell may hold line ends. */
export function lineCount(cells: readonly string[]): number {
  return cells.reduce((lines, cell) => (cell.includes('\n') ? lines + cell.split('\n').length - 1 : lines), 1);
}

/** A row's width without the empty cells at its end. */
export function filledWidth(cells: readonly string[]): number {
  let width = cells.length;
  while (width > 0 && cells[width - 1].trim() === '') width--;
  return width;
}
