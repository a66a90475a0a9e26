import { itemCountOf, type Profile } from '../recommender/profile.js';
import type { PairSums } from '../recommender/similarity/pair-sums.js';
import type { Measure } from '../recommender/similarity/similarity.js';

const [SHARED, PRODUCT, OWN_NORM, OTHER_NORM, STRIDE] = [0, 1, 2, 3, 4];

/** One peer's similarity to everyone, through the raters of each of its items. It equals `Measure.between`. */
export class SimilarityIndex {
  private readonly starts: Uint32Array;
  private readonly raters: Uint32Array;
  private readonly deviations: Float64Array;
  private readonly sums: Float64Array;
  private readonly row: Float64Array;

  constructor(
    private readonly profiles: readonly Profile[],
    private readonly measure: Measure,
  ) {
    const itemCount = itemCountOf(profiles);
    const starts = new Uint32Array(itemCount + 1);
    for (const { items } of profiles) for (let i = 0; i < items.length; i++) starts[items[i] + 1]++;
    for (let item = 0; item < itemCount; item++) starts[item + 1] += starts[item];
    this.starts = starts;
    this.raters = new Uint32Array(starts[itemCount]);
    this.deviations = new Float64Array(starts[itemCount]);
    const next = starts.slice();
    for (const { owner, items, ratings, mean } of profiles) {
      for (let i = 0; i < items.length; i++) {
        const place = next[items[i]]++;
        this.raters[place] = owner;
        this.deviations[place] = ratings[i] - mean;
      }
    }
    this.sums = new Float64Array(STRIDE * profiles.length);
    this.row = new Float64Array(profiles.length);
  }

  /** By peer id, the peer's own place included. The next call overwrites it. */
  rowOf(peer: number): Float64Array {
    const { sums, row, profiles } = this;
    const { between, fromSums } = this.measure;
    const subject = profiles[peer];
    if (fromSums === undefined) {
      for (let other = 0; other < row.length; other++) row[other] = between(subject, profiles[other]);
      return row;
    }
    this.accumulate(subject);
    const pair: PairSums = { shared: 0, product: 0, subjectSquares: 0, candidateSquares: 0 };
    for (let other = 0, cell = 0; other < row.length; other++, cell += STRIDE) {
      pair.shared = sums[cell + SHARED];
      pair.product = sums[cell + PRODUCT];
      pair.subjectSquares = sums[cell + OWN_NORM];
      pair.candidateSquares = sums[cell + OTHER_NORM];
      row[other] = fromSums(pair, subject, profiles[other]);
    }
    return row;
  }

  private accumulate({ items, ratings, mean }: Profile): void {
    const { starts, raters, deviations, sums } = this;
    sums.fill(0);
    for (let i = 0; i < items.length; i++) {
      const own = ratings[i] - mean;
      for (let place = starts[items[i]], end = starts[items[i] + 1]; place < end; place++) {
        const cell = STRIDE * raters[place];
        const other = deviations[place];
        sums[cell + SHARED]++;
        sums[cell + PRODUCT] += own * other;
        sums[cell + OWN_NORM] += own * own;
        sums[cell + OTHER_NORM] += other * other;
      }
    }
  }
}
