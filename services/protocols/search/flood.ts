import type { Profile } from '../../recommender/profile.js';
import { ProfileStore, type Stored } from '../parts/profile-store.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import {
  CONNECTION_SCHEMA,
  type ConnectionMessage,
  type ConnectionSettings,
  Connections,
  connectionSettings,
} from './connections.js';
import { forwardQuery, type Query } from './query.js';
import { SeenSearches } from './seen-searches.js';

export interface Hit {
  readonly type: 'Hit';
  readonly serial: number;
  readonly profile: Profile;
}

type FloodMessage = Query | Hit | ConnectionMessage;

export interface FloodSettings extends ConnectionSettings {
  readonly threshold: number;
}

class FloodPeer implements Behaviour<FloodMessage> {
  private readonly store: ProfileStore;
  private readonly connections: Connections;
  /** For each serial number seen, the peer that it came from: the reverse path. */
  private readonly cameFrom = new SeenSearches<number>();
  private hits: number[] = [];

  constructor(
    private readonly peer: Peer<FloodMessage>,
    private readonly settings: FloodSettings & CommonSettings,
  ) {
    this.store = new ProfileStore(peer, settings.k);
    this.connections = new Connections(peer, settings);
  }

  act(): void {
    const query = this.cameFrom.newQuery(this.peer, this.settings.ttl);
    this.hits = [];
    this.cameFrom.add(query.serial, this.peer.id);
    this.connections.act();
    for (const link of this.connections.links) this.peer.send(link, query);
  }

  receive(from: number, message: FloodMessage): void {
    this.connections.heardFrom(from);
    if (message.type === 'Query') {
      this.connections.overhear(from, message);
      if (this.cameFrom.get(message.serial) === undefined) this.visit(from, message);
    } else if (message.type === 'Hit') {
      this.passBack(message);
    } else {
      this.connections.receive(from, message);
    }
  }

  endRound(): void {
    this.store.evict((entry) => this.connections.isGone(entry));
    this.connections.endRound();
  }

  forget(): void {
    this.connections.forgetGuest();
  }

  forgetSearches(areAllOver: boolean): void {
    this.cameFrom.forget(areAllOver);
  }

  profileChanged(): void {
    this.store.rescore();
  }

  held(): readonly Stored[] {
    return this.store.entries;
  }

  links(): readonly number[] {
    return this.connections.links;
  }

  found(): readonly number[] {
    // On clocks, a peer's hits for two searches can arrive in one round.
    return [...new Set(this.hits)];
  }

  private visit(from: number, query: Query): void {
    const { peer } = this;
    this.cameFrom.add(query.serial, from);
    peer.countVisit();
    forwardQuery(peer, this.connections.links, from, query);
    if (peer.similarity(query.asker, peer.profile) > this.settings.threshold) {
      peer.send(from, { type: 'Hit', serial: query.serial, profile: peer.profile });
    }
  }

  private passBack(hit: Hit): void {
    const { peer } = this;
    const parent = this.cameFrom.get(hit.serial);
    if (parent === peer.id) {
      peer.countAnswer();
      this.hits.push(hit.profile.owner);
      this.store.add(hit.profile);
    } else if (parent !== undefined) {
      peer.send(parent, hit);
    }
  }
}

/** Gnutella's search: every peer within the TTL that is similar enough answers with its profile. */
export const flood: Protocol<FloodSettings, FloodMessage> = {
  kind: 'protocol',
  name: 'flood',
  schema: ['import "flood.proto";', CONNECTION_SCHEMA],
  settings: {
    threshold: { default: 0.1, min: -1, max: 1, description: 'A peer answers when its similarity is above this' },
    ...connectionSettings,
  },
  create: (peer, settings) => new FloodPeer(peer, settings),
};
