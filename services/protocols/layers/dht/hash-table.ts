/** What a protocol sees of the DHT layer. */

/** Owners of profiles, best first, each with its similarity to the asker as a whole number up to 16,383. */
export interface Matches {
  readonly ids: readonly number[];
  readonly scores: readonly number[];
}

export interface DhtSettings {
  /** A profile stays under a key for this many rounds after it was last put there; 20 unless given. */
  readonly leaseRounds?: number;
}

/** Asks for the owners of the profiles under a key that are most similar to the peer's own. */
export interface Reading {
  readonly count: number;
  /** The score that they must beat; 0 unless given. */
  readonly floor?: number;
  /** Not called if the key's node does not answer. */
  onMatches(matches: Matches): void;
}

/** A key is any whole number from 0 to 2³² − 1. Like `send`, its methods are for `act`, `receive` and timers. */
export interface HashTable {
  /** Until then, a lookup often ends at the wrong node. */
  readonly isJoined: boolean;
  /** Finds the peer that is responsible for a key, which may be this one, for storage of a protocol's own. */
  lookup(key: number, onFound: (id: number) => void): void;
  /** Stores the peer's profile under a key, and may read the key in the same message. Putting it again is the repair. */
  put(key: number, reading?: Reading): void;
  get(key: number, reading: Reading): void;
}
