import type { Profile } from '../profile.js';

/** Sums over the items that two peers both rated, of their deviations from the means of their whole profiles. */
export interface PairSums {
  shared: number;
  product: number;
  subjectSquares: number;
  candidateSquares: number;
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

/** Keeps one profile spread out by item, since one profile usually meets many in a row. */
class Spread {
  items: Uint32Array = new Uint32Array(0);
  ratings: Float64Array = new Float64Array(0);
  private rated = new Uint8Array(0);
  private deviations = new Float64Array(0);
  /** Scratch: the places in the other profile of the items that both rated. */
  private sharedPlaces = new Int32Array(0);
  private readonly sums: PairSums = { shared: 0, product: 0, subjectSquares: 0, candidateSquares: 0 };

  holds({ items, ratings }: Profile): boolean {
    return this.ratings === ratings && this.items === items;
  }

  spreadOut({ items, ratings, mean }: Profile): void {
    this.reserve(items);
    const { rated, deviations, items: previous } = this;
    for (let i = 0; i < previous.length; i++) rated[previous[i]] = 0;
    for (let i = 0; i < items.length; i++) {
      rated[items[i]] = 1;
      deviations[items[i]] = ratings[i] - mean;
    }
    this.items = items;
    this.ratings = ratings;
  }

  sumsWith({ items, ratings, mean }: Profile, isCandidate: boolean): PairSums {
    this.reserve(items);
    const { deviations, sharedPlaces, sums } = this;
    const shared = listShared(items, this.rated, sharedPlaces);
    let product = 0;
    let spreadSquares = 0;
    let otherSquares = 0;
    for (let i = 0; i < shared; i++) {
      const place = sharedPlaces[i];
      const a = deviations[items[place]];
      const b = ratings[place] - mean;
      product += a * b;
      spreadSquares += a * a;
      otherSquares += b * b;
    }
    sums.shared = shared;
    sums.product = product;
    sums.subjectSquares = isCandidate ? spreadSquares : otherSquares;
    sums.candidateSquares = isCandidate ? otherSquares : spreadSquares;
    return sums;
  }

  private reserve(items: Uint32Array): void {
    if (items.length === 0 || items[items.length - 1] < this.rated.length) return;
    const { rated, deviations } = this;
    const size = 2 * (items[items.length - 1] + 1);
    this.rated = new Uint8Array(size);
    this.rated.set(rated);
    this.deviations = new Float64Array(size);
    this.deviations.set(deviations);
    this.sharedPlaces = new Int32Array(size);
  }
}

const spread = new Spread();

/** The same to the last bit whichever of the two is spread out. The next call overwrites the result. */
export function sumsOf(subject: Profile, candidate: Profile): PairSums {
  if (spread.holds(candidate)) return spread.sumsWith(subject, false);
  if (!spread.holds(subject)) spread.spreadOut(subject);
  return spread.sumsWith(candidate, true);
}
