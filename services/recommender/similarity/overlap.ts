import type { Profile } from '../profile.js';
import { type CorrelationSettings, pearson } from './correlation.js';
import { summed } from './similarity.js';

function cosineOfSets(shared: number, a: Profile, b: Profile): number {
  return shared === 0 ? 0 : shared / Math.sqrt(a.items.length * b.items.length);
}

/** What two peers chose, however they rated it. */
export const overlap = summed({
  kind: 'similarity',
  name: 'overlap',
  fromSums: ({ shared }, a, b) => cosineOfSets(shared, a, b),
});

/** Overlap, which finds peers to rank from, scaled by agreement, which finds peers to predict from. */
export const blend = summed<CorrelationSettings>({
  kind: 'similarity',
  name: 'blend',
  settings: pearson.settings,
  fromSums: (sums, a, b, settings) =>
    (cosineOfSets(sums.shared, a, b) * (1 + pearson.fromSums(sums, a, b, settings))) / 2,
});
