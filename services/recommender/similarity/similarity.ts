import type { Profile } from '../profile.js';

export interface SimilaritySettings {
  readonly name: 'pearson' | 'cosine';
  readonly overlapCap: number;
}

/** Below this share of mean², a sum of squares is only the rounding error of the mean. */
const ROUNDING_NOISE = 1e-24;

export function squaredNorm({ ratings, mean }: Profile): number {
  let sum = 0;
  for (let i = 0; i < ratings.length; i++) sum += (ratings[i] - mean) * (ratings[i] - mean);
  return sum;
}

/**
 * Writes the places of the items that are `rated`, and returns how many there are. It is the simulator's hottest
 * loop, so it takes four items a turn and has no branch to mispredict.
 */
function listShared(items: Uint32Array, rated: Uint8Array, places: Int32Array): number {
  let shared = 0;
  let i = 0;
  for (const end = items.length - 3; i < end; i += 4) {
    const first = rated[items[i]];
    const second = rated[items[i + 1]];
    const third = rated[items[i + 2]];
    const fourth = rated[items[i + 3]];
    places[shared] = i;
    places[shared + first] = i + 1;
    shared += first + second;
    places[shared] = i + 2;
    places[shared + third] = i + 3;
    shared += third + fourth;
  }
  for (; i < items.length; i++) if (rated[items[i]] === 1) places[shared++] = i;
  return shared;
}

/**
 * Similarity of two profiles centred on their means, weighted by their overlap. Pearson normalises by the shared
 * items alone and cosine by each whole profile. It is symmetric to the last bit, so ties break alike everywhere.
 */
export class Similarity {
  readonly normalisesByWholeProfile: boolean;
  private readonly overlapCap: number;
  // One profile spread out by item, since one profile usually meets many in a row.
  private rated = new Uint8Array(0);
  private deviations = new Float64Array(0);
  /** Scratch: the places in the other profile of the items that both rated. */
  private sharedPlaces = new Int32Array(0);
  private spread: Profile | undefined;
  private spreadNorm = 0;

  constructor({ name, overlapCap }: SimilaritySettings) {
    this.normalisesByWholeProfile = name === 'cosine';
    this.overlapCap = overlapCap;
  }

  between(a: Profile, b: Profile): number {
    if (this.spread === b) return this.toSpread(b, a);
    if (this.spread !== a) this.spreadOut(a);
    return this.toSpread(a, b);
  }

  /** The similarity, given the sums over the shared items (or the whole norms, for cosine). */
  fromSums(shared: number, product: number, normA: number, normB: number, meanA: number, meanB: number): number {
    if (shared < 2 || normA <= ROUNDING_NOISE * meanA * meanA || normB <= ROUNDING_NOISE * meanB * meanB) return 0;
    return ((product / Math.sqrt(normA * normB)) * Math.min(shared, this.overlapCap)) / this.overlapCap;
  }

  private toSpread(spread: Profile, other: Profile): number {
    const { items, ratings, mean } = other;
    const count = items.length;
    if (count === 0) return 0;
    this.reserve(items[count - 1]);
    const { deviations, sharedPlaces } = this;
    const shared = listShared(items, this.rated, sharedPlaces);
    let product = 0;
    let spreadNorm = 0;
    let otherNorm = 0;
    for (let i = 0; i < shared; i++) {
      const place = sharedPlaces[i];
      const a = deviations[items[place]];
      const b = ratings[place] - mean;
      product += a * b;
      spreadNorm += a * a;
      otherNorm += b * b;
    }
    return this.normalisesByWholeProfile
      ? this.fromSums(shared, product, this.spreadNorm, squaredNorm(other), spread.mean, mean)
      : this.fromSums(shared, product, spreadNorm, otherNorm, spread.mean, mean);
  }

  private spreadOut(profile: Profile): void {
    const { items, ratings, mean } = profile;
    if (items.length > 0) this.reserve(items[items.length - 1]);
    const { rated, deviations } = this;
    const previous = this.spread?.items;
    if (previous !== undefined) for (let i = 0; i < previous.length; i++) rated[previous[i]] = 0;
    for (let i = 0; i < items.length; i++) {
      rated[items[i]] = 1;
      deviations[items[i]] = ratings[i] - mean;
    }
    this.spread = profile;
    if (this.normalisesByWholeProfile) this.spreadNorm = squaredNorm(profile);
  }

  private reserve(item: number): void {
    if (item < this.rated.length) return;
    const { rated, deviations } = this;
    const size = 2 * (item + 1);
    this.rated = new Uint8Array(size);
    this.rated.set(rated);
    this.deviations = new Float64Array(size);
    this.deviations.set(deviations);
    this.sharedPlaces = new Int32Array(size);
  }
}
