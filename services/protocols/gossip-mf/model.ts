import { range } from '../../foundation/range.js';
import type { PeerRandom, Profile, RatingScale } from '../plugin.js';

export interface ModelSettings {
  readonly rank: number;
  readonly learningRate: number;
  readonly regularization: number;
  readonly passes: number;
}

export interface ItemRows {
  readonly type: 'ItemRows';
  readonly items: readonly number[];
  readonly ages: readonly number[];
  readonly weights: Float32Array;
}

/** What follows the factors in a row. An age of 0 means that the peer does not have the row. */
const [BIAS, AGE, ARRIVALS, EXTRAS] = [0, 1, 2, 3];
/** The published settings suit this scale, so ratings on any other are mapped to it. */
const STARS = { min: 1, span: 4 };
const DIVERGED = 'gossip-mf diverged, as its steps are too large: lower protocol.learningRate';

type Descent = (
  rows: Float32Array,
  user: Float64Array,
  items: Uint32Array,
  ratings: Float64Array,
  settings: ModelSettings,
  stretch: number,
  shift: number,
) => void;

const descents = new Map<number, Descent>();

/** Training is most of a run's time. Compiled for one rank, it keeps the user's factors in registers. */
function descentOf(rank: number): Descent {
  const known = descents.get(rank);
  if (known !== undefined) return known;
  const each = (line: (f: number) => string, separator = '\n'): string => range(rank).map(line).join(separator);
  const source = `
    const { learningRate, passes } = settings, kept = 1 - learningRate * settings.regularization;
    let bias = user[${rank}];
    ${each((f) => `let x${f} = user[${f}];`)}
    for (let pass = 0; pass < passes; pass++) {
      for (let i = 0; i < items.length; i++) {
        const row = items[i] * ${rank + EXTRAS} | 0, itemBias = rows[row + ${rank + BIAS}];
        ${each((f) => `const y${f} = rows[row + ${f}];`)}
        const step = learningRate * (stretch * ratings[i] + shift - itemBias - bias - (${each((f) => `x${f} * y${f}`, ' + ')}));
        ${each((f) => `rows[row + ${f}] = kept * y${f} + step * x${f}; x${f} = kept * x${f} + step * y${f};`)}
        rows[row + ${rank + BIAS}] = itemBias + step;
        bias += step;
      }
    }
    ${each((f) => `user[${f}] = x${f};`)}
    user[${rank}] = bias;`;
  const descent = new Function('rows', 'user', 'items', 'ratings', 'settings', 'stretch', 'shift', source) as Descent;
  descents.set(rank, descent);
  return descent;
}

export function modelBytes(itemCount: number, rank: number): number {
  return itemCount * ((rank + EXTRAS) * Float32Array.BYTES_PER_ELEMENT + 1);
}

/**
 * One peer's matrix factorisation: its own user vector, which never leaves it, and its copy of the item rows. Gossip
 * soon brings every peer every row, so they lie in one table by item.
 */
export class Model {
  readonly rows: Float32Array;
  /** By item. The ages tell the same, but this stays in the processor's cache. */
  private readonly present: Uint8Array;
  /** Its factors, and then its bias. */
  private readonly user: Float64Array;
  private readonly rank: number;
  private readonly stride: number;

  constructor(
    itemCount: number,
    private readonly scale: RatingScale,
    private readonly settings: ModelSettings,
    private readonly random: PeerRandom,
  ) {
    this.rank = settings.rank;
    this.stride = settings.rank + EXTRAS;
    this.rows = new Float32Array(itemCount * this.stride);
    this.present = new Uint8Array(itemCount);
    this.user = new Float64Array(this.rank + 1);
    this.initialise(this.user, 0);
  }

  has(item: number): boolean {
    return this.present[item] === 1;
  }

  /** How many messages have brought this item's row. */
  arrivalsOf(item: number): number {
    return this.rows[item * this.stride + this.rank + ARRIVALS];
  }

  /** Not clipped. */
  predict(item: number): number {
    const { rows, user, rank } = this;
    const row = item * this.stride;
    const { min, max } = this.scale;
    let stars = user[rank] + rows[row + rank + BIAS];
    for (let f = 0; f < rank; f++) stars += user[f] * rows[row + f];
    return min + ((stars - STARS.min) * (max - min)) / STARS.span;
  }

  /** Stochastic gradient descent on the peer's own ratings. */
  train({ items, ratings }: Profile): void {
    const { rows, user, rank, stride } = this;
    const { min, max } = this.scale;
    const stretch = max > min ? STARS.span / (max - min) : 0;
    for (let i = 0; i < items.length; i++) {
      if (!this.has(items[i])) this.initialise(rows, items[i] * stride);
      this.present[items[i]] = 1;
      rows[items[i] * stride + rank + AGE]++;
    }
    descentOf(rank)(rows, user, items, ratings, this.settings, stretch, STARS.min - stretch * min);
    if (!Number.isFinite(user[rank])) throw new Error(DIVERGED);
  }

  /** Averages each row with the one received, by their ages. One that is new is thereby copied. */
  merge({ items, ages, weights }: ItemRows): void {
    const { rows, rank, stride } = this;
    // A short loop of its own, so that the processor waits for many rows from memory at once.
    for (let i = 0; i < items.length; i++) {
      rows[items[i] * stride + rank + ARRIVALS]++;
      this.present[items[i]] = 1;
    }
    for (let i = 0, from = 0; i < items.length; i++) {
      const row = items[i] * stride;
      const age = rows[row + rank + AGE];
      const pull = ages[i] / (age + ages[i]);
      for (let f = 0; f <= rank; f++) rows[row + f] += (weights[from++] - rows[row + f]) * pull;
      rows[row + rank + AGE] = Math.max(age, ages[i]);
    }
  }

  /** A copy of these rows, which it must have. */
  extract(items: readonly number[]): ItemRows {
    const { rows, rank, stride } = this;
    const ages = items.slice();
    const weights = new Float32Array(items.length * (rank + 1));
    for (let i = 0; i < items.length; i++) ages[i] = rows[items[i] * stride + rank + AGE] | 0;
    for (let i = 0, to = 0; i < items.length; i++) {
      const row = items[i] * stride;
      for (let f = 0; f <= rank; f++) weights[to++] = rows[row + f];
    }
    return { type: 'ItemRows', items, ages, weights };
  }

  private initialise(weights: Float32Array | Float64Array, start: number): void {
    for (let f = 0; f < this.rank; f++) weights[start + f] = this.random.next() * Math.sqrt(STARS.span / this.rank);
    weights[start + this.rank + BIAS] = STARS.min / 2;
  }
}
