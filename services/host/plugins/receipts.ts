import { mix } from '../../foundation/random.js';
import type { Profile } from '../../recommender/profile.js';

const BITS_PER_PEER = 8;
const MAX_BITS = 2 ** 15;
const ANY_VERSION = -1;

/**
 * What messages have brought one peer, in bounded memory. Profiles are marked in a hashed bit set, so one that came is
 * always known, and one that did not is now and then let pass. A plug-in that cheats does so in every peer.
 */
export class Receipts {
  /** The bytes of its protocol's other fields that are not yet accounted for: ratings may come in any encoding. */
  otherBytes = 0;
  private readonly bits: Uint8Array;

  constructor(population: number) {
    this.bits = new Uint8Array(Math.min(MAX_BITS, BITS_PER_PEER * population) >> 3);
  }

  add({ owner, items }: Profile): void {
    for (const version of [items.length, ANY_VERSION]) {
      const bit = this.bitOf(owner, version);
      this.bits[bit >> 3] |= 1 << (bit & 7);
    }
  }

  /** `version` is the number of ratings, since a profile only ever grows. */
  has(owner: number, version = ANY_VERSION): boolean {
    const bit = this.bitOf(owner, version);
    return (this.bits[bit >> 3] & (1 << (bit & 7))) !== 0;
  }

  private bitOf(owner: number, version: number): number {
    return (mix(owner, version) >>> 1) % (8 * this.bits.length);
  }
}
