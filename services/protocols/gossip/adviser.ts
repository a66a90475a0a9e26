import { mix, toUnit } from '../../foundation/random.js';
import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import type { ProfileStore } from '../parts/profile-store.js';
import type { Peer } from '../plugin.js';

export interface Consult {
  readonly type: 'Consult';
  readonly asker: Profile;
  readonly knownGaps: readonly number[];
  readonly floor: number;
}

/** The finest scale on which a score takes two bytes. */
const SCORE_STEPS = 16_383;
/** How far a sudden rush may take a peer above `consultsServed`. */
const SURGE = 4;

/** Rounds down, so a peer that beats a floor is truly better. */
export function scoreOf(similarity: number): number {
  return similarity > 0 ? Math.floor(similarity * SCORE_STEPS) : 0;
}

export function newConsult(asker: Profile, known: readonly number[], floor: number): Consult {
  const ids = Uint32Array.from(known).sort();
  const knownGaps: number[] = [];
  for (let i = 0; i < ids.length; i++) knownGaps.push(i === 0 ? ids[0] : ids[i] - ids[i - 1]);
  return { type: 'Consult', asker, knownGaps, floor };
}

/** The answering side of a consultation: it scores the profiles that it holds for others, within a bound on its work. */
export class Adviser {
  private round = 0;
  private asked = 0;
  private served = 0;
  private askedLastRound = 0;

  constructor(
    private readonly peer: Pick<Peer, 'id' | 'round' | 'profile' | 'similarity'>,
    private readonly store: ProfileStore,
    private readonly consultsServed: number,
  ) {}

  /** A popular peer draws lots by last round's demand, since serving the first to come would depend on timing. */
  accepts(asker: number): boolean {
    const { consultsServed } = this;
    if (this.round !== this.peer.round) this.beginRound();
    const lot = toUnit(mix(mix(this.peer.id, asker), this.peer.round));
    this.asked++;
    return lot * this.askedLastRound < consultsServed && this.served++ < SURGE * consultsServed;
  }

  /** The best `count` that the asker lacks, among itself and the peers that it holds and does not suspect. */
  bestFor({ asker, knownGaps, floor }: Consult, count: number): BestFirst {
    const { peer } = this;
    const known: number[] = [];
    for (let i = 0; i < knownGaps.length; i++) known.push(knownGaps[i] + (i === 0 ? 0 : known[i - 1]));
    // Gathered before any is scored, so that the processor waits for many of them from memory at once.
    const candidates = [peer.profile];
    for (const { profile, suspected } of this.store.entries) {
      if (!suspected && profile.owner !== asker.owner) candidates.push(profile);
    }
    const best = new BestFirst(count);
    for (const profile of candidates) {
      const score = known.includes(profile.owner) ? 0 : scoreOf(peer.similarity(asker, profile));
      if (score > floor) best.offer(profile.owner, score);
    }
    return best;
  }

  /** Guests come between rounds, and must not use up the next one's allowance. */
  forgetDemand(): void {
    if (this.round !== this.peer.round) return;
    this.asked = 0;
    this.served = 0;
  }

  private beginRound(): void {
    this.askedLastRound = this.peer.round === this.round + 1 ? this.asked : 0;
    this.round = this.peer.round;
    this.asked = 0;
    this.served = 0;
  }
}
