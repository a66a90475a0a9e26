import type { Ranker, RankingKnowledge } from './ranker.js';

/** An item with this many votes keeps half of its predicted lead over the user's mean. */
const HALF_TRUST_VOTES = 10;

/** The paper's order: by predicted rating, here weighed by the votes behind it. */
export const predicted: Ranker = {
  kind: 'ranker',
  name: 'predicted',
  score({ profile, scale, votes, predict }: RankingKnowledge, candidates: readonly number[]): number[] {
    return predict(candidates).map((rating, place) => {
      const count = votes(candidates[place]);
      // However high its rating, a lone vote ranks below every item that has two.
      const penalty = count < 2 ? 2 * (scale.max - scale.min) + 1 : 0;
      return ((rating - profile.mean) * count) / (count + HALF_TRUST_VOTES) - penalty;
    });
  },
};
