import { InputError } from '../../foundation/input-error.js';

export interface TableColumn {
  /** What messages and settings call it. */
  readonly label: string;
  /** Its names in a header, in lower case and without punctuation. Where a header has several, the earliest wins. */
  readonly names: readonly string[];
  /** Optional columns come after the others, and read as '' where a file lacks them. */
  readonly optional?: boolean;
  readonly mayBeEmpty?: boolean;
  /** Whether a cell could belong here. It tells data from titles, and the right separator from a wrong one. */
  readonly accepts?: (cell: string) => boolean;
}

export type Cells = readonly string[];

/** One set of columns that a table may have. */
export interface TableForm {
  readonly columns: readonly TableColumn[];
  /** How many of the columns a file without a header has at most, in this order. */
  readonly unnamedColumns: number;
  /** A further test of a row with no header above it. */
  readonly accepts?: (cells: Cells) => boolean;
  /** Rows differ in length, and are handed over whole. */
  readonly ragged?: boolean;
  /** Makes the form symmetric: as the order of its columns means nothing, a header need not be understood. */
  readonly isKnownNode?: (cell: string) => boolean;
  /** Why the first rows of a file without a header could be read in two ways, if they could. */
  readonly doubt?: (rows: readonly Cells[], separator: string) => string | undefined;
}

/** The user's word on the columns: each one's label in order, with `-` to skip one, or the header's name by label. */
export type GivenColumns = readonly string[] | Readonly<Record<string, string>>;

/** A kind of table, such as ratings or a trace. */
export interface Table {
  /** In order of preference. */
  readonly forms: readonly TableForm[];
  readonly given?: GivenColumns | null;
  /** Where the user can give the columns. */
  readonly setting?: string;
  readonly maxRows: number;
  readonly maxBytes: number;
  /** Text to drop from every line. */
  readonly remarks?: RegExp;
}

export function requiredColumns(form: TableForm): TableColumn[] {
  return form.columns.filter((column) => !column.optional);
}

export function labelsOf(columns: readonly TableColumn[]): string {
  return columns.map(({ label }) => label).join(', ');
}

/** The forms that have the columns which the user gave. */
export function formsFor({ forms, given, setting }: Table): TableForm[] {
  const labels: readonly string[] = Array.isArray(given) ? given : Object.keys(given ?? {});
  const left = forms.filter(
    (form) =>
      labels.every((label) => label === '-' || form.columns.some((column) => column.label === label)) &&
      (!Array.isArray(given) || requiredColumns(form).every(({ label }) => given.includes(label))),
  );
  if (left.length > 0) return left;
  const choices = forms.filter(({ ragged }) => !ragged).map((form) => labelsOf(requiredColumns(form)));
  throw new InputError(`${setting} must name ${choices.join('; or ')}`);
}

/** Whether a row could be data, with the form's columns at these positions. */
export function fits(form: TableForm, positions: readonly number[], cells: Cells): boolean {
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
