import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import { byOwner, type FetchMessage, PROFILE_REQUEST } from '../parts/fetch.js';
import { ProfileStore, type Stored } from '../parts/profile-store.js';
import { Rota } from '../parts/rota.js';
import type { Acquaintance, Behaviour, CommonSettings, Peer } from '../plugin.js';

export type SwapMessage =
  | FetchMessage
  | { readonly type: 'Gossip'; readonly sender: Profile; readonly entries: readonly Profile[] }
  | { readonly type: 'GossipReply'; readonly entries: readonly Profile[] };

export interface SwapSettings {
  readonly gossipLength: number;
  readonly spareEntries: number;
  readonly randomProfiles: number;
  readonly randomView: number;
}

/** Under churn, only a peer heard from this recently is passed on; else the dead would circulate for ever. */
const FRESH_ROUNDS = 8;

/** Vicinity as published: both sides send the profiles closest to the other, whether or not it holds them. */
export class SwappingPeer implements Behaviour<SwapMessage> {
  private readonly view: ProfileStore;
  private readonly partners: Rota;
  /** The latest profiles from the random layer, oldest first. */
  private randomView: Stored[] = [];
  /** What it gossips from in this round. */
  private candidates: Profile[] = [];
  private sampled: Profile[] = [];
  private senders: Profile[] = [];
  private gossiped: Profile[] = [];

  constructor(
    private readonly peer: Peer<SwapMessage>,
    private readonly settings: SwapSettings & CommonSettings,
  ) {
    this.view = new ProfileStore(peer, settings.k, settings.k + settings.spareEntries);
    peer.liveness.watch(this.view);
    this.partners = new Rota(2 * (settings.k + settings.spareEntries));
  }

  act(): void {
    const { peer, view, settings } = this;
    const wanted = view.entries.length === 0 ? settings.randomView : settings.randomProfiles;
    for (const id of peer.randomPeers(wanted)) {
      const known = view.get(id) !== undefined || this.randomView.some(({ profile }) => profile.owner === id);
      if (!known) peer.send(id, PROFILE_REQUEST);
    }
    const oldest = this.partners.next(view.owners.filter((_, place) => !view.entries[place].suspected));
    const partner = oldest === undefined ? undefined : view.get(oldest)?.profile;
    if (partner === undefined) return;
    peer.send(partner.owner, { type: 'Gossip', sender: peer.profile, entries: this.closestTo(partner, []) });
  }

  receive(from: number, message: SwapMessage): void {
    const { peer } = this;
    switch (message.type) {
      case 'Gossip':
        peer.countVisit();
        peer.send(from, { type: 'GossipReply', entries: this.closestTo(message.sender, message.entries) });
        this.senders.push(message.sender);
        this.gossiped.push(...message.entries);
        break;
      case 'GossipReply':
        peer.countAnswer();
        this.view.heard(from);
        this.gossiped.push(...message.entries);
        break;
      case 'ProfileRequest':
        peer.countVisit();
        peer.send(from, { type: 'ProfileReply', profile: peer.profile });
        break;
      case 'ProfileReply':
        this.sampled.push(message.profile);
    }
  }

  endRound(): void {
    const { peer, view } = this;
    const sampled = this.sampled.sort(byOwner).map((profile) => ({
      profile,
      similarity: peer.similarity(peer.profile, profile),
      heardRound: peer.round,
      pingedRound: 0,
      suspected: false,
    }));
    this.randomView = this.randomView.concat(sampled).slice(-this.settings.randomView);
    for (const profile of this.senders.concat(this.sampled).sort(byOwner)) view.add(profile);
    for (const profile of this.gossiped.sort(byOwner)) view.addCopy(profile);
    this.sampled = [];
    this.senders = [];
    this.gossiped = [];
    this.chooseCandidates();
  }

  /** Guests come between rounds, so all that has arrived is theirs. */
  forget(): void {
    this.senders = [];
    this.gossiped = [];
  }

  profileChanged(): void {
    const { peer } = this;
    this.view.rescore();
    for (const entry of this.randomView) entry.similarity = peer.similarity(peer.profile, entry.profile);
  }

  /** The failure detector does not watch the random view, so those profiles are held but are no neighbours. */
  held(): readonly Acquaintance[] {
    const unwatched = this.onlyInRandomView().map((entry) => ({ ...entry, suspected: true }));
    return [...this.view.entries, ...unwatched];
  }

  private onlyInRandomView(): Stored[] {
    return this.randomView.filter(({ profile }) => !this.view.owners.includes(profile.owner));
  }

  private chooseCandidates(): void {
    const earliestRound = this.peer.liveness.alerted ? Math.max(1, this.peer.round - FRESH_ROUNDS) : 0;
    this.candidates = [...this.view.entries, ...this.onlyInRandomView()]
      .filter(({ suspected, heardRound }) => !suspected && heardRound >= earliestRound)
      .map(({ profile }) => profile);
  }

  /** The best entries of both views for the receiver, leaving out those that it has just sent. */
  private closestTo(receiver: Profile, received: readonly Profile[]): Profile[] {
    const skipped = new Set([receiver.owner, ...received.map(({ owner }) => owner)]);
    const { candidates } = this;
    const closest = new BestFirst(this.settings.gossipLength);
    candidates.forEach((profile, place) => {
      if (!skipped.has(profile.owner)) closest.offer(place, this.peer.similarity(receiver, profile));
    });
    return closest.ids.map((place) => candidates[place]);
  }
}
