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

interface Predicted {
  readonly predictions: number[];
  /** Whether the prediction at this place had evidence from another peer. */
  hasEvidence(place: number): boolean;
}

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
    const asked = predicts ? items : [];
    const list = this.rank(peer, circle, listLength);
    // In one call, since a predictor may fit a model at each.
    const wanted = [...asked, ...list.filter((item) => !asked.includes(item))];
    const { predictions, hasEvidence } = this.predict(peer, circle, wanted);
    return {
      peer: peer.id,
      holdsProfiles: behaviour.held !== undefined,
      predicts,
      ownPredictions: behaviour.predict !== undefined,
      ownList: ranksItself(behaviour),
      neighbours: neighbourIds,
      links: behaviour.links?.() ?? neighbourIds,
      found: behaviour.found?.() ?? [],
      predictions: predictions.slice(0, asked.length),
      covered: asked.filter((_, place) => hasEvidence(place)).length,
      profilesHeld: held.length,
      profilesUsed: (behaviour.predict ? held : circle[this.recommender.predictsFrom]).length,
      ...this.storage(peer, held),
      list: list.map((item) => this.recommendation(circle, item, predictions[wanted.indexOf(item)])),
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

  private predict(peer: HostedPeer, circle: Circle, items: readonly number[]): Predicted {
    const { profile, scale } = peer;
    if (peer.behaviour.predict) {
      const ratings = this.setup.audit ? blindPredictions(peer, items) : ownPredictions(peer, items);
      const predictions = ratings.map((rating) => clipped(rating ?? fallbackRating(profile, scale), scale));
      return { predictions, hasEvidence: (place) => ratings[place] !== undefined };
    }
    const peers = profile.items.length === 0 ? [] : circle[this.recommender.predictsFrom];
    return {
      predictions: this.recommender.predict(circle, items),
      hasEvidence: (place) => peers.some((other) => ratingOf(other.profile, items[place]) !== undefined),
    };
  }

  private rank(peer: HostedPeer, circle: Circle, length: number): number[] {
    if (length === 0) return [];
    return ranksItself(peer.behaviour) ? ownList(peer, length) : this.recommender.rank(circle, length);
  }

  private recommendation(circle: Circle, item: number, rating: number): Recommendation {
    const peers = circle[this.recommender.ranksFrom];
    const votes = peers.filter((other) => ratingOf(other.profile, item) !== undefined).length;
    return { item, rating, votes, backers: backersOf(item, peers) };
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
