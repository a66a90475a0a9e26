/** The ids of users, items and nodes: their numbers and their order. */

import { InputError } from '../foundation/input-error.js';
import { range } from '../foundation/range.js';
import { formatCount } from '../foundation/wording.js';
import { MAX_IDS } from './limits.js';
import { parseId } from './table/cells.js';

const SHORT_DIGITS = 6;
const ZERO = '0'.charCodeAt(0);

/** The value of a few plain digits with no leading zero, or else 0. */
function shortNumberIn(cell: string): number {
  if (cell.length > SHORT_DIGITS) return 0;
  let value = 0;
  for (let at = 0; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - ZERO;
    value = 10 * value + digit;
    if (digit < 0 || digit > 9 || value === 0) return 0;
  }
  return value;
}

/** Numbers ids in the order they are met. */
export class IdNumbers {
  readonly ids: string[] = [];
  /** By each spelling met, as 12 and 12.0 are one id. */
  private readonly numbers = new Map<string, number>();
  /** One more than the number of each short numeric id, as hashing text is the largest cost of reading. */
  private readonly ofShort = new Uint32Array(10 ** SHORT_DIGITS);
  private lastCell = '';
  private lastNumber = 0;

  constructor(readonly label: string) {}

  numberOf(cell: string): number {
    const short = shortNumberIn(cell);
    if (short > 0) {
      this.ofShort[short] ||= 1 + (this.numbers.get(cell) ?? this.add(cell));
      return this.ofShort[short] - 1;
    }
    // Files are mostly in order of user or of item.
    if (cell !== this.lastCell) {
      this.lastNumber = this.numbers.get(cell) ?? this.add(cell);
      this.lastCell = cell;
    }
    return this.lastNumber;
  }

  /** Two ids that differ only in case or a final full stop. They stay apart, as codes often differ in just that. */
  lookAlikes(): [string, string] | undefined {
    const seen = new Map<string, string>();
    for (const id of this.ids) {
      if (/^\d+$/.test(id)) continue;
      const folded = id.toLowerCase().replace(/\.$/, '');
      const other = seen.get(folded);
      if (other) return [other, id];
      seen.set(folded, id);
    }
    return undefined;
  }

  private add(cell: string): number {
    if (this.numbers.size >= MAX_IDS) {
      throw new InputError(`is beyond the limit of ${formatCount(MAX_IDS)} distinct ${this.label}s`);
    }
    // A slice would keep its whole block of the file in memory.
    const spelling = structuredClone(cell);
    const id = parseId(spelling, this.label);
    const number = this.numbers.get(id) ?? this.ids.push(id) - 1;
    this.numbers.set(id, number).set(spelling, number);
    return number;
  }
}

/** Text that sorts as its id should: each run of digits loses its leading zeros and is led by its length. */
function sortKey(id: string): string {
  return id.replace(/0*(\d+)/g, (_, digits: string) => `0${String.fromCharCode(digits.length)}${digits}`);
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Sorts ids so that u2 precedes u10, alike in every locale. `ranks` gives each original position its new one. */
export function sortNaturally(ids: readonly string[]): { sorted: string[]; ranks: Uint32Array } {
  const keys = ids.map(sortKey);
  const order = range(ids.length).sort((a, b) => compareText(keys[a], keys[b]) || compareText(ids[a], ids[b]));
  const ranks = new Uint32Array(ids.length);
  for (const [rank, position] of order.entries()) ranks[position] = rank;
  return { sorted: order.map((position) => ids[position]), ranks };
}
