/** The numbers, ids and times in a table's cells. */
import { InputError } from '../../foundation/input-error.js';
import { quoted } from './form.js';

const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MISSING_VALUE = /^(NA|NaN|<NA>|NULL|N\/A|n\/a|\\N|#N\/A|#(REF|VALUE|NUM|DIV\/0)!|#NAME\?)$/;
const SCIENTIFIC = /^\d(?:[.,](\d+))?(e)\+(\d+)$/i;
const GROUPED_DIGITS = /^[1-9]\d{0,2}([.,\s])\d{3}(\1\d{3})*$/;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DAYS = [
  /^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /^(?<day>\d\d?)[ -](?<month>[a-z]{3})[a-z]*[ -](?<year>\d{4})/i,
  /^(?<month>[a-z]{3})[a-z]* (?<day>\d\d?),? (?<year>\d{4})/i,
];
const CLOCK = /^(?:[T ](\d\d?):(\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/;
const DAY_OR_MONTH_FIRST = /^\d\d?[/-]\d\d?[/-]\d\d/;

/** A decimal number, with a point or a comma; NaN for anything else. */
export function numberIn(cell: string): number {
  if (PLAIN_NUMBER.test(cell)) return Number(cell);
  const plain = cell.normalize('NFKC').trim().replace('−', '-').replace(',', '.');
  return PLAIN_NUMBER.test(plain) ? Number(plain) : Number.NaN;
}

export function isNumber(cell: string): boolean {
  return Number.isFinite(numberIn(cell));
}

/** Refuses a long whole number that was rounded to something like 1.23457E+11. */
function refuseRounded(cell: string, label: string): void {
  const [, decimals = '', letter, exponent] = SCIENTIFIC.exec(cell) ?? [];
  // R writes 100000 as 1e+05, but only where that is both exact and shorter.
  const isFromR = letter === 'e' && cell.length <= Number(exponent);
  const isRounded = Number(exponent) >= 6 && decimals.length < Number(exponent) && !isFromR;
  if (isRounded) throw new InputError(`the ${label} ${quoted(cell)} has lost digits; save that column as text`);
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

export function areDistinct(cells: readonly string[]): boolean {
  return new Set(cells).size === cells.length;
}

/** Unix times passed this in 1973, and ids, counts and rounds stay below it. */
export const LEAST_UNIX_TIME = 1e8;

/** A number as it is, or a date as seconds since 1970, in UTC unless it names a zone. NaN for anything else. */
export function timeIn(cell: string): number {
  const number = numberIn(cell);
  if (Number.isFinite(number)) return number;
  const date = DAYS.map((pattern) => pattern.exec(cell)).find(Boolean);
  const clock = date && CLOCK.exec(cell.slice(date[0].length));
  if (!date?.groups || !clock) return numberIn(plainId(cell));
  const { year, month, day } = date.groups;
  const [, hour = '0', rest = '00', zoneHours = '+00', zoneMinutes = '00'] = clock;
  const monthNumber = MONTHS.indexOf(month.toLowerCase()) + 1 || month;
  const [mm, dd, hh] = [monthNumber, day, hour].map((part) => String(part).padStart(2, '0'));
  return Date.parse(`${year}-${mm}-${dd}T${hh}:${rest}${zoneHours}:${zoneMinutes}`) / 1000;
}

export function parseTime(cell: string, label = 'timestamp'): number {
  if (cell === '')
    throw new InputError('has no timestamp, which data.split: time needs; data.columns can name its column');
  refuseRounded(cell, label);
  const time = timeIn(cell);
  if (Number.isFinite(time)) return time;
  const cause = DAY_OR_MONTH_FIRST.test(cell) ? 'may have the day or the month first' : 'is no number or date';
  throw new InputError(`the ${label} ${quoted(cell)} ${cause}; write dates as 2024-01-31 18:30`);
}
