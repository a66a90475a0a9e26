import { bySimilarity, type Profile } from '../../recommender/profile.js';
import type { Watched, Watchlist } from '../layers/watchlist.js';
import type { Peer } from '../plugin.js';

export interface Stored extends Watched {
  profile: Profile;
  similarity: number;
}

/**
 * The most similar profiles that a peer has received, up to a bound, scored by the peer itself. Its neighbours are
 * the first `k` that are not suspected, and they are never dropped to keep a suspected peer.
 */
export class ProfileStore implements Watchlist {
  /** Most similar first. */
  readonly entries: Stored[] = [];
  /** Whose those are, in the same order. */
  readonly owners: number[] = [];

  constructor(
    private readonly peer: Pick<Peer, 'id' | 'profile' | 'round' | 'similarity'>,
    readonly k: number,
    private readonly capacity = k,
  ) {}

  get(id: number): Stored | undefined {
    const place = this.owners.indexOf(id);
    return place < 0 ? undefined : this.entries[place];
  }

  /** The entry that a better profile would displace; none while there is room. */
  weakest(): Stored | undefined {
    const { entries } = this;
    return entries.length < this.capacity || this.neighbourCount() < this.k ? undefined : entries.at(-1);
  }

  /** Keeps a profile that has just come from its owner, in place of any older copy, if it is good enough. */
  add(profile: Profile): void {
    const entry = this.place(profile);
    entry.heardRound = this.peer.round;
    entry.suspected = false;
    this.trim();
  }

  /** The same for a copy from a third peer, which may be out of date and says nothing of its owner's life. */
  addCopy(profile: Profile): void {
    if (profile.owner === this.peer.id) return;
    this.place(profile);
    this.trim();
  }

  heard(id: number): void {
    const entry = this.get(id);
    if (entry !== undefined) entry.heardRound = this.peer.round;
  }

  evict(unwanted: (entry: Stored) => boolean): void {
    for (let place = this.entries.length - 1; place >= 0; place--) {
      if (unwanted(this.entries[place])) this.removeAt(place);
    }
  }

  /** Scores everything again, after the peer's own ratings changed. */
  rescore(): void {
    for (const entry of this.entries) entry.similarity = this.peer.similarity(this.peer.profile, entry.profile);
    this.entries.sort(bySimilarity);
    for (let place = 0; place < this.entries.length; place++) this.owners[place] = this.entries[place].profile.owner;
  }

  neighbours(): number[] {
    const ids: number[] = [];
    for (let place = 0; place < this.entries.length && ids.length < this.k; place++) {
      if (!this.entries[place].suspected) ids.push(this.owners[place]);
    }
    return ids;
  }

  private neighbourCount(): number {
    let count = 0;
    for (let place = 0; place < this.entries.length && count < this.k; place++) {
      if (!this.entries[place].suspected) count++;
    }
    return count;
  }

  private place(profile: Profile): Stored {
    const { peer, entries, owners } = this;
    const former = owners.indexOf(profile.owner);
    // Ratings are only ever added, so the longer of two copies is the newer.
    if (former >= 0 && entries[former].profile.items.length >= profile.items.length) return entries[former];
    const similarity = peer.similarity(peer.profile, profile);
    const entry: Stored =
      former < 0
        ? { profile, similarity, heardRound: 0, pingedRound: 0, suspected: false }
        : Object.assign(this.removeAt(former), { profile, similarity });
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (bySimilarity(entry, entries[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    entries.splice(low, 0, entry);
    owners.splice(low, 0, profile.owner);
    return entry;
  }

  /**
   * Every placement is followed by a trim, so the store is at most one entry over its capacity, which is at least k.
   * Afterwards it is within capacity, still sorted, with `owners` in step, and no neighbour has gone. The last entry
   * goes unless it is a neighbour itself. In that case fewer than k of the `capacity` entries before it are
   * unsuspected, so one at least is suspected, and the least similar of those goes in its place.
   */
  private trim(): void {
    const { entries, capacity } = this;
    if (entries.length <= capacity) return;
    const last = entries.pop() as Stored;
    this.owners.pop();
    if (last.suspected || this.neighbourCount() === this.k) return;
    this.removeAt(entries.findLastIndex((entry) => entry.suspected));
    entries.push(last);
    this.owners.push(last.profile.owner);
  }

  private removeAt(place: number): Stored {
    this.owners.splice(place, 1);
    return this.entries.splice(place, 1)[0];
  }
}
