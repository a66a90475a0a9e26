/** What the values in a ratings file are: stars, counts, or something to ask the user about. */
import { InputError } from '../../foundation/input-error.js';
import { listed } from '../../foundation/wording.js';
import type { Feedback } from '../inputs.js';
import type { DataSettings } from '../settings.js';
import { isNumber } from '../table/cells.js';
import type { Layout } from '../table/form.js';
import { ignoredColumns } from '../table/header.js';
import type { Column } from './column.js';

export const COUNT_NAMES = [
  ...['plays', 'playcount', 'listens', 'listencount', 'count', 'counts', 'clicks', 'views', 'visits', 'purchases'],
  ...['quantity', 'hours', 'playtime', 'like', 'liked', 'click', 'clicked', 'purchased'],
];
/** The field uses these for stars as well as for counts and likes. */
export const UNCLEAR_NAMES = ['weight', 'label'];
/** Scales of stars end at 100. */
export const WIDEST_SCALE = 100;

const SAMPLE_SIZE = 100_000;
/** With fewer values than this, a wide gap between two may be chance. */
const FEW_VALUES = 100;

/** An even sample of the values with the least and the greatest of all, in rising order. */
export function sortedSample(values: Column): Float64Array {
  const step = Math.ceil(values.length / SAMPLE_SIZE);
  const sample: number[] = [];
  let [min, max] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    const value = values.at(row);
    if (value < min) min = value;
    if (value > max) max = value;
    if (row % step === 0) sample.push(value);
  }
  return Float64Array.from(step > 1 ? [...sample, min, max] : sample).sort();
}

const quantile = (sorted: ArrayLike<number>, share: number): number => sorted[Math.floor((sorted.length - 1) * share)];

/** The values that a wide gap parts from the rest, such as 99 for "not rated". */
function strays(sorted: Float64Array): number[] {
  const values = [...new Set(sorted)];
  if (values.length < 3) return [];
  // A marker is the least or the greatest value, and may be the commonest. So the scale grows from the middle of the others.
  const inner = sorted.subarray(sorted.indexOf(values[1]), sorted.indexOf(values[values.length - 1]));
  let [low, high] = [0.25, 0.75].map((share) => values.indexOf(quantile(inner, share)));
  const usualGap = quantile(Float64Array.from(values.slice(1), (value, at) => value - values[at]).sort(), 0.5);
  const leastReach = Math.max(2 * usualGap, sorted.length < FEW_VALUES ? 20 : 5);
  for (;;) {
    const reach = Math.max(leastReach, values[high] - values[low], -values[low], values[high]);
    if (values[high + 1] - values[high] <= reach) high++;
    else if (values[low] - values[low - 1] <= reach) low--;
    else break;
  }
  const marksWithMinusOne = values[0] === -1 && values[1] > 0 && values.length > 4;
  return [...values.slice(0, Math.max(low, Number(marksWithMinusOne))), ...values.slice(high + 1)];
}

/** Whether the values trail off far above the usual one, as counts do. A few strays above a short scale are no tail. */
function hasLongTail(sorted: Float64Array): boolean {
  const far = strays(sorted);
  const rest = sorted.filter(
    (value) => value > 0 && (far.length > 5 || value < (far.find((stray) => stray > 0) ?? Infinity)),
  );
  return sorted[0] >= 0 && quantile(rest, 1) > 10 * Math.max(1, quantile(rest, 0.5));
}

/** The unread columns that may say how much a user liked an item: with numbers, or a few short words such as yes and no. */
export function possibleRatingColumns(layout: Layout): string[] {
  return ignoredColumns(layout).filter((name) => {
    const values = [...new Set(layout.rows.map(({ cells }) => cells[layout.header.indexOf(name)]))].filter(Boolean);
    const areWords = values.length > 1 && values.length <= 20 && values.every((value) => /^[^:]{1,20}$/.test(value));
    return areWords || values.some(isNumber);
  });
}

/** `name` is the header's plain name for the values, or '' without a header. */
export function decideFeedback(path: string, name: string, sorted: Float64Array, data: DataSettings): Feedback {
  if (data.feedback !== 'auto') return data.feedback;
  const [min, max] = [sorted[0], quantile(sorted, 1)];
  if (min === max) return 'implicit';
  if (data.scale) return 'ratings';
  if (COUNT_NAMES.includes(name)) return 'implicit';
  const isUnclear = UNCLEAR_NAMES.includes(name);
  const mayBeCounts =
    hasLongTail(sorted) || (max > WIDEST_SCALE && (isUnclear || name === '') && strays(sorted).length === 0);
  if (isUnclear && mayBeCounts) return 'implicit';
  if (!isUnclear && !mayBeCounts) return 'ratings';
  throw new InputError(
    `${path}: its values, ${min} to ${max}, may be counts or ratings; set data.feedback to implicit or ratings, or choose another column in data.columns`,
  );
}

export function refuseStrays(path: string, sorted: Float64Array): void {
  const far = strays(sorted);
  if (far.length === 0 || hasLongTail(sorted)) return;
  const isFar = new Set(far);
  const rest = sorted.filter((value) => !isFar.has(value));
  const values = listed(far.map(String));
  throw new InputError(
    `${path}: ${values} ${far.length > 1 ? 'lie' : 'lies'} far off the other ratings, which run from ${rest[0]} to ${quantile(rest, 1)}; set data.unrated: [${values}] if that means no rating, or else data.scale`,
  );
}

/** Whether a value of 0 or less means that nothing happened. Among stars it is a low rating, and still a choice. */
export function zeroIsNothing(name: string, sorted: Float64Array): boolean {
  const max = quantile(sorted, 1);
  return max > 0 && (max <= 1 || COUNT_NAMES.includes(name) || hasLongTail(sorted));
}

/** A hint where the lowest rating stands apart by its sign, as one that means "no rating" often does. */
export function lowestValueHint(sorted: Float64Array): string | undefined {
  const count = sorted.lastIndexOf(sorted[0]) + 1;
  if (sorted[0] > 0 || !(sorted[count] >= 0)) return undefined;
  const share = ((100 * count) / sorted.length).toFixed(0);
  return `${sorted[0]} is taken as the lowest rating (${share}% of rows); if it means no rating, set data.unrated: [${sorted[0]}]`;
}
