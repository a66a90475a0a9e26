import { InputError } from '../../foundation/input-error.js';
import { type HeadRow, quoted, refusalAt } from './form.js';
import { COMMENT_MARK } from './split-rows.js';

export const JSON_LINES_START = /^\s*(```.*\s*)?\{ *u?["']/;
const LONG_WHOLE_NUMBER = /(?<=[^\\]"\s*:\s*)\d{16,}(?=\s*[,}])/g;

/** A line's object, or nothing for a blank line or a comment. */
export function fieldsIn(line: string): Readonly<Record<string, unknown>> | undefined {
  if (line.trim() === '' || COMMENT_MARK.test(line)) return undefined;
  try {
    // Ids such as Steam's have more digits than a number holds.
    const value = JSON.parse(/\d{16}/.test(line) ? line.replace(LONG_WHOLE_NUMBER, '"$&"') : line);
    if (value.constructor === Object) return value;
  } catch {}
  throw new InputError(`${quoted(line)} is not a whole JSON object, which JSON Lines has on each line`);
}

export function cellOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : value == null ? '' : JSON.stringify(value);
}

/** The first objects as a table, with their keys as a header on line 0. */
export function jsonHead(path: string, text: string): HeadRow[] {
  const objects = text.split('\n').flatMap((line, at) => {
    try {
      return [fieldsIn(line) ?? []].flat().map((fields) => ({ line: at + 1, fields }));
    } catch (error) {
      throw refusalAt(path, at + 1, (error as InputError).message);
    }
  });
  const keys = [...new Set(objects.flatMap(({ fields }) => Object.keys(fields)))];
  const rows = objects.map(({ line, fields }) => ({ line, cells: keys.map((key) => cellOf(fields[key])) }));
  return [{ line: 0, cells: keys }, ...rows].map((row) => ({ ...row, width: keys.length }));
}
