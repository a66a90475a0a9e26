/** Checks and completes what a protocol predicts and ranks from its own state. */
import { range } from '../foundation/range.js';
import { BestFirst } from '../recommender/best-first.js';
import type { HostedPeer } from './hosted-peer.js';

/** Not clipped, and undefined where the peer has no evidence. */
export function ownPredictions({ behaviour }: HostedPeer, items: readonly number[]): (number | undefined)[] {
  const ratings = items.length === 0 ? [] : behaviour.predict?.(items);
  if (ratings?.length !== items.length) {
    throw new TypeError(`predict() must return one rating for each of the ${items.length} items`);
  }
  return items.map((_, place) => {
    const rating = ratings[place];
    if (rating === undefined || Number.isFinite(rating)) return rating;
    throw new TypeError(`predict() returned ${rating} as a rating; return undefined where there is no evidence`);
  });
}

/** Asks for every item, so that a plug-in's state cannot take in which ones are wanted: they are its test items. */
export function blindPredictions(peer: HostedPeer, items: readonly number[]): (number | undefined)[] {
  const all = items.length === 0 ? [] : ownPredictions(peer, range(peer.itemCount));
  return items.map((item) => all[item]);
}

export function ownList(peer: HostedPeer, length: number): number[] {
  const { behaviour, profile, itemCount } = peer;
  const rated = new Set(profile.items);
  if (behaviour.rank === undefined) {
    const unrated = range(itemCount).filter((item) => !rated.has(item));
    const best = new BestFirst(length);
    for (const [place, rating] of ownPredictions(peer, unrated).entries()) {
      if (rating !== undefined) best.offer(unrated[place], rating);
    }
    return best.ids;
  }
  const list = new Set<number>();
  for (const item of behaviour.rank(length)) {
    if (!(item >>> 0 === item && item < itemCount)) throw new TypeError(`rank() returned ${item}, which is no item`);
    if (!rated.has(item) && list.add(item).size === length) break;
  }
  return [...list];
}
