import Papa from 'papaparse';

/**
 * Text that a spreadsheet would run. Papa's own pattern misses a formula that spans lines. A plain negative number is
 * harmless, and apostrophes before a formula are matched too, so that adding one never makes two texts equal.
 */
const FORMULA = /^(?!-\d+(\.\d+)?$)'*[=+\-@\t\r\n]/;

/** Rows of cells, or of named cells under a header, as CSV in which text stays text. Null is an empty cell. */
export function csvText(rows: readonly (readonly unknown[])[] | readonly object[]): string {
  return `${Papa.unparse(rows as object[], { escapeFormulae: FORMULA, newline: '\n' })}\n`;
}
