import type { Profile } from '../../recommender/profile.js';
import type { Peer } from '../plugin.js';

export interface Query {
  readonly type: 'Query';
  readonly serial: number;
  readonly ttl: number;
  readonly asker: Profile;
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

/** Where the serials of overlapping searches start, above all others, and how many of them each peer has. */
const WIDE_SERIALS = { first: 2 ** 25, perPeer: 1024 };

/** What a peer keeps about each search that came by. In lockstep there is usually just one, which needs no map. */
export class SeenSearches<State> {
  private firstSerial = NO_SERIAL;
  private first: State | undefined = undefined;
  private others: Map<number, State> | undefined = undefined;
  /** Those from before the last `forget`, which may still be in flight. */
  private earlier: Map<number, State> | undefined = undefined;
  private ownSerial = NO_SERIAL;

  /**
   * A peer searches once a round, so its id and the round's low bits make a serial that no one else uses. While its
   * last search is still remembered, here and so elsewhere, it takes more bits.
   */
  newQuery({ id, round, profile }: Pick<Peer, 'id' | 'round' | 'profile'>, ttl: number): Query {
    const { first, perPeer } = WIDE_SERIALS;
    const overlaps = this.get(this.ownSerial) !== undefined;
    this.ownSerial = overlaps ? first + id * perPeer + (round % perPeer) : id * 8 + (round % 8);
    return { type: 'Query', serial: this.ownSerial, ttl, asker: profile };
  }

  get(serial: number): State | undefined {
    return serial === this.firstSerial ? this.first : (this.others?.get(serial) ?? this.earlier?.get(serial));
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

  forget(areAllOver: boolean): void {
    const { first } = this;
    this.earlier =
      areAllOver || first === undefined ? undefined : (this.others ?? new Map()).set(this.firstSerial, first);
    this.firstSerial = NO_SERIAL;
    this.first = undefined;
    this.others = undefined;
  }
}
