// Generated from proto/host.proto by `npm run generate`.
import type { Profile } from '../recommender/profile.js';

export interface Resident {
  /** Training ratings only. */
  readonly profile: Profile;
  readonly links: readonly number[];
  readonly role: number;
}

export interface RoundStart {
  readonly round: number;
  /** In order of time. In lockstep there is one, before the round. */
  readonly changes: readonly Change[];
}

/** Applied in this order. A host ignores peers that are not its own. */
export interface Change {
  /** From the round's start. */
  readonly atMs: number;
  readonly leaving: readonly number[];
  readonly erased: readonly number[];
  readonly joining: readonly Arrival[];
  /** Absent while the sides stay as they are. */
  readonly split?: Split | null;
}

export interface Split {
  /** Each peer's side; empty when the network is whole. */
  readonly sides: readonly number[];
}

export interface Arrival {
  readonly peer: number;
  /** For a peer without state. When empty, it starts from its links. */
  readonly contacts: readonly number[];
  /** The ratings of a peer that is in no partition, such as a guest. They go when it is erased. */
  readonly profile?: Profile | null;
}

export interface RoundReport {
  readonly sent: readonly Sent[];
  /** By the names in `Ledger.counts`. */
  readonly counts: Readonly<Record<string, number>>;
  /** By reason. */
  readonly dropped: Readonly<Record<string, number>>;
  /** The protocols' own, by name. */
  readonly counters: Readonly<Record<string, number>>;
  /** By the names in `Ledger.peaks`. */
  readonly peaks: Readonly<Record<string, number>>;
  /** How long each search took that ended in this round. */
  readonly searchMs: readonly number[];
  /** Whom the tracked peers' profiles met, as `ProbeLog` pairs, first seen by this host in this round. */
  readonly probes: readonly number[];
}

/** The messages of one type. */
export interface Sent {
  readonly name: string;
  readonly messages: number;
  readonly bytes: number;
}

export interface Question {
  readonly peer: number;
  /** Distinct items to predict. */
  readonly items: readonly number[];
  /** How many items to recommend. */
  readonly listLength: number;
}

export interface Answer {
  readonly peer: number;
  readonly neighbours: readonly number[];
  readonly links: readonly number[];
  readonly found: readonly number[];
  readonly predictions: readonly number[];
  /** How many of the predictions had evidence from another peer. */
  readonly covered: number;
  readonly profilesHeld: number;
  readonly profilesUsed: number;
  readonly list: readonly Recommendation[];
  /** False for a protocol without profiles, which then has no neighbours to measure. */
  readonly holdsProfiles: boolean;
  /** False for a protocol that only ranks, which then gives no predictions. */
  readonly predicts: boolean;
  /** Whether the protocol answered from its own state, and not through the run's predictor. */
  readonly ownPredictions: boolean;
  /** The same for the run's ranker. */
  readonly ownList: boolean;
  /** How many profiles it stores for others. */
  readonly storedProfiles: number;
  /** Those, the ones that it holds, and its model. */
  readonly storedBytes: number;
}

export interface Recommendation {
  readonly item: number;
  readonly rating: number;
  /** How many of the profiles used had rated it. */
  readonly votes: number;
  /** The most similar peers that liked it. */
  readonly backers: readonly Backer[];
}

export interface Backer {
  readonly peer: number;
  readonly similarity: number;
  readonly rating: number;
}
