import type { Profile } from '../../recommender/profile.js';

export interface LivenessSettings {
  /** How many peers are pinged in a calm round; 1 unless given. After a change it is ten times as many. */
  readonly pings?: number;
}

export interface FailureDetector {
  /** Whether a watched peer has stayed silent, and has not been heard since. */
  suspects(id: number): boolean;
  /** Something suggests that peers are leaving or changing, so more are pinged for a while. */
  alert(): void;
  readonly alerted: boolean;
  /** Watches these peers in place of those in `links()` and `held()`. */
  watch(watchlist: Watchlist): void;
}

export interface Watched {
  /** The copy held, which a ping refreshes if its owner has rated more. */
  readonly profile?: Profile;
  /** The last round with a sign that it is alive and has rated nothing new; 0 if there was none. */
  heardRound: number;
  pingedRound: number;
  suspected: boolean;
}

export interface Watchlist {
  /** The most important first. */
  readonly entries: readonly Watched[];
  /** Whose those are, in the same order. */
  readonly owners: readonly number[];
  /** How many of the first that are not suspected matter most. */
  readonly k: number;
  /** Takes a profile that has grown. */
  add?(profile: Profile): void;
}

/** Peers that are known by id alone. */
export class WatchedIds implements Watchlist {
  entries: readonly Watched[] = [];
  owners: readonly number[] = [];

  constructor(readonly k: number) {}

  /** What is known of those that stay is kept. */
  replace(ids: Iterable<number>): void {
    const known = new Map(this.owners.map((id, place) => [id, this.entries[place]]));
    this.owners = [...new Set(ids)];
    this.entries = this.owners.map((id) => known.get(id) ?? { heardRound: 0, pingedRound: 0, suspected: false });
  }
}
