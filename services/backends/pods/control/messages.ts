/** The messages of proto/control.proto. */
import type { Answer, Question, Resident, RoundReport, RoundStart } from '../../../host/contract.js';
import type { Patience } from '../../../host/network/link-conditions.js';
import { protoCodec } from '../../../wire/codec.js';

export const HEARTBEAT_MS = 500;
/** How long a pod's peers go on after it has answered a poll. */
export const LEASE_MS = 500;
/** Long, so that a busy processor does not look like a dead peer. Idle waiting is skipped, so it costs no time. */
export const REAL_PATIENCE: Patience = { floorMs: 2000, perHopMs: 2000 };

export interface Heartbeat {
  readonly pod: number;
  /** New with every process. */
  readonly incarnation: string;
  /** Where its gRPC server listens. */
  readonly address: string;
  readonly startedAtMs: number;
  /** Its version and plug-ins. */
  readonly build: string;
  /** Kubernetes's id of the pod, or the id of the local process. */
  readonly uid: string;
  /** What it may fill. */
  readonly memoryBytes: number;
}

export interface Parcel {
  readonly run: string;
  readonly term: number;
  readonly sequence: number;
  readonly content?: Uint8Array;
  readonly blobDigest?: string;
}

export interface Load {
  readonly settingsJson: string;
  readonly residents: readonly Resident[];
  readonly tracked: readonly number[];
  readonly podOf: readonly number[];
}

/** Opens an epoch, once no message is left of the one before. */
export interface Step {
  readonly epoch: number;
  /** The live pods, if they have changed. The first one hosts guests. */
  readonly roster: readonly Heartbeat[];
  readonly start?: RoundStart | null;
  /** Who acts now. */
  readonly actors: readonly number[];
  /** Above 0, the searches go on, and the clock jumps toward their timeouts. */
  readonly skipMs: number;
}

export interface Command {
  readonly load?: Load;
  readonly step?: Step;
  /** Asks for the pod's activity again. */
  readonly settle?: object;
  readonly endRound?: object;
  readonly ask?: { readonly questions: readonly Question[] };
  /** Asks how far the pod has got in the run, for an orchestrator that takes it over. */
  readonly attach?: object;
  /** Ends the run in the pod, and frees its memory. */
  readonly release?: object;
}

/** How far a pod has got in a run. */
export interface Standing {
  /** Of its last step; 0 before the first. */
  readonly epoch: number;
  readonly skipMs: number;
  /** The pods of that epoch. */
  readonly roster: readonly number[];
  /** The last round that it began, the peers that have acted in it, and whether it has ended it. */
  readonly round: number;
  readonly acted: readonly number[];
  readonly hasEnded: boolean;
}

/** A pod's part in the current epoch. */
export interface Activity {
  readonly hasMessages: boolean;
  /** From now; Infinity without a timer. */
  readonly nextTimerMs: number;
  /** Messages, by pod. */
  readonly sentTo: readonly number[];
  readonly receivedFrom: readonly number[];
  readonly busyMs: number;
}

export interface Reply {
  /** The stack of what a plug-in or the pod threw. */
  readonly fault?: string;
  /** What the pod ran out of. */
  readonly shortage?: string;
  /** Absent if the pod does not hold the run. */
  readonly standing?: Standing | null;
  readonly activity?: Activity;
  readonly report?: RoundReport;
  readonly answers?: readonly Answer[];
}

export const heartbeatCodec = protoCodec<Heartbeat>('control.proto', 'Heartbeat');
export const parcelCodec = protoCodec<Parcel>('control.proto', 'Parcel');
export const commandCodec = protoCodec<Command>('control.proto', 'Command');
export const replyCodec = protoCodec<Reply>('control.proto', 'Reply');
