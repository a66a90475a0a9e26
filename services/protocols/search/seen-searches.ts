import { GOLDEN_RATIO } from '../../foundation/random.js';
import type { Peer } from '../plugin.js';
import type { Query } from './query.js';

/** No serial is this high, aged or not. */
const FREE = 2 ** 31 - 1;
const FIRST_BITS = 4;
const NO_TABLE = new Int32Array(0);

/** Where the serials of overlapping searches start, above all others, and how many of them each peer has. */
const WIDE_SERIALS = { first: 2 ** 25, perPeer: 1024 };

/**
 * What a peer keeps about each search that came by: a peer's id, or an object. In lockstep there is usually just one
 * search. On clocks there are hundreds, and nearly every message looks one up after they have left the processor's
 * cache, so they lie in one open-addressed typed array: a look-up touches one place, and the garbage collector none.
 */
export class SeenSearches<State extends number | object> {
  private firstSerial = FREE;
  private first: State | undefined = undefined;
  /**
   * Pairs, at most half of them taken. A serial is complemented once it is from before the last `forget`. Its state is
   * an id, or the complement of a place among the objects of its age.
   */
  private table = NO_TABLE;
  private bits = 0;
  private size = 0;
  private objects: State[] | undefined = undefined;
  private agedObjects: State[] | undefined = undefined;
  private ownSerial = -1;

  /**
   * A peer searches once a round, so its id and the round's low bits make a serial that no one else uses. While its
   * last search is still remembered, here and so elsewhere, it takes more bits.
   */
  newQuery({ id, round, profile }: Pick<Peer, 'id' | 'round' | 'profile'>, ttl: number): Query {
    const { first, perPeer } = WIDE_SERIALS;
    const overlaps = this.ownSerial >= 0 && this.get(this.ownSerial) !== undefined;
    this.ownSerial = overlaps ? first + id * perPeer + (round % perPeer) : id * 8 + (round % 8);
    return { type: 'Query', serial: this.ownSerial, ttl, asker: profile };
  }

  get(serial: number): State | undefined {
    return serial === this.firstSerial ? this.first : this.size === 0 ? undefined : this.lookUp(serial);
  }

  /** The serial must be new. */
  add(serial: number, state: State): void {
    if (this.firstSerial === FREE) {
      this.firstSerial = serial;
      this.first = state;
      return;
    }
    if (2 * this.size + 2 > 1 << this.bits) this.rebuild(Math.max(FIRST_BITS, this.bits + 1), (key) => key);
    if (typeof state === 'number') {
      this.put(serial, state);
    } else {
      this.objects ??= [];
      this.put(serial, -this.objects.push(state));
    }
  }

  forget(areAllOver: boolean): void {
    if (!areAllOver && this.first !== undefined) this.add(this.firstSerial, this.first);
    this.firstSerial = FREE;
    this.first = undefined;
    if (this.size === 0) return;
    this.agedObjects = areAllOver ? undefined : this.objects;
    this.objects = undefined;
    if (areAllOver) Object.assign(this, { table: NO_TABLE, bits: 0, size: 0 });
    else this.rebuild(this.bits, (key) => (key < 0 ? FREE : ~key));
  }

  private lookUp(serial: number): State | undefined {
    const place = this.placeOf(serial);
    const [key, state] = [this.table[place], this.table[place + 1]];
    if (key === FREE) return undefined;
    return state >= 0 ? (state as State) : (key < 0 ? this.agedObjects : this.objects)?.[~state];
  }

  /** Where a serial is, or else would go. */
  private placeOf(serial: number): number {
    const { table, bits } = this;
    let place = (Math.imul(serial, GOLDEN_RATIO) >>> (32 - bits)) << 1;
    for (let key = table[place]; key !== FREE && key !== serial && key !== ~serial; key = table[place]) {
      place = (place + 2) & ((2 << bits) - 1);
    }
    return place;
  }

  private put(key: number, state: number): void {
    const place = this.placeOf(key < 0 ? ~key : key);
    this.table[place] = key;
    this.table[place + 1] = state;
    this.size++;
  }

  private rebuild(bits: number, newKeyOf: (key: number) => number): void {
    const old = this.table;
    this.table = new Int32Array(2 << bits).fill(FREE);
    this.bits = bits;
    this.size = 0;
    for (let place = 0; place < old.length; place += 2) {
      const key = old[place] === FREE ? FREE : newKeyOf(old[place]);
      if (key !== FREE) this.put(key, old[place + 1]);
    }
  }
}
