import type { SettingsOf } from '../../foundation/setting.js';
import type { HeldProfile, Profile, RatingScale } from '../profile.js';
import { clipped, fallbackRating } from '../profile.js';

/** All that a peer may predict from. */
export interface Knowledge {
  /** The peer's own ratings; never empty. */
  readonly profile: Profile;
  /** The profiles that the predictor `uses`, most similar first. */
  readonly peers: readonly HeldProfile[];
  readonly scale: RatingScale;
}

export interface Predictor<Settings = object> {
  readonly kind: 'predictor';
  /** What `predictor.name` calls it. */
  readonly name: string;
  /** `neighbours`: the k most similar peers with a positive similarity. `held`: every profile that the peer holds. */
  readonly uses: 'neighbours' | 'held';
  readonly settings?: SettingsOf<Settings>;
  /** One finite rating for each item, in order. Kindred clips them to the scale. */
  predict(knowledge: Knowledge, items: readonly number[], settings: Settings): ArrayLike<number>;
}

/** Runs a predictor, checks its output and clips it to the scale. */
export function predictRatings(
  predictor: Predictor,
  settings: object,
  knowledge: Knowledge,
  items: readonly number[],
): number[] {
  const { profile, scale } = knowledge;
  if (items.length === 0 || profile.items.length === 0) return items.map(() => fallbackRating(profile, scale));
  const ratings = predictor.predict(knowledge, items, settings);
  if (ratings?.length !== items.length) {
    throw new TypeError(`predictor "${predictor.name}" must return one rating for each of the ${items.length} items`);
  }
  return items.map((_, place) => {
    const rating = ratings[place];
    if (!Number.isFinite(rating)) throw new TypeError(`predictor "${predictor.name}" returned ${rating} as a rating`);
    return clipped(rating, scale);
  });
}
