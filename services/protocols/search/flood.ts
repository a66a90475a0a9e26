import type { Profile } from '../../recommender/profile.js';
import { ProfileStore, type Stored } from '../parts/profile-store.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { forwardQuery, newQuery, type Query, SEARCHES_BEFORE_EVICTION, SeenSearches } from './query.js';

type FloodMessage = Query | { readonly type: 'Hit'; readonly serial: number; readonly profile: Profile };

export interface FloodSettings {
  readonly threshold: number;
}

class FloodPeer implements Behaviour<FloodMessage> {
  private readonly store: ProfileStore;
  /** For each serial number seen, the peer that it came from: the reverse path. */
  private readonly cameFrom = new SeenSearches<number>();
  private hits: number[] = [];

  constructor(
    private readonly peer: Peer<FloodMessage>,
    private readonly settings: FloodSettings & CommonSettings,
  ) {
    this.store = new ProfileStore(peer, settings.k);
  }

  act(): void {
    const query = newQuery(this.peer, this.settings.ttl);
    this.hits = [];
    this.cameFrom.add(query.serial, this.peer.id);
    for (const link of this.peer.links) this.peer.send(link, query);
  }

  receive(from: number, message: FloodMessage): void {
    const { peer } = this;
    const parent = this.cameFrom.get(message.serial);
    if (message.type === 'Query') {
      if (parent === undefined) this.visit(from, message);
    } else if (parent === peer.id) {
      peer.countAnswer();
      this.hits.push(message.profile.owner);
      this.store.add(message.profile);
    } else if (parent !== undefined) {
      peer.send(parent, message);
    }
  }

  endRound(): void {
    this.store.evict((entry) => entry.heardRound <= this.peer.round - SEARCHES_BEFORE_EVICTION);
  }

  forgetSearches(): void {
    this.cameFrom.clear();
  }

  profileChanged(): void {
    this.store.rescore();
  }

  held(): readonly Stored[] {
    return this.store.entries;
  }

  links(): readonly number[] {
    return this.peer.links;
  }

  found(): readonly number[] {
    return this.hits;
  }

  private visit(from: number, query: Query): void {
    const { peer } = this;
    this.cameFrom.add(query.serial, from);
    peer.countVisit();
    forwardQuery(peer, peer.links, from, query);
    if (peer.similarity(query.asker, peer.profile) > this.settings.threshold) {
      peer.send(from, { type: 'Hit', serial: query.serial, profile: peer.profile });
    }
  }
}

/** Gnutella's search: every peer within the TTL that is similar enough answers with its profile. */
export const flood: Protocol<FloodSettings, FloodMessage> = {
  kind: 'protocol',
  name: 'flood',
  schema: 'import "flood.proto";',
  settings: {
    threshold: { default: 0.1, min: -1, max: 1, description: 'A peer answers when its similarity is above this' },
  },
  create: (peer, settings) => new FloodPeer(peer, settings),
};
