import type { Profile } from '../recommender/profile.js';

/**
 * For each tracked peer, the peers that its profile has met: those that it was compared with, for `probed`, and those
 * that received it, for `exposure`. A meeting travels as a pair: the tracked peer, and the other's id, to which the
 * population is added for a receipt.
 */
export class ProbeLog {
  /** By peer, where its bits start; −1 if it is not tracked. */
  private readonly rowOf: Int32Array;
  private readonly bits: Int32Array;
  private readonly compared: Int32Array;
  private receipts = 0;

  constructor(
    private readonly tracked: readonly number[],
    private readonly population: number,
    /** Gets the pairs that are new. */
    private readonly news?: number[],
  ) {
    const rowWords = Math.ceil((2 * population) / 32);
    this.rowOf = new Int32Array(population).fill(-1);
    for (let row = 0; row < tracked.length; row++) this.rowOf[tracked[row]] = row * rowWords;
    this.bits = new Int32Array(tracked.length * rowWords);
    this.compared = new Int32Array(population);
  }

  /** The mean number of other peers that have received a tracked peer's profile. */
  get exposure(): number {
    return this.receipts / this.tracked.length;
  }

  /** With how many a peer was compared; undefined if it is not tracked. */
  count(subject: number): number | undefined {
    return this.rowOf[subject] < 0 ? undefined : this.compared[subject];
  }

  compare(subject: number, candidate: number): void {
    if (candidate < this.population && this.isNew(subject, candidate) && subject !== candidate) {
      this.record(subject, candidate);
    }
  }

  received(profile: Profile, receiver: number): void {
    const { owner } = profile;
    const column = this.population + receiver;
    if (receiver < this.population && this.isNew(owner, column) && owner !== receiver && profile.items.length > 0) {
      this.record(owner, column);
    }
  }

  /** Takes what a host reported, less any comparison with one of the peers from `users` on, who are no users. */
  merge(pairs: readonly number[], users: number): void {
    for (let i = 0; i < pairs.length; i += 2) {
      const column = pairs[i + 1];
      if ((column < users || column >= this.population) && this.isNew(pairs[i], column)) this.record(pairs[i], column);
    }
  }

  private isNew(subject: number, column: number): boolean {
    const row = subject < this.population ? this.rowOf[subject] : -1;
    return row >= 0 && (this.bits[row + (column >> 5)] & (1 << (column & 31))) === 0;
  }

  private record(subject: number, column: number): void {
    this.bits[this.rowOf[subject] + (column >> 5)] |= 1 << (column & 31);
    if (column < this.population) this.compared[subject]++;
    else this.receipts++;
    this.news?.push(subject, column);
  }
}
