import { InputError } from '../../foundation/input-error.js';
import type { Separator } from './split-rows.js';

export type Cells = readonly string[];

export interface TableColumn {
  /** What messages and settings call it. */
  readonly label: string;
  /** Its names in a header, as `plainName` gives them. Where a header has several, the earliest wins. */
  readonly names: readonly string[];
  /** Optional columns come after the others, and read as '' where a file lacks them. */
  readonly optional?: boolean;
  readonly mayBeEmpty?: boolean;
  /** Whether a cell could belong here. It tells data from titles, and the right separator from a wrong one. */
  readonly accepts?: (cell: string) => boolean;
}

/** One set of columns that a table may have. */
export interface TableForm {
  readonly columns: readonly TableColumn[];
  /** How many of the columns a file without a header has at most, in this order. */
  readonly unnamedColumns: number;
  /** A further test of a row with no header above it. */
  readonly accepts?: (cells: Cells) => boolean;
  /** Rows differ in length, and are handed over whole. */
  readonly ragged?: boolean;
  /** Makes the form a graph's: the order of its columns means nothing, so a header need not be understood. */
  readonly isKnownNode?: (cell: string) => boolean;
  /** Why the first rows of a file without a header could be read in two ways, if they could. */
  readonly doubt?: (rows: readonly Cells[], layout: Layout) => string | false;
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

/** A line from the start of a file. */
export interface HeadRow {
  readonly line: number;
  /** Trimmed, without the empty cells at the end, and without a comment's mark. */
  readonly cells: Cells;
  /** With the empty cells at the end. */
  readonly width: number;
  readonly isComment?: boolean;
}

/** What the start of a file says about all its rows. */
export interface Layout {
  readonly form: TableForm;
  readonly separator: Separator | 'json';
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

export function neededLabels({ columns }: TableForm): string[] {
  return columns.filter(({ optional }) => !optional).map(({ label }) => label);
}

/** Whether a row could be data, with the form's columns at these positions. */
export function fits({ columns }: TableForm, positions: readonly number[], cells: Cells): boolean {
  return columns.every(
    ({ optional, accepts = Boolean }, at) => optional || accepts(cells[positions[at]]?.trim() ?? ''),
  );
}

export function refusalAt(path: string, line: number, cause: string): InputError {
  return new InputError(`${path}, line ${line}: ${cause}`);
}

/** A cell as a message shows it: short, and with control characters escaped. */
export function quoted(cell: string): string {
  return JSON.stringify(cell.length > 80 ? `${cell.slice(0, 80)}…` : cell);
}
