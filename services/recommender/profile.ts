/** One user's ratings. Never change one: peers in a process share the same object. */
export interface Profile {
  /** The id of the peer that gave these ratings. */
  readonly owner: number;
  /** Item ids, ascending. */
  readonly items: Uint32Array;
  readonly ratings: Float64Array;
  /** The mean rating, or 0 when there is none. */
  readonly mean: number;
  /** The sum of the squared deviations from the mean. */
  readonly squaredNorm: number;
}

export interface RatingScale {
  readonly min: number;
  readonly max: number;
}

/** Another peer's profile, with its similarity to the holder. */
export interface HeldProfile {
  readonly profile: Profile;
  readonly similarity: number;
}

export function createProfile(owner: number, items: Uint32Array, ratings: Float64Array): Profile {
  let sum = 0;
  for (let i = 0; i < ratings.length; i++) sum += ratings[i];
  const mean = ratings.length === 0 ? 0 : sum / ratings.length;
  let squaredNorm = 0;
  for (let i = 0; i < ratings.length; i++) squaredNorm += (ratings[i] - mean) * (ratings[i] - mean);
  return { owner, items, ratings, mean, squaredNorm };
}

export function emptyProfile(owner: number): Profile {
  return createProfile(owner, new Uint32Array(0), new Float64Array(0));
}

export function ratingOf({ items, ratings }: Profile, item: number): number | undefined {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (items[middle] < item) low = middle + 1;
    else high = middle;
  }
  return low < items.length && items[low] === item ? ratings[low] : undefined;
}

/** The prediction without evidence: the user's mean, or the middle of the scale for one who has rated nothing. */
export function fallbackRating(profile: Profile, scale: RatingScale): number {
  return profile.items.length === 0 ? (scale.min + scale.max) / 2 : profile.mean;
}

export function clipped(rating: number, { min, max }: RatingScale): number {
  return Math.min(max, Math.max(min, rating));
}

/** Sorts the most similar first; ties break by peer id. */
export function bySimilarity(a: HeldProfile, b: HeldProfile): number {
  return b.similarity - a.similarity || a.profile.owner - b.profile.owner;
}

/** One more than the highest item id of the profiles, which is the length of a table by item. */
export function itemCountOf(profiles: readonly Profile[]): number {
  return profiles.reduce((count, { items }) => Math.max(count, (items.at(-1) ?? -1) + 1), 0);
}
