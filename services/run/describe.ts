import type { Dataset } from '../data/inputs.js';
import { type Pace, relevantRatingOf } from '../evaluation/evaluator.js';
import type { Profile } from '../recommender/profile.js';
import type { Measure } from '../recommender/similarity/similarity.js';
import type { Experiment } from '../scenario/schema.js';
import type { OverlayLink, Result } from './result.js';

export const MAX_PICTURED_PEERS = 1500;
const MAX_PICTURED_LINKS = 20_000;

export function describeData(dataset: Dataset, experiment: Experiment): Result['data'] {
  const { name, synthetic, train, test, itemIds, duplicates, digest, feedback, scale } = dataset;
  const [trainingRatings, testRatings] = [train, test].map((part) =>
    part.reduce((sum, { items }) => sum + items.length, 0),
  );
  const [users, items, ratings] = [train.length, itemIds.length, trainingRatings + testRatings];
  const sparsity = 1 - ratings / (users * items);
  const counts = { users, items, ratings, trainingRatings, testRatings, duplicates, sparsity };
  const relevantRating = relevantRatingOf(experiment, dataset);
  return { name, synthetic, ...counts, digest, feedback, scale, relevantRating };
}

export function describeDegrees(links: readonly (readonly number[])[]): { edges: number; degrees: [number, number][] } {
  const peersByDegree = new Map<number, number>();
  for (const { length } of links) peersByDegree.set(length, (peersByDegree.get(length) ?? 0) + 1);
  const edges = links.reduce((sum, { length }) => sum + length, 0) / 2;
  return { edges, degrees: [...peersByDegree].sort(([a], [b]) => a - b) };
}

/** The overlay for the report's picture. One with too many links keeps only each peer's first few. */
export async function pictureOverlay(
  links: readonly (readonly number[])[],
  profiles: readonly Profile[],
  measure: Measure,
  pace: Pace,
): Promise<OverlayLink[] | null> {
  if (profiles.length > MAX_PICTURED_PEERS) return null;
  const perPeer = links.flat().length > MAX_PICTURED_LINKS ? Math.floor(MAX_PICTURED_LINKS / links.length) : Infinity;
  const byUser = await pace(profiles, (from) =>
    links[from.owner]
      .filter((to) => to in profiles)
      .slice(0, perPeer)
      .map((to): OverlayLink => [from.owner, to, Math.round(1000 * measure.between(from, profiles[to])) / 1000]),
  );
  return byUser.flat();
}
