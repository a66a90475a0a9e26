import { requiredColumns, type TableForm } from './form.js';

/** Drops case, punctuation, a unit in brackets and RecBole's `:token`. */
function plainName(cell: string): string {
  return cell.toLowerCase().replace(/:(token|float)\s*$|\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '');
}

/** Each name followed by `id`, then each alone, so that `movieId` wins over `movie`. */
export function idNames(...names: string[]): string[] {
  return [...names.map((name) => `${name}id`), ...names];
}

/** Where a header puts each of the form's columns, with −1 for those it lacks. */
export function namedPositions(form: TableForm, cells: readonly string[]): number[] {
  const plain = cells.map(plainName);
  return form.columns.map(({ names }) => plain.indexOf(names.find((name) => plain.includes(name)) ?? '\n'));
}

/** The name that a header gives both to a needed column and to another, if any. */
export function repeatedName(form: TableForm, cells: readonly string[]): string | undefined {
  const plain = cells.map(plainName);
  const needed = namedPositions(form, cells).slice(0, requiredColumns(form).length);
  return cells.find((_, at) => needed.includes(at) && plain.lastIndexOf(plain[at]) !== at);
}

/** Whether these are the names that R, pandas or a spreadsheet give to columns that have none: V1, V2 and so on. */
export function isPlaceholderHeader(cells: readonly string[]): boolean {
  const names = cells.map(plainName).filter(Boolean);
  const countsUp = (stem: string, first: number): boolean => names.every((name, at) => name === `${stem}${first + at}`);
  const stems = ['v', 'x', 'c', 'col', 'column', 'field'];
  return names.length > 1 && (countsUp('', 0) || stems.some((stem) => countsUp(stem, 0) || countsUp(stem, 1)));
}

export function expectedHeader(form: TableForm): string {
  return requiredColumns(form)
    .map(({ label }) => label)
    .join(', ');
}
