import fc from 'fast-check';
import { similarities } from '../../services/recommender/built-ins.js';
import { createProfile } from '../../services/recommender/profile.js';
import { measureOf } from '../../services/recommender/similarity/similarity.js';

export function profileOf(owner, ratingsByItem) {
  const pairs = Object.entries(ratingsByItem);
  return createProfile(
    owner,
    Uint32Array.from(pairs, ([item]) => Number(item)),
    Float64Array.from(pairs, ([, rating]) => rating),
  );
}

const rating = fc.oneof(
  fc.integer({ min: -4, max: 10 }).map((halves) => halves / 2),
  fc.integer({ min: -99, max: 99 }).map((n) => n / 7),
);

/** Ratings of up to `items` items, in half stars or not. */
export const ratingsAmong = (items) =>
  fc.dictionary(fc.nat(items - 1).map(String), rating, { maxKeys: 25, size: 'medium' });

export const measureFor = (settings) => measureOf(similarities[settings.name], settings);
