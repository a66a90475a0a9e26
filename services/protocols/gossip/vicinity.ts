import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import { byOwner, type FetchMessage, PROFILE_REQUEST } from '../parts/fetch.js';
import { ProfileStore, type Stored } from '../parts/profile-store.js';
import { Rota } from '../parts/rota.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';

type VicinityMessage =
  | FetchMessage
  | { readonly type: 'Gossip'; readonly sender: Profile; readonly entries: readonly Profile[] }
  | { readonly type: 'GossipReply'; readonly entries: readonly Profile[] };

export interface VicinitySettings {
  readonly gossipLength: number;
  readonly spareEntries: number;
  readonly randomProfiles: number;
  readonly randomView: number;
}

/** Under churn, only a peer heard from this recently is passed on; else the dead would circulate for ever. */
const FRESH_ROUNDS = 8;

class VicinityPeer implements Behaviour<VicinityMessage> {
  private readonly view: ProfileStore;
  private readonly partners: Rota;
  /** The latest profiles from the random layer, oldest first. */
  private randomView: Pick<Stored, 'profile' | 'heardRound'>[] = [];
  /** What it gossips from in this round. */
  private candidates: Profile[] = [];
  private sampled: Profile[] = [];
  private senders: Profile[] = [];
  private gossiped: Profile[] = [];

  constructor(
    private readonly peer: Peer<VicinityMessage>,
    private readonly settings: VicinitySettings & CommonSettings,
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

  receive(from: number, message: VicinityMessage): void {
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
    const { view } = this;
    const sampled = this.sampled.sort(byOwner).map((profile) => ({ profile, heardRound: this.peer.round }));
    this.randomView = this.randomView.concat(sampled).slice(-this.settings.randomView);
    for (const profile of this.senders.concat(this.sampled).sort(byOwner)) view.add(profile);
    for (const profile of this.gossiped.sort(byOwner)) view.addCopy(profile);
    this.sampled = [];
    this.senders = [];
    this.gossiped = [];
    this.chooseCandidates();
  }

  profileChanged(): void {
    this.view.rescore();
  }

  held(): readonly Stored[] {
    return this.view.entries;
  }

  private chooseCandidates(): void {
    const { view } = this;
    const earliestRound = this.peer.liveness.alerted ? Math.max(1, this.peer.round - FRESH_ROUNDS) : 0;
    this.candidates = [
      ...view.entries.filter((entry) => !entry.suspected),
      ...this.randomView.filter(({ profile }) => !view.owners.includes(profile.owner)),
    ]
      .filter(({ heardRound }) => heardRound >= earliestRound)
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

/** The usual gossip baseline (Voulgaris and van Steen): neighbours swap the profiles closest to each other. */
export const vicinity: Protocol<VicinitySettings, VicinityMessage> = {
  kind: 'protocol',
  name: 'vicinity',
  schema: 'import "vicinity.proto";',
  settings: {
    gossipLength: { default: 6, min: 1, max: 200, integer: true, description: 'Profiles that each side sends' },
    spareEntries: {
      default: 36,
      min: 0,
      max: 1000,
      integer: true,
      description: 'How much longer than k the similarity view is',
    },
    randomProfiles: {
      default: 1,
      min: 1,
      max: 20,
      integer: true,
      description: 'Random peers asked for their profile each round',
    },
    randomView: {
      default: 20,
      min: 1,
      max: 1000,
      integer: true,
      description: 'How many of those profiles are kept, to gossip from',
    },
  },
  hops: () => 1,
  sampling: ({ randomProfiles }) => ({ viewSize: 4 + 4 * randomProfiles, shuffleLength: 2 + 2 * randomProfiles }),
  liveness: () => ({}),
  create: (peer, settings) => new VicinityPeer(peer, settings),
};
