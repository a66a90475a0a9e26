import type { Profile } from '../recommender/profile.js';
import type { Evaluation } from './evaluator.js';
import type { Breakdown } from './quality.js';
import { type PeerScore, qualityOf } from './scores.js';

/** The bounds double from here. They are the same in every run, so that runs can be compared. */
const FIRST_BOUND = 5;

export function breakdownOf({ scores, scope }: Evaluation, train: readonly Profile[]): Breakdown {
  const bands = [...grouped(scores, ({ answer }) => bandOf(train[answer.peer].items.length))].sort(([a], [b]) => a - b);
  const roles = [...grouped(scores, ({ role }) => role)].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    byRatings: bands.map(([minRatings, some]) => ({
      minRatings,
      maxRatings: Math.max(FIRST_BOUND, 2 * minRatings) - 1,
      ...qualityOf(some, scope),
    })),
    byRole: roles.map(([role, some]) => ({ role, ...qualityOf(some, scope) })),
  };
}

/** The lower bound of the band that a number of ratings is in. */
function bandOf(ratings: number): number {
  return ratings < FIRST_BOUND ? 0 : FIRST_BOUND * 2 ** Math.floor(Math.log2(ratings / FIRST_BOUND));
}

function grouped<Key>(
  scores: readonly PeerScore[],
  keyOf: (score: PeerScore) => Key | undefined,
): Map<Key, PeerScore[]> {
  const groups = new Map<Key, PeerScore[]>();
  for (const score of scores) {
    const key = keyOf(score);
    if (key === undefined) continue;
    const group = groups.get(key) ?? [];
    group.push(score);
    groups.set(key, group);
  }
  return groups;
}
