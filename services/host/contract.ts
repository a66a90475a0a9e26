/** What a host is told and what it reports, on every back end. Its messages are declared in proto/host.proto. */

import type { RecommenderSettings } from '../recommender/recommender.js';
import type { Resident } from './contract.generated.js';
import type { ProtocolSettings } from './role.js';

export type * from './contract.generated.js';

/** One rate for all, or a mix of classes whose shares add up to 1. Null is no limit. */
export type Rate = number | readonly { readonly share: number; readonly kbps: number }[] | null;

export interface NetworkSettings {
  readonly latencyMs: number;
  readonly jitterMs: number;
  readonly loss: number;
  /** Between sites, row by row; empty without a latency matrix. */
  readonly roundTripsMs: readonly number[];
  readonly uploadKbps: Rate;
  readonly downloadKbps: Rate;
  readonly queueKb: number;
  readonly timeoutMs: number;
}

export interface ClockSettings {
  /** How often each peer acts, and how long a round lasts. */
  readonly periodMs: number;
  readonly rounds: number;
}

export interface HostSettings extends RecommenderSettings {
  readonly seed: number;
  readonly population: number;
  readonly itemCount: number;
  /** What each role runs. The first is that of most peers, and of guests. */
  readonly protocols: readonly ProtocolSettings[];
  readonly network: NetworkSettings;
  /** Null in lockstep. */
  readonly clocks: ClockSettings | null;
  readonly revealRounds: number;
  /** Whether a plug-in fails when it uses a profile that no message brought it. */
  readonly audit: boolean;
}

/** What one host is loaded with. Its peers are offline until a round lets them join. */
export interface Partition {
  readonly settings: HostSettings;
  readonly residents: readonly Resident[];
  /** The peers whose profiles are followed, for `probed` and `exposure`. */
  readonly tracked: readonly number[];
}

export const DROP_REASONS = ['loss', 'partition', 'offline', 'uplink', 'downlink', 'overflow'] as const;
export type DropReason = (typeof DROP_REASONS)[number];
