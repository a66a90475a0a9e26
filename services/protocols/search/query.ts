import type { Profile } from '../../recommender/profile.js';
import type { Peer } from '../plugin.js';

export interface Query {
  readonly type: 'Query';
  readonly serial: number;
  readonly ttl: number;
  readonly asker: Profile;
}

/** On a static overlay, a neighbour that this many searches in a row have missed is taken for gone. */
export const SEARCHES_BEFORE_EVICTION = 3;

/** A peer searches once a round, so its id and the round's low bits make a serial number that no one else uses. */
export function newQuery(peer: Pick<Peer, 'id' | 'round' | 'profile'>, ttl: number): Query {
  return { type: 'Query', serial: peer.id * 8 + (peer.round % 8), ttl, asker: peer.profile };
}

/** Passes a query on while it has hops left, but never back. Returns how many copies were sent. */
export function forwardQuery(peer: Peer<Query>, links: readonly number[], from: number, query: Query): number {
  if (query.ttl <= 1) return 0;
  const onward: Query = { type: 'Query', serial: query.serial, ttl: query.ttl - 1, asker: query.asker };
  let sent = 0;
  for (let i = 0; i < links.length; i++) {
    if (links[i] === from || links[i] === query.asker.owner) continue;
    peer.send(links[i], onward);
    sent++;
  }
  return sent;
}

const NO_SERIAL = -1;

/** What a peer keeps about each search that came by. There is usually just one, which needs no map. */
export class SeenSearches<State> {
  private firstSerial = NO_SERIAL;
  private first: State | undefined = undefined;
  private others: Map<number, State> | undefined = undefined;

  get(serial: number): State | undefined {
    return serial === this.firstSerial ? this.first : this.others?.get(serial);
  }

  add(serial: number, state: State): void {
    if (this.firstSerial === NO_SERIAL) {
      this.firstSerial = serial;
      this.first = state;
    } else {
      this.others ??= new Map();
      this.others.set(serial, state);
    }
  }

  clear(): void {
    this.firstSerial = NO_SERIAL;
    this.first = undefined;
    this.others = undefined;
  }
}
