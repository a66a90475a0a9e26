import { InputError } from '../../foundation/input-error.js';
import { quoted } from './form.js';

const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MISSING_VALUE = /^(NA|NaN|<NA>|NULL|N\/A|n\/a|\\N|#N\/A|#(REF|VALUE|NUM|DIV\/0)!|#NAME\?)$/;
const SCIENTIFIC = /^\d(?:[.,](\d+))?(e)\+(\d+)$/i;
const GROUPED_DIGITS = /^[1-9]\d{0,2}([.,\s])\d{3}(\1\d{3})*$/;

/** A decimal number, with a point or a comma; NaN for anything else. */
export function numberIn(cell: string): number {
  if (PLAIN_NUMBER.test(cell)) return Number(cell);
  const plain = cell.normalize('NFKC').trim().replace('−', '-').replace(',', '.');
  return PLAIN_NUMBER.test(plain) ? Number(plain) : Number.NaN;
}

export function isNumber(cell: string): boolean {
  return Number.isFinite(numberIn(cell));
}

/** Whether a long whole number was rounded to something like 1.23457E+11. */
function lostDigits(cell: string): boolean {
  const [, decimals = '', letter, exponent] = SCIENTIFIC.exec(cell) ?? [];
  // R writes 100000 as 1e+05, but only where that is both exact and shorter.
  const isFromR = letter === 'e' && cell.length <= Number(exponent);
  return Number(exponent) >= 6 && decimals.length < Number(exponent) && !isFromR;
}

export function refuseRounded(cell: string, label: string): void {
  if (lostDigits(cell)) throw new InputError(`the ${label} ${quoted(cell)} has lost digits; save that column as text`);
}

/** Whether this is something like 1.000, which may be one or a thousand. */
export function isOneOrThousand(cell: string): boolean {
  return /^[1-9]\d{0,2}[.,]000$/.test(cell);
}

/** An id without what saving adds: 1234 may come back as 1234.0, 1,234 or 1.234e+03. */
export function plainId(cell: string): string {
  const id = cell.normalize().replace(/[！-～]/g, (fullWidth) => fullWidth.normalize('NFKC'));
  if (SCIENTIFIC.test(id) && Number.isSafeInteger(numberIn(id))) return String(numberIn(id));
  return GROUPED_DIGITS.test(id) ? id.replace(/\D/g, '') : id.replace(/^(-?\d+)[.,]0+$/, '$1');
}

export function marksMissingValue(cell: string): boolean {
  return MISSING_VALUE.test(cell);
}

/** Whether a cell is empty, or holds what people write for that. */
export function isGap(cell: string): boolean {
  return /^[?-]?$/.test(cell) || marksMissingValue(cell);
}

export function parseId(cell: string, label: string): string {
  const refusal = (cause: string): InputError => new InputError(`the ${label} ${quoted(cell)} ${cause}`);
  if (marksMissingValue(cell)) throw refusal('marks a missing value');
  if (cell.includes('\n')) throw refusal('spans lines; check its quotes');
  if (isOneOrThousand(cell)) throw refusal('may have decimals or thousands; save ids as plain digits');
  refuseRounded(cell, label);
  return plainId(cell);
}
