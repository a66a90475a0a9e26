import { InputError } from '../../foundation/input-error.js';
import { type Cells, quoted } from './form.js';
import { COMMENT_MARK, type Head } from './head.js';

const LONG_WHOLE_NUMBER = /(?<=[^\\]"\s*:\s*)\d{16,}(?=\s*[,}])/g;

type Fields = Readonly<Record<string, unknown>>;

export function isJsonLines(text: string): boolean {
  return /^\s*(```.*\s*)?\{ *["']/.test(text);
}

/** The first objects as a table, with their keys as a header on line 0. A line with a fault is refused later. */
export function jsonHead(text: string): Head {
  const objects = text.split('\n').flatMap((line, index) => {
    const fields = parsed(line);
    return fields ? [{ line: index + 1, fields }] : [];
  });
  const keys = [...new Set(objects.flatMap(({ fields }) => Object.keys(fields)))];
  const rows = objects.map(({ line, fields }) => ({ line, cells: keys.map((key) => cellOf(fields[key])) }));
  return { separator: ',', rows: [{ line: 0, cells: keys }, ...rows].map((row) => ({ ...row, width: keys.length })) };
}

/** A line's values for some keys, or nothing for a blank line or a comment. */
export function jsonCells(line: string, keys: readonly (string | undefined)[]): Cells | undefined {
  if (line.trim() === '' || COMMENT_MARK.test(line)) return undefined;
  const fields = parsed(line);
  if (!fields) throw new InputError(`${quoted(line)} is not a whole JSON object, which JSON Lines has on each line`);
  return keys.map((key) => (key === undefined ? '' : cellOf(fields[key])));
}

function parsed(line: string): Fields | undefined {
  try {
    // Ids such as Steam's have more digits than a number holds.
    const value = JSON.parse(/\d{16}/.test(line) ? line.replace(LONG_WHOLE_NUMBER, '"$&"') : line);
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}

function cellOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : value == null ? '' : JSON.stringify(value);
}
