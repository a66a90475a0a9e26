import type { Acquaintance, Behaviour } from '../protocols/plugin.js';
import { BestFirst } from '../recommender/best-first.js';
import type { Knowledge, Predictor } from '../recommender/predictors/predictor.js';
import { predictRatings } from '../recommender/predictors/predictor.js';
import { bySimilarity, fallbackRating, type Profile, ratingOf } from '../recommender/profile.js';
import { Votes } from '../recommender/rankers/votes.js';
import type { Answer, HostSettings, Question, Recommendation } from './contract.js';

/** An item with this many votes keeps half of its predicted lead over the user's mean when it is ranked. */
const HALF_TRUST_VOTES = 10;
const BACKERS = 3;

/** Mutex the profiles that a peer holds into its neighbours, predictions and recommendations. */
export class Answerer {
  private readonly votes = new Votes();

  constructor(
    private readonly predictor: Predictor,
    private readonly settings: HostSettings,
  ) {}

  answer(profile: Profile, behaviour: Behaviour, { items, listLength }: Question): Answer {
    const held = distinctOthers(profile.owner, behaviour.held());
    const neighbours = held
      .filter((entry) => entry.similarity > 0 && !entry.suspected)
      .slice(0, this.settings.protocol.k);
    const peers = this.predictor.uses === 'held' ? held : neighbours;
    const knowledge: Knowledge = { profile, peers, scale: this.settings.scale };
    const neighbourIds = neighbours.map((entry) => entry.profile.owner);
    const hasEvidence = (item: number): boolean => peers.some((peer) => ratingOf(peer.profile, item) !== undefined);
    return {
      peer: profile.owner,
      neighbours: neighbourIds,
      links: behaviour.links?.() ?? neighbourIds,
      found: behaviour.found?.() ?? [],
      predictions: this.predict(knowledge, items),
      covered: profile.items.length === 0 ? 0 : items.filter(hasEvidence).length,
      profilesHeld: held.length,
      profilesUsed: peers.length,
      list: listLength > 0 ? this.recommend(knowledge, listLength) : [],
    };
  }

  private predict(knowledge: Knowledge, items: readonly number[]): number[] {
    return predictRatings(this.predictor, this.settings.predictor, knowledge, items);
  }

  private recommend(knowledge: Knowledge, length: number): Recommendation[] {
    const { profile, scale } = knowledge;
    this.votes.count(knowledge.peers);
    const rated = new Set(profile.items);
    const candidates = this.votes.items.filter((item) => !rated.has(item));
    const ratings = this.predict(knowledge, candidates);
    const mean = fallbackRating(profile, scale);
    const best = new BestFirst(length);
    candidates.forEach((item, place) => {
      const votes = this.votes.for(item);
      // However high its rating, a lone vote ranks below every item that has two.
      const penalty = votes < 2 ? 2 * (scale.max - scale.min) + 1 : 0;
      best.offer(item, ((ratings[place] - mean) * votes) / (votes + HALF_TRUST_VOTES) - penalty);
    });
    return best.ids.map((item) => ({
      item,
      rating: ratings[candidates.indexOf(item)],
      votes: this.votes.for(item),
      backers: backersOf(item, knowledge),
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

function backersOf(item: number, { peers }: Knowledge): Recommendation['backers'] {
  const backers: Recommendation['backers'][number][] = [];
  for (const { profile, similarity } of peers) {
    if (backers.length === BACKERS || similarity <= 0) break;
    const rating = ratingOf(profile, item);
    if (rating !== undefined && rating >= profile.mean) backers.push({ peer: profile.owner, similarity, rating });
  }
  return backers;
}
