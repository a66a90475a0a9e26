// Generated from proto/control.proto by `npm run generate`.
import type { Answer, Question, Resident, RoundReport, RoundStart } from '../../../host/contract.js';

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

/** A Command or a Reply: in the message itself, or else in JetStream. */
export interface Parcel {
  readonly run: string;
  /** A command that is sent again keeps its number, and is carried out once. */
  readonly sequence: number;
  readonly content?: Uint8Array | null;
  readonly blobDigest?: string | null;
  /** Grows each time an orchestrator takes the run over, and fences off the one before. */
  readonly term: number;
}

export interface Command {
  readonly load?: Load | null;
  readonly step?: Step | null;
  /** Asks for the pod's activity again. */
  readonly settle?: object | null;
  readonly endRound?: object | null;
  readonly ask?: Ask | null;
  /** Asks how far the pod has got in the run, for an orchestrator that takes it over. */
  readonly attach?: object | null;
  /** Ends the run in the pod, and frees its memory. */
  readonly release?: object | null;
  readonly wind?: Wind | null;
  readonly collect?: Collect | null;
}

export interface Reply {
  /** The stack of what a plug-in or the pod threw. */
  readonly fault?: string | null;
  readonly activity?: Activity | null;
  readonly report?: RoundReport | null;
  readonly answers?: Answers | null;
  /** What the pod ran out of. */
  readonly shortage?: string | null;
  /** Absent if the pod does not hold the run. */
  readonly standing?: Standing | null;
}

export interface Load {
  readonly settingsJson: string;
  readonly residents: readonly Resident[];
  readonly tracked: readonly number[];
  readonly podOf: readonly number[];
  readonly pods: number;
}

/** Opens an epoch, once no message is left of the one before. */
export interface Step {
  readonly epoch: number;
  /** The live pods, if they have changed. */
  readonly roster: readonly Heartbeat[];
  readonly start?: RoundStart | null;
  /** Who acts now. */
  readonly actors: readonly number[];
  /** Above 0, the searches go on, and the clock jumps toward their timeouts. */
  readonly skipMs: number;
}

/** Lets the peers run on their own clocks, through this round and a while beyond it. */
export interface Wind {
  /** It stays the same for as long as the live pods do. */
  readonly epoch: number;
  readonly roster: readonly Heartbeat[];
  readonly start: RoundStart;
  /** The time since the run's start, for a pod whose clocks have never run. */
  readonly runMs: number;
}

/** Asks for the report of a round on clocks. The reply has none if the pod has not got to its end. */
export interface Collect {
  readonly round: number;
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
  /** On clocks, the time since the run's start. */
  readonly runMs: number;
}

export interface Ask {
  readonly questions: readonly Question[];
}

export interface Answers {
  readonly each: readonly Answer[];
}
