import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import { scoreOf } from '../gossip/adviser.js';
import type { Matches, Peer } from '../plugin.js';

/** Scores an index for an asker where it lies, so that only names travel. */
export function bestMatches(
  peer: Pick<Peer, 'similarity'>,
  asker: Profile,
  candidates: readonly Profile[],
  { floor, count = candidates.length }: { readonly floor: number; readonly count?: number },
): Matches {
  const best = new BestFirst(count);
  for (const profile of candidates) {
    const score = profile.owner === asker.owner ? 0 : scoreOf(peer.similarity(asker, profile));
    if (score > floor) best.offer(profile.owner, score);
  }
  return { ids: best.ids, scores: best.scores };
}
