import { InputError } from '../../foundation/input-error.js';

export interface TableColumn {
  /** What messages call it. */
  readonly label: string;
  /** Its names in a header, in lower case and without punctuation. Where a header has several, the earliest wins. */
  readonly names: readonly string[];
  /** Optional columns come after the others, and read as '' where a file lacks them. */
  readonly optional?: boolean;
  /** Whether a cell could belong here. It tells data from titles, and the right separator from a wrong one. */
  readonly accepts?: (cell: string) => boolean;
}

/** What one kind of table holds. */
export interface TableForm {
  readonly columns: readonly TableColumn[];
  /** How many of the columns a file without a header may have, in this order. */
  readonly unnamedColumns: number;
  readonly maxRows: number;
  readonly maxBytes: number;
  /** The order of the columns means nothing, so a header need not be understood. */
  readonly symmetric?: boolean;
  /** No two rows begin alike, so that is no sign of an index column. */
  readonly keyed?: boolean;
  /** Text to drop from every line. */
  readonly remarks?: RegExp;
  /** Why the first rows of a file without a header could be read in two ways, if they could. */
  readonly doubt?: (rows: readonly (readonly string[])[], separator: string) => string | undefined;
}

export function requiredColumns(form: TableForm): TableColumn[] {
  return form.columns.filter((column) => !column.optional);
}

/** Whether a row could be data, with the form's columns at these positions. */
export function fits(form: TableForm, positions: readonly number[], cells: readonly string[]): boolean {
  return requiredColumns(form).every(({ accepts }, column) => {
    const cell = cells[positions[column]]?.trim();
    return Boolean(cell) && (accepts?.(cell) ?? true);
  });
}

export function refusalAt(path: string, line: number, cause: string): InputError {
  return new InputError(`${path}, line ${line}: ${cause}`);
}

/** A cell as a message shows it: short, and with control characters escaped. */
export function quoted(cell: string): string {
  return JSON.stringify(cell.length > 80 ? `${cell.slice(0, 80)}…` : cell);
}
