import { mix } from '../../../foundation/random.js';
import type { Profile } from '../../../recommender/profile.js';
import { bestMatches } from '../../parts/matches.js';
import type { Peer } from '../../plugin.js';
import type { Call } from './calls.js';
import type { DhtSettings, HashTable, Matches, Reading } from './hash-table.js';
import { type DhtFind, type DhtNodes, Kademlia } from './kademlia.js';
import { KeyStore } from './key-store.js';

interface DhtAccess extends Call {
  readonly type: 'DhtAccess';
  readonly key: number;
  readonly profile: Profile | null;
  readonly ratings: number;
  readonly stores: boolean;
  readonly count: number;
  readonly floor: number;
  readonly insists: boolean;
}

interface DhtEntries extends Call, Matches {
  readonly type: 'DhtEntries';
  readonly outcome: number;
}

interface Errand {
  readonly key: number;
  readonly stores: boolean;
  readonly reading: Reading | undefined;
}

const [DONE, NEEDS_PROFILE, DECLINED] = [0, 1, 2];
const NOBODY: Matches = { ids: [], scores: [] };

function positionOfKey(key: number): number {
  return mix(1, key) >>> 0;
}

/** Profiles stored under keys, each at the one node closest to it, for as long as their owners keep putting them. */
export class Dht implements HashTable {
  private readonly routing: Kademlia;
  private readonly store = new KeyStore();
  private readonly leaseRounds: number;
  /** By key, the node that last answered for it, which saves the next lookup. */
  private readonly holders = new Map<number, { readonly id: number; readonly round: number }>();

  constructor(
    private readonly peer: Peer,
    { leaseRounds = 20 }: DhtSettings,
  ) {
    this.routing = new Kademlia(peer);
    this.leaseRounds = leaseRounds;
  }

  get isJoined(): boolean {
    return this.routing.isJoined;
  }

  lookup(key: number, onFound: (id: number) => void): void {
    if (key >>> 0 !== key) throw new TypeError(`a key is a whole number from 0 to 4294967295, not ${key}`);
    this.routing.lookup(positionOfKey(key), onFound);
  }

  put(key: number, reading?: Reading): void {
    this.start({ key, stores: true, reading });
  }

  get(key: number, reading: Reading): void {
    this.start({ key, stores: false, reading });
  }

  act(): void {
    this.routing.maintain();
  }

  receive(from: number, message: DhtFind | DhtNodes | DhtAccess | DhtEntries): void {
    const { routing } = this;
    routing.table.hear(from);
    if (message.type === 'DhtFind') routing.answer(from, message);
    else if (message.type === 'DhtAccess') this.peer.send(from, this.serve(from, message));
    else routing.calls.takeReply(from, message);
  }

  endRound(): void {
    const { round } = this.peer;
    this.routing.endRound();
    this.store.endRound(round, this.leaseRounds);
    if (round % this.leaseRounds !== 0) return;
    for (const [key, holder] of this.holders) if (round - holder.round > this.leaseRounds) this.holders.delete(key);
  }

  stored(): Iterable<Profile> {
    return this.store.profiles.values();
  }

  forget(guest: number): void {
    this.routing.table.forget(guest);
    this.store.forget(guest);
  }

  private start(errand: Errand): void {
    const holder = this.holders.get(errand.key);
    if (holder) this.access(holder.id, errand, false, null);
    else this.lookup(errand.key, (id) => this.access(id, errand, true, null));
  }

  private access(to: number, errand: Errand, insists: boolean, profile: Profile | null): void {
    const { peer, holders } = this;
    const { key, stores, reading } = errand;
    const { count = 0, floor = 0 } = reading ?? {};
    const ratings = peer.profile.items.length;
    const request = (call: number): DhtAccess => ({
      type: 'DhtAccess',
      call,
      key,
      profile,
      ratings,
      stores,
      count,
      floor,
      insists,
    });
    const onReply = (reply?: DhtEntries): void => {
      if (reply?.outcome === NEEDS_PROFILE) {
        this.access(to, errand, true, peer.profile);
      } else if (reply?.outcome === DONE) {
        // A node that took itself for the closest may have been cut off, so it looks again next time.
        if (to !== peer.id) holders.set(key, { id: to, round: peer.round });
        peer.countAnswer();
        reading?.onMatches({ ids: reply.ids, scores: reply.scores });
      } else {
        holders.delete(key);
        if (!insists) this.start(errand);
      }
    };
    if (to === peer.id) onReply(this.serve(to, request(0)));
    else this.routing.calls.make(to, request, onReply);
  }

  private serve(from: number, access: DhtAccess): DhtEntries {
    const { peer, store } = this;
    const { call, key } = access;
    const reply = (outcome: number, { ids, scores } = NOBODY): DhtEntries => ({
      type: 'DhtEntries',
      call,
      outcome,
      ids,
      scores,
    });
    if (!access.insists && this.routing.knowsCloser(positionOfKey(key))) return reply(DECLINED);
    const asker = access.profile ?? store.copyOf(from, access.ratings);
    if (asker === undefined) return reply(NEEDS_PROFILE);
    if (access.stores) store.put(key, asker);
    if (from !== peer.id) peer.countVisit();
    return reply(
      DONE,
      access.count === 0 ? NOBODY : bestMatches(peer, asker, store.under(key, mix(from, peer.round)), access),
    );
  }
}
