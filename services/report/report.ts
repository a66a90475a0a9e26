import type { TopLevelSpec } from 'vega-lite';

export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** The columns that hold numbers, and so align to the right. */
  readonly numeric?: readonly number[];
  /** The columns that a terminal has no room for. */
  readonly pageOnly?: readonly number[];
  /** How many of the first columns say what a row is about; 1 unless given. */
  readonly keys?: number;
}

export interface Figure {
  /** Its file is NAME.svg. */
  readonly name: string;
  readonly caption: string;
  readonly spec: TopLevelSpec;
}

export interface Chapter {
  readonly title: string;
  readonly paragraphs?: readonly string[];
  readonly tables?: readonly Table[];
  readonly figures?: readonly Figure[];
}

/** What a report says, before it becomes a page or text. Every string in it is plain text. */
export interface Report {
  readonly title: string;
  readonly lead: readonly string[];
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  /** What the runs themselves say that a reader must know. */
  readonly notices: readonly string[];
  /** For the page and the terminal. */
  readonly findings: readonly Chapter[];
  /** For the page alone. Drawing up its figures waits until the result is saved and shown. */
  details(): readonly Chapter[];
}

/** Leaves out the chapters that have neither a table nor a figure. */
export function withContent(chapters: readonly Chapter[]): Chapter[] {
  return chapters.filter(({ tables = [], figures = [] }) => tables.length + figures.length > 0);
}
