import { mix } from '../../foundation/random.js';
import { type Profile, ratingOf } from '../../recommender/profile.js';
import type { Acquaintance, Behaviour, Matches, Protocol } from '../plugin.js';
import { IndexedPeer, type IndexedSettings, indexedSettings, type LeadMessage } from './indexed-peer.js';

export interface PipecfSettings extends IndexedSettings {
  readonly keys: number;
  readonly usersPerKey: number;
  readonly lapRounds: number;
  readonly amplify: boolean;
}

/** More identical ratings than this quadruple a neighbour's weight, and fewer double it. */
const FEW_IDENTICAL = 4;

/** Ascending, so that peers that use only some of their keys choose the same ones. */
function keysOf({ items, ratings }: Profile): Uint32Array {
  return items.map((item, place) => mix(item, Math.round(1000 * ratings[place]))).sort();
}

/** A quarter of the weight, so that it stays within 1. */
function amplified(own: Profile, { profile, similarity, suspected }: Acquaintance): Acquaintance {
  const identical = own.items.filter((item, place) => ratingOf(profile, item) === own.ratings[place]).length;
  const factor = identical > FEW_IDENTICAL ? 4 : identical > 0 ? 2 : 1;
  return { profile, similarity: (similarity * factor) / 4, suspected };
}

class PublishingPeer extends IndexedPeer<PipecfSettings, LeadMessage> implements Behaviour<LeadMessage> {
  private keys = this.chooseKeys();
  private turns = 0;

  /** Goes round its keys for ever: the first lap stores its profile, and the later ones repair and read again. */
  act(): void {
    const { peer, keys, settings } = this;
    const { lapRounds, usersPerKey } = settings;
    // The first lap reads keys that are half filled.
    this.fetchLeads(this.turns / (1.5 * lapRounds));
    if (!peer.dht.isJoined) return;
    const reading = {
      count: usersPerKey,
      floor: this.floor(),
      onMatches: (matches: Matches): void => this.takeLeads(matches),
    };
    // Each peer starts at a different key, or the first to be read would all be empty.
    for (let place = (peer.id + this.turns++) % lapRounds; place < keys.length; place += lapRounds) {
      peer.dht.put(keys[place], reading);
    }
  }

  receive(from: number, message: LeadMessage): void {
    this.receiveLead(from, message);
  }

  override profileChanged(): void {
    super.profileChanged();
    this.keys = this.chooseKeys();
  }

  override held(): readonly Acquaintance[] {
    const held = super.held();
    return this.settings.amplify ? held.map((entry) => amplified(this.peer.profile, entry)) : held;
  }

  private chooseKeys(): Uint32Array {
    return keysOf(this.peer.profile).slice(0, this.settings.keys);
  }
}

/** After PipeCF (Han, Xie, Yang and Shen, 2004): a profile is stored in a DHT under each of its (item, rating) pairs. */
export const pipecf: Protocol<PipecfSettings, LeadMessage> = {
  kind: 'protocol',
  name: 'pipecf',
  schema: 'import "leads.proto";',
  settings: {
    ...indexedSettings,
    keys: {
      default: 10_000,
      min: 1,
      max: 10_000,
      integer: true,
      description: 'Under how many of its (item, rating) pairs a peer stores its profile, at most',
    },
    usersPerKey: { default: 15, min: 1, max: 200, integer: true, description: 'The most users that a key returns' },
    lapRounds: {
      default: 10,
      min: 1,
      max: 1000,
      integer: true,
      description: 'In how many rounds a peer stores and reads each of its keys once',
    },
    amplify: {
      default: false,
      description: "Doubles a neighbour's weight for 1 to 4 identical ratings, and quadruples it for more",
    },
  },
  hops: () => 4,
  dht: ({ lapRounds }) => ({ leaseRounds: 2 * lapRounds + 1 }),
  liveness: () => ({}),
  create: (peer, settings) => new PublishingPeer(peer, settings),
};
