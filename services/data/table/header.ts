import type { Cells, GivenColumns, Layout, TableForm } from './form.js';

/** Drops case, punctuation, a unit in brackets and RecBole's `:token`. */
export function plainName(cell: string): string {
  return cell.toLowerCase().replace(/:(token|float)\s*$|\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '');
}

/** Where each of the form's columns lies, by the user's word or else by a header's names; −1 for those it lacks. */
export function positionsIn(form: TableForm, header: Cells, given?: GivenColumns | null): number[] {
  if (Array.isArray(given)) return form.columns.map(({ label }) => given.indexOf(label));
  const chosen = new Map(
    Object.entries(given ?? {}).map(([label, name]) => [
      label,
      header.findIndex((cell) => cell.toLowerCase() === name.toLowerCase()),
    ]),
  );
  const taken = [...chosen.values()];
  const free = header.map((cell, position) => (taken.includes(position) ? '' : plainName(cell)));
  return form.columns.map(
    ({ label, names }) => chosen.get(label) ?? names.map((name) => free.indexOf(name)).find((at) => at >= 0) ?? -1,
  );
}

/** What a header calls one of the form's columns; '' if nothing. */
export function nameOf({ header, positions }: Layout, column: number): string {
  return header[positions[column]] ?? '';
}

/** The names of the columns that are not read, other than an index. */
export function ignoredColumns({ header, positions }: Layout): string[] {
  return header.filter((name, position) => name !== '' && name !== 'Unnamed: 0' && !positions.includes(position));
}

/** Whether these are the names that R, pandas or a spreadsheet give to columns that have none: V1, V2 and so on. */
export function isPlaceholder(cells: Cells): boolean {
  const names = cells.map(plainName).filter(Boolean);
  const [, stem = '', first] = /^(v|x|c|col|column|field)?(0|(?<=\D)1)$/.exec(names[0]) ?? [];
  // Many a table of data begins with 0, 1.
  return cells.length > (stem ? 1 : 2) && names.every((name, at) => name === `${stem}${Number(first) + at}`);
}
