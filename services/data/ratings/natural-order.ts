import { range } from '../../foundation/range.js';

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
