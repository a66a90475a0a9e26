import type { Acquaintance, Behaviour } from '../protocols/plugin.js';
import { bySimilarity, type HeldProfile, type Profile, ratingOf } from '../recommender/profile.js';
import type { Circle, Recommender } from '../recommender/recommender.js';
import type { Answer, Question, Recommendation } from './contract.js';

const BACKERS = 3;

/** Mutex the profiles that a peer holds into its neighbours, predictions and recommendations. */
export class Answerer {
  constructor(
    private readonly recommender: Recommender,
    private readonly k: number,
  ) {}

  answer(profile: Profile, behaviour: Behaviour, { items, listLength }: Question): Answer {
    const { recommender } = this;
    const held = distinctOthers(profile.owner, behaviour.held());
    const neighbours = held.filter((entry) => entry.similarity > 0 && !entry.suspected).slice(0, this.k);
    const circle: Circle = { profile, neighbours, held };
    const peers = circle[recommender.predictsFrom];
    const neighbourIds = neighbours.map((entry) => entry.profile.owner);
    const hasEvidence = (item: number): boolean => peers.some((peer) => ratingOf(peer.profile, item) !== undefined);
    return {
      peer: profile.owner,
      neighbours: neighbourIds,
      links: behaviour.links?.() ?? neighbourIds,
      found: behaviour.found?.() ?? [],
      predictions: recommender.predict(circle, items),
      covered: profile.items.length === 0 ? 0 : items.filter(hasEvidence).length,
      profilesHeld: held.length,
      profilesUsed: peers.length,
      list: listLength > 0 ? this.recommend(circle, listLength) : [],
    };
  }

  private recommend(circle: Circle, length: number): Recommendation[] {
    const { recommender } = this;
    const items = recommender.rank(circle, length);
    const ratings = recommender.predict(circle, items);
    const peers = circle[recommender.ranksFrom];
    return items.map((item, place) => ({
      item,
      rating: ratings[place],
      votes: peers.filter((peer) => ratingOf(peer.profile, item) !== undefined).length,
      backers: backersOf(item, peers),
    }));
  }
}

/** Most similar first, whatever order, repeats or entry for itself a protocol gives. */
function distinctOthers(self: number, held: Iterable<Acquaintance>): Acquaintance[] {
  const seen = new Set([self]);
  const others: Acquaintance[] = [];
  for (const entry of held) {
    if (entry?.profile?.items === undefined || !Number.isFinite(entry.similarity)) {
      throw new TypeError('held() must give objects with a profile and a finite similarity');
    }
    if (!seen.has(entry.profile.owner)) others.push(entry);
    seen.add(entry.profile.owner);
  }
  return others.sort(bySimilarity);
}

function backersOf(item: number, peers: readonly HeldProfile[]): Recommendation['backers'] {
  const backers: Recommendation['backers'][number][] = [];
  for (const { profile, similarity } of peers) {
    if (backers.length === BACKERS || similarity <= 0) break;
    const rating = ratingOf(profile, item);
    if (rating !== undefined && rating >= profile.mean) backers.push({ peer: profile.owner, similarity, rating });
  }
  return backers;
}
