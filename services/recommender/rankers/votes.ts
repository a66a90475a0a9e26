import { type HeldProfile, itemCountOf, type Profile } from '../profile.js';

/** How many of some profiles rated each item, in a table that is reused. */
export class Votes {
  private counts = new Int32Array(0);
  /** The items whose counts may not be 0 are the first `used` of these. */
  private touched = new Int32Array(0);
  private used = 0;

  /** Counts afresh, and returns the items with a vote that `own` has not rated. */
  count(peers: readonly HeldProfile[], own: Profile): number[] {
    // Counted first like any other, so that its items are known to be no candidates, and taken off at the end.
    const profiles = [own, ...peers.map(({ profile }) => profile)];
    this.clear(itemCountOf(profiles));
    const { counts, touched } = this;
    let used = 0;
    for (const { items } of profiles) {
      for (let i = 0; i < items.length; i++) {
        const item = items[i];
        touched[used] = item;
        // Adds 1 for a first vote, without a branch to mispredict.
        used += (counts[item]++ - 1) >>> 31;
      }
    }
    this.used = used;
    for (let i = 0; i < own.items.length; i++) counts[own.items[i]]--;
    const candidates = new Array<number>(used - own.items.length);
    for (let place = 0; place < candidates.length; place++) candidates[place] = touched[own.items.length + place];
    return candidates;
  }

  for(item: number): number {
    return item < this.counts.length ? this.counts[item] : 0;
  }

  private clear(itemCount: number): void {
    const { counts, touched, used } = this;
    for (let place = 0; place < used; place++) counts[touched[place]] = 0;
    if (itemCount < counts.length) return;
    this.counts = new Int32Array(2 * itemCount + 1);
    this.touched = new Int32Array(2 * itemCount + 1);
  }
}
