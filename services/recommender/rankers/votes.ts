import type { HeldProfile } from '../profile.js';

/** How many of some profiles rated each item, in a table that is reused. */
export class Votes {
  /** The items with a vote. */
  items: number[] = [];
  private counts = new Int32Array(0);

  count(peers: readonly HeldProfile[]): void {
    for (const item of this.items) this.counts[item] = 0;
    this.items = [];
    const highest = peers.reduce((most, { profile }) => Math.max(most, profile.items.at(-1) ?? 0), 0);
    if (highest >= this.counts.length) this.counts = new Int32Array(2 * highest + 1);
    const { counts, items: voted } = this;
    for (const { profile } of peers) {
      const { items } = profile;
      for (let i = 0; i < items.length; i++) if (counts[items[i]]++ === 0) voted.push(items[i]);
    }
  }

  for(item: number): number {
    return item < this.counts.length ? this.counts[item] : 0;
  }
}
