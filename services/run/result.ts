import type { Feedback } from '../data/inputs.js';
import type { Breakdown, Quality, Reference } from '../evaluation/quality.js';
import type { RatingScale } from '../recommender/profile.js';
import type { ChurnEvent } from '../scenario/churn/schedule.js';
import type { Experiment } from '../scenario/schema.js';

export const FORMAT_VERSION = 2;

export type BackendName = 'sim' | 'local' | 'cluster';
export type Status = 'complete' | 'interrupted' | 'failed';

/** The messages of one round. Hosts count each column on its own. */
export interface Ledger {
  sent: number;
  /** Of those sent, how many went to another process; 0 in the simulator. */
  overWire: number;
  delivered: number;
  dropped: number;
  /** On clocks: those of this round or an earlier one that were still on their way at its end. */
  inFlight: number;
  droppedBy: Record<string, number>;
  byType: Record<string, { messages: number; bytes: number }>;
  /** False when counts died with a pod or a broken stream. */
  complete: boolean;
}

export interface Round extends Quality {
  round: number;
  online: number;
  podsOnline: number;
  /** Peers that came up and went down before this round. */
  joined: number;
  left: number;
  /** The mean number of other peers that have received a user's ratings since the start. Null if unknown. */
  exposure: number | null;
  /** Deadlines for replies that expired in this round. */
  timeouts: number;
  reach: number | null;
  /** Mean time from the start of a search to its last answer. */
  searchMs: number | null;
  searchP50Ms: number | null;
  searchP90Ms: number | null;
  searchP99Ms: number | null;
  /** How long a message waited for links that were busy: in the mean, and at most for one link. Null without rates. */
  queueMs: number | null;
  peakQueueMs: number | null;
  /** How far behind real time the slowest pod fell. Null but for real pods on clocks. */
  lagMs: number | null;
  /** Sent since the start. */
  messages: number;
  bytes: number;
  /** The most that any one peer sent and received in this round. */
  peakMessages: number;
  peakBytes: number;
  /** What the protocol counted in this round, under names of its own. */
  counters: Record<string, number>;
  ledger: Ledger;
}

export interface Recovery {
  rounds: number;
  /** Only on clocks. */
  seconds?: number;
  messages: number;
}

export interface RecordedEvent extends ChurnEvent {
  /** Until every peer that was cut off is back, and so is recall. */
  recovery: Recovery | 'not recovered' | 'not measured';
  /** Why there is no recovery, as a phrase such as "it never healed". */
  reason: string | null;
  /** The steady level that recall must get back to, and its lowest until it did. */
  recallBefore: number | null;
  lowestRecall: number | null;
  /** For a pod kill or a mass exit: until those who stayed had that level among themselves, with the others still away. */
  repair: Recovery | null;
}

/** A fault of the testbed that the run went on through. In lockstep, the peers' time stood still meanwhile. */
export interface Incident {
  round: number;
  kind: 'nats-restart' | 'nats-outage' | 'orchestrator-restart';
  text: string;
}

/** The peak resident memory that was expected of the simulator or orchestrator, and of each peer pod. */
export interface MemoryEstimate {
  mainMib: number;
  podMib: number | null;
}

/** From, to, and the similarity of the two. */
export type OverlayLink = [number, number, number];

export interface Result {
  /** Of the Kindred that ran it. Some figures meant something else in format 1: see docs/results.md. */
  formatVersion: 1 | typeof FORMAT_VERSION;
  status: Status;
  /** Why the run is not complete. */
  error: string | null;
  /** What a reader must know before quoting the figures: about the data, and about a run that means nothing. */
  notices: string[];
  experiment: Experiment;
  environment: { kindred: string; node: string; platform: string; cores: number; on: BackendName; startedAt: string };
  /** Null, like `topology`, only if the run ended before its data was loaded. */
  data: {
    name: string;
    synthetic: boolean;
    users: number;
    items: number;
    /** Training and test together. */
    ratings: number;
    trainingRatings: number;
    testRatings: number;
    duplicates: number;
    sparsity: number;
    digest: string;
    feedback: Feedback;
    /** Null, like `relevantRating`, only in format 1. */
    scale: RatingScale | null;
    /** A test rating this high or higher is relevant to a list. */
    relevantRating: number | null;
  } | null;
  topology: {
    edges: number;
    /** Pairs of a degree and the number of peers that have it, at the start. */
    degrees: [number, number][];
    /** The directed links at the start and after the last round; null above 1,500 peers, and thinned to 20,000. */
    before: OverlayLink[] | null;
    after: OverlayLink[] | null;
  } | null;
  reference: Reference;
  rounds: Round[];
  /** The last round; null if none finished. */
  final: Round | null;
  /** Empty unless the last round finished. */
  breakdown: Breakdown;
  events: RecordedEvent[];
  incidents: Incident[];
  /** Null in format 1, and if the run ended before its data was loaded. */
  memoryEstimate: MemoryEstimate | null;
  /** Whether the machines, and not the experiment, may have shaped the numbers. */
  testbed: { overloaded: boolean; warnings: string[] };
  timing: { totalSeconds: number; protocolSeconds: number; evaluationSeconds: number };
}
