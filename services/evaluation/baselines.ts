/** What needs no neighbours at all: the simple alternatives that a recommender has to beat. */
import { range } from '../foundation/range.js';
import { type Profile, type RatingScale, ratingOf } from '../recommender/profile.js';

/** The defaults of the same baseline in Surprise, so none is tuned here. */
const [ITEM_SHRINKAGE, USER_SHRINKAGE, PASSES] = [10, 15, 10];

/** The overall mean plus an offset for the item and one for the user, fitted in turn and shrunk toward 0. */
export class Offsets {
  private readonly mean: number;
  private readonly ofItem: Float64Array;
  private readonly ofUser = new Map<number, number>();

  constructor(
    profiles: readonly Profile[],
    itemCount: number,
    private readonly scale: RatingScale,
  ) {
    const raters = countRaters(profiles, itemCount);
    const count = raters.reduce((sum, some) => sum + some, 0);
    const total = profiles.reduce((sum, { mean, items }) => sum + mean * items.length, 0);
    this.mean = count === 0 ? (scale.min + scale.max) / 2 : total / count;
    this.ofItem = new Float64Array(itemCount);
    for (let pass = 0; pass < PASSES; pass++) {
      this.fitItems(profiles, raters);
      this.fitUsers(profiles);
    }
  }

  predict(user: number, items: readonly number[]): number[] {
    const base = this.mean + (this.ofUser.get(user) ?? 0);
    return items.map((item) => Math.min(this.scale.max, Math.max(this.scale.min, base + this.ofItem[item])));
  }

  private fitItems(profiles: readonly Profile[], raters: Uint32Array): void {
    const ofItem = this.ofItem.fill(0);
    for (const { owner, items, ratings } of profiles) {
      const base = this.mean + (this.ofUser.get(owner) ?? 0);
      for (let i = 0; i < items.length; i++) ofItem[items[i]] += ratings[i] - base;
    }
    for (let item = 0; item < ofItem.length; item++) ofItem[item] /= ITEM_SHRINKAGE + raters[item];
  }

  private fitUsers(profiles: readonly Profile[]): void {
    const { mean, ofItem } = this;
    for (const { owner, items, ratings } of profiles) {
      let sum = 0;
      for (let i = 0; i < items.length; i++) sum += ratings[i] - mean - ofItem[items[i]];
      this.ofUser.set(owner, sum / (USER_SHRINKAGE + items.length));
    }
  }
}

/** The items in order of how many users liked them. Ties break by id. */
export class MostLiked {
  private readonly order: readonly number[];

  constructor(profiles: readonly Profile[], itemCount: number, likedFrom: number) {
    const likes = countRaters(profiles, itemCount, likedFrom);
    this.order = range(itemCount)
      .filter((item) => likes[item] > 0)
      .sort((a, b) => likes[b] - likes[a] || a - b);
  }

  listFor(profile: Profile, length: number): number[] {
    const list: number[] = [];
    for (const item of this.order) {
      if (list.length === length) break;
      if (ratingOf(profile, item) === undefined) list.push(item);
    }
    return list;
  }
}

/** By item, how many of the profiles gave it at least `lowest`. */
export function countRaters(profiles: readonly Profile[], itemCount: number, lowest = -Infinity): Uint32Array {
  const counts = new Uint32Array(itemCount);
  for (const { items, ratings } of profiles) {
    for (let i = 0; i < items.length; i++) if (ratings[i] >= lowest) counts[items[i]]++;
  }
  return counts;
}
