import { InputError } from '../../foundation/input-error.js';
import { numberIn, plainId, refuseRounded } from './cells.js';
import { quoted } from './form.js';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DAYS = [
  /^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /^(?<day>\d\d?)[ -](?<month>[a-z]{3})[a-z]*[ -](?<year>\d{4})/i,
  /^(?<month>[a-z]{3})[a-z]* (?<day>\d\d?),? (?<year>\d{4})/i,
];
const CLOCK = /^(?:[T ](\d\d?):(\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/;
const DAY_OR_MONTH_FIRST = /^\d\d?[/-]\d\d?[/-]\d\d/;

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
  if (cell === '') throw new InputError('has no timestamp, which data.split: time needs');
  refuseRounded(cell, label);
  const time = timeIn(cell);
  if (Number.isFinite(time)) return time;
  const cause = DAY_OR_MONTH_FIRST.test(cell) ? 'may have the day or the month first' : 'is no number or date';
  throw new InputError(`the ${label} ${quoted(cell)} ${cause}; write dates as 2024-01-31 18:30`);
}
