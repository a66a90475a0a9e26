import type { Result } from '../../run/result.js';
import { estimate } from '../estimate.js';
import { estimateText, type Format, MISSING } from '../format.js';
import type { Group } from '../groups.js';
import { withListLength } from '../metrics.js';
import type { Table } from '../report.js';

export interface Column<Row> {
  readonly head: string;
  cell(row: Row): string;
  /** The keys come first, and say what a row is about. */
  readonly isKey?: boolean;
  readonly isText?: boolean;
  /** Shown even if no row has a value. */
  readonly isHeadline?: boolean;
  readonly pageOnly?: boolean;
}

export function pageOnly<Row>(...columns: Column<Row>[]): Column<Row>[] {
  return columns.map((column) => ({ ...column, pageOnly: true }));
}

/** A column of means over a row's seeds. A cell gives its own n if some seed has no value. */
export function meanColumn<Row>(
  head: string,
  format: Format,
  bySeed: (row: Row) => readonly (number | null | undefined)[],
): Column<Row> {
  const cell = (row: Row): string => {
    const values = bySeed(row);
    return estimateText(estimate(values), format, values.length);
  };
  return { head, cell };
}

/** The columns that say whose row it is and how many seeds it has, each only if the report has more than one. */
export function pointColumns<Row extends { readonly group: Group }>(
  groups: readonly Group[],
  seedsOf: (row: Row) => number,
  ...keys: Column<Row>[]
): Column<Row>[] {
  const point: Column<Row> = { head: 'Point', isKey: true, isText: true, cell: ({ group }) => group.label };
  const seeds: Column<Row> = { head: 'Seeds', isKey: true, cell: (row) => `${seedsOf(row)}` };
  const hasSeeds = groups.some(({ runs, leftOut }) => runs.length + leftOut.length > 1);
  return [...(groups.length > 1 ? [point] : []), ...keys, ...(hasSeeds ? [seeds] : [])];
}

/** A column that no row has a value for is left out, and so is a table that has only keys left. */
export function tablesOf<Row>(rows: readonly Row[], columns: readonly Column<Row>[], runs: readonly Result[]): Table[] {
  const filled = columns
    .map((column) => ({ ...column, cells: rows.map(column.cell) }))
    .filter(({ isHeadline, cells }) => isHeadline || cells.some((cell) => cell !== MISSING));
  const where = (test: (column: Column<Row>) => unknown): number[] =>
    filled.flatMap((column, at) => (test(column) ? [at] : []));
  const keys = where(({ isKey }) => isKey).length;
  const table = {
    head: filled.map(({ head }) => withListLength(head, runs)),
    rows: rows.map((_, at) => filled.map(({ cells }) => cells[at])),
    numeric: where(({ isText }) => !isText),
    pageOnly: where((column) => column.pageOnly),
    keys,
  };
  return rows.length > 0 && filled.length > keys ? [table] : [];
}
