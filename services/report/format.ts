import { formatCount } from '../foundation/wording.js';
import type { Estimate } from './estimate.js';

export { counted } from '../foundation/wording.js';

export type Format = (value: number) => string;

export const MISSING = '-';
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export const fourPlaces: Format = (value) => value.toFixed(4).replace('-0.0000', '0.0000');
export const threePlaces: Format = (value) => value.toFixed(3).replace('-0.000', '0.000');
export const percent: Format = (value) => `${(100 * value).toFixed(1)}%`;
export const whole: Format = formatCount;
/** For a mean of counts, whose fraction matters only while it is small. */
export const roughly: Format = (value) => (Math.abs(value) < 100 ? `${Number(value.toFixed(1))}` : whole(value));

/** Of milliseconds. */
export const duration: Format = (value) =>
  Math.abs(value) < 1000 ? `${roughly(value)} ms` : `${(value / 1000).toFixed(2)} s`;

export const byteSize: Format = (value) => {
  const unit = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, Math.abs(value))) / 3));
  return `${(value / 1000 ** unit).toFixed(unit === 0 ? 0 : 1)} ${BYTE_UNITS[unit]}`;
};

/** A mean with its interval. It gives its own n unless that is the count which the reader was told. */
export function estimateText(value: Estimate | null, format: Format, statedCount: number): string {
  if (value === null) return MISSING;
  const margin = value.margin === null ? '' : ` ± ${format(value.margin)}`;
  return `${format(value.mean)}${margin}${value.count === statedCount ? '' : ` (n = ${value.count})`}`;
}

export function distinct<T>(values: readonly T[]): T[] {
  return [...new Set(values)];
}

/** Control characters in a name would steer a terminal, and XML forbids them. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, ' ');
}
