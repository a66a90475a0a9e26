import type { Acquaintance, Behaviour } from '../protocols/plugin.js';
import {
  bySimilarity,
  clipped,
  fallbackRating,
  type HeldProfile,
  type Profile,
  ratingOf,
} from '../recommender/profile.js';
import type { Circle, Recommender } from '../recommender/recommender.js';
import { profileBytes } from '../wire/profile-codec.js';
import type { Answer, Question, Recommendation } from './contract.js';
import type { HostedPeer } from './hosted-peer.js';
import { blindPredictions, ownList, ownPredictions } from './own-answers.js';
import type { Setup } from './setup.js';

const BACKERS = 3;

/** Asks a peer for its neighbours, predictions and list. What its protocol does not answer, the recommender does. */
export class Answerer {
  private readonly recommender: Recommender;

  constructor(private readonly setup: Setup) {
    this.recommender = setup.recommender;
  }

  answer(peer: HostedPeer, { items, listLength }: Question): Answer {
    const { profile, behaviour } = peer;
    const { settings, audit } = this.setup;
    const listed = distinctOthers(peer.id, behaviour.held?.() ?? [], settings.population);
    const held = audit?.held(peer, listed) ?? listed;
    const neighbours = held
      .filter((entry) => entry.similarity > 0 && !peer.suspects(entry))
      .slice(0, settings.protocols[0].k);
    const circle: Circle = { profile, neighbours, held };
    const neighbourIds = neighbours.map((entry) => entry.profile.owner);
    const predicts = Boolean(behaviour.predict ?? behaviour.held);
    return {
      peer: peer.id,
      holdsProfiles: behaviour.held !== undefined,
      predicts,
      ownPredictions: behaviour.predict !== undefined,
      ownList: ranksItself(behaviour),
      neighbours: neighbourIds,
      links: behaviour.links?.() ?? neighbourIds,
      found: behaviour.found?.() ?? [],
      ...this.predict(peer, circle, predicts ? items : []),
      profilesHeld: held.length,
      profilesUsed: (behaviour.predict ? held : circle[this.recommender.predictsFrom]).length,
      ...this.storage(peer, held),
      list: listLength > 0 ? this.recommend(peer, circle, listLength) : [],
    };
  }

  /** A profile takes its size on the wire, and counts once however often it is listed. */
  private storage(peer: HostedPeer, held: readonly Acquaintance[]): Pick<Answer, 'storedProfiles' | 'storedBytes'> {
    const { audit, settings } = this.setup;
    const forOthers = new Map<number, Profile>();
    let storedBytes = 0;
    for (const kept of peer.stored()) {
      if (ArrayBuffer.isView(kept)) storedBytes += kept.byteLength;
      else forOthers.set(kept?.owner, audit?.used(peer, kept, 'holds') ?? kept);
    }
    for (const owner of forOthers.keys())
      if (owner === peer.id || owner >= settings.population) forOthers.delete(owner);
    for (const profile of forOthers.values()) storedBytes += profileBytes(profile);
    for (const { profile } of held) if (!forOthers.has(profile.owner)) storedBytes += profileBytes(profile);
    return { storedProfiles: forOthers.size, storedBytes };
  }

  private predict(peer: HostedPeer, circle: Circle, items: readonly number[]): Pick<Answer, 'predictions' | 'covered'> {
    const { profile, scale } = peer;
    if (peer.behaviour.predict) {
      const ratings = this.setup.audit ? blindPredictions(peer, items) : ownPredictions(peer, items);
      const predictions = ratings.map((rating) => clipped(rating ?? fallbackRating(profile, scale), scale));
      return { predictions, covered: ratings.filter((rating) => rating !== undefined).length };
    }
    const peers = profile.items.length === 0 ? [] : circle[this.recommender.predictsFrom];
    const hasEvidence = (item: number): boolean => peers.some((other) => ratingOf(other.profile, item) !== undefined);
    return { predictions: this.recommender.predict(circle, items), covered: items.filter(hasEvidence).length };
  }

  private recommend(peer: HostedPeer, circle: Circle, length: number): Recommendation[] {
    const { recommender } = this;
    const items = ranksItself(peer.behaviour) ? ownList(peer, length) : recommender.rank(circle, length);
    const { predictions } = this.predict(peer, circle, items);
    const peers = circle[recommender.ranksFrom];
    return items.map((item, place) => ({
      item,
      rating: predictions[place],
      votes: peers.filter((other) => ratingOf(other.profile, item) !== undefined).length,
      backers: backersOf(item, peers),
    }));
  }
}

function ranksItself({ rank, predict }: Behaviour): boolean {
  return Boolean(rank ?? predict);
}

/** Most similar first, whatever order, repeats or entries for itself and for past guests a protocol gives. */
function distinctOthers(self: number, held: Iterable<Acquaintance>, population: number): Acquaintance[] {
  const seen = new Set([self]);
  const others: Acquaintance[] = [];
  for (const entry of held) {
    if (entry?.profile?.items === undefined || !Number.isFinite(entry.similarity)) {
      throw new TypeError('held() must give objects with a profile and a finite similarity');
    }
    if (!seen.has(entry.profile.owner) && entry.profile.owner < population) others.push(entry);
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
