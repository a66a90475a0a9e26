/** What a host is told and what it reports, on every back end. proto/control.proto carries these between processes. */

import type { Profile } from '../recommender/profile.js';
import type { RecommenderSettings } from '../recommender/recommender.js';
import type { ProtocolSettings } from './role.js';

export interface NetworkSettings {
  readonly latencyMs: number;
  readonly jitterMs: number;
  readonly loss: number;
}

export interface HostSettings extends RecommenderSettings {
  readonly seed: number;
  readonly population: number;
  readonly itemCount: number;
  /** What each role runs. The first is that of most peers, and of guests. */
  readonly protocols: readonly ProtocolSettings[];
  readonly network: NetworkSettings;
  readonly revealRounds: number;
  /** Whether a plug-in fails when it uses a profile that no message brought it. */
  readonly audit: boolean;
}

export interface Resident {
  /** Training ratings only. */
  readonly profile: Profile;
  readonly links: readonly number[];
  readonly role: number;
}

/** What one host is loaded with. Its peers are offline until a round lets them join. */
export interface Partition {
  readonly settings: HostSettings;
  readonly residents: readonly Resident[];
  /** The peers whose comparisons are recorded, for `probed`. */
  readonly tracked: readonly number[];
}

export interface Arrival {
  readonly peer: number;
  /** For a peer without state. When empty, it starts from its links. */
  readonly contacts: readonly number[];
  /** The ratings of a peer that is in no partition, such as a guest. They go when it is erased. */
  readonly profile?: Profile | null;
}

/** The changes before a round, applied in this order. A host ignores peers that are not its own. */
export interface RoundStart {
  readonly round: number;
  readonly leaving: readonly number[];
  readonly erased: readonly number[];
  readonly joining: readonly Arrival[];
  /** While the network is split, each peer's side; else empty. */
  readonly sides: readonly number[];
}

export const DROP_REASONS = ['loss', 'partition', 'offline', 'overflow'] as const;
export type DropReason = (typeof DROP_REASONS)[number];

export interface RoundReport {
  readonly sent: readonly { readonly name: string; readonly messages: number; readonly bytes: number }[];
  /** How many of them went to another host. */
  readonly forwarded: number;
  readonly delivered: number;
  /** In the order of DROP_REASONS. */
  readonly dropped: readonly number[];
  readonly timeouts: number;
  readonly searches: number;
  readonly visits: number;
  readonly answeredSearches: number;
  readonly searchMs: number;
  /** The protocols' own, by name. */
  readonly counters: Readonly<Record<string, number>>;
  readonly peakMessages: number;
  readonly peakBytes: number;
  /** Pairs of a tracked peer and one that it was compared with, first seen by this host in this round. */
  readonly probes: readonly number[];
}

export interface Question {
  readonly peer: number;
  /** Distinct items to predict. */
  readonly items: readonly number[];
  /** How many items to recommend. */
  readonly listLength: number;
}

export interface Recommendation {
  readonly item: number;
  readonly rating: number;
  /** How many of the profiles used had rated it. */
  readonly votes: number;
  /** The most similar peers that liked it. */
  readonly backers: readonly { readonly peer: number; readonly similarity: number; readonly rating: number }[];
}

export interface Answer {
  readonly peer: number;
  /** False for a protocol without profiles, which then has no neighbours to measure. */
  readonly holdsProfiles: boolean;
  /** False for a protocol that only ranks, which then gives no predictions. */
  readonly predicts: boolean;
  /** Whether the protocol answered from its own state, and not through the run's predictor or ranker. */
  readonly ownPredictions: boolean;
  readonly ownList: boolean;
  readonly neighbours: readonly number[];
  readonly links: readonly number[];
  readonly found: readonly number[];
  readonly predictions: readonly number[];
  /** How many of the predictions had evidence from another peer. */
  readonly covered: number;
  readonly profilesHeld: number;
  readonly profilesUsed: number;
  readonly list: readonly Recommendation[];
}
