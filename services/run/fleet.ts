import type { Placement } from '../foundation/pods.js';
import type { Answer, Partition, Question, RoundReport, RoundStart } from '../host/contract.js';
import type { Experiment } from '../scenario/schema.js';
import type { Incident } from './result.js';

const QUESTIONS_PER_PAGE = 1000;

/** The whole population as one partition, and the pod of each peer. */
export interface Deployment extends Partition, Placement {
  /** The peers whose links lead to too few others, so that they start as newcomers do. */
  readonly stranded: ReadonlySet<number>;
}

export interface PodLoss {
  readonly pod: number;
  /** What `kindred chaos` asked for; else the experiment decides. */
  readonly downtimeRounds?: number;
  /** Completes "the pod …". */
  readonly cause: string;
  /** For a death that is no churn, and ends the run. */
  readonly fatal?: Error;
}

export interface RoundOutcome {
  /** One from each host that lived through the round. */
  readonly reports: readonly RoundReport[];
  /** False when counts died with a pod or a broken stream. */
  readonly complete: boolean;
  /** Signs that the machines could not keep up. */
  readonly warnings: readonly string[];
  readonly incidents: readonly Omit<Incident, 'round'>[];
}

/** The hosts of a run, as the round loop sees them: in the simulator, or in pods reached through NATS. */
export interface Fleet {
  load(deployment: Deployment): Promise<void>;
  /** In place of `load`, takes over the pods of a run whose orchestrator died before it had stored `round`. */
  attach?(deployment: Deployment, pods: readonly number[], round: number): Promise<void>;
  kill(pods: readonly number[]): Promise<void>;
  /** The pods that have died unasked since the last call. */
  takeLosses(): Promise<PodLoss[]>;
  /** Gives dead pods their partitions again, and returns those that are ready. */
  restore(pods: readonly number[]): Promise<number[]>;
  /** Lets the peers run on their own clocks, and resolves once this round's time is over. They go on meanwhile. */
  runClocks(start: RoundStart): Promise<RoundOutcome>;
  /** How far peers on real clocks have run on since the end of a round. */
  msSince?(round: number): number;
  /** Lets each of `actors` act once, in lockstep. */
  runRound(start: RoundStart, actors: readonly number[]): Promise<RoundOutcome>;
  ask(questions: readonly Question[]): Promise<Answer[]>;
}

/** Asks for a page at a time, so that no reply grows with the population and no pod is silent for long. */
export async function* answerPages(fleet: Fleet, questions: readonly Question[]): AsyncGenerator<Answer[]> {
  for (let first = 0; first < questions.length; first += QUESTIONS_PER_PAGE) {
    yield await fleet.ask(questions.slice(first, first + QUESTIONS_PER_PAGE));
  }
}

/** Why a fleet gave up on a wave of searches. */
export function restlessness({ deadlineSeconds }: Experiment): string {
  return `timed out: the peers did not come to rest within deadlineSeconds (${deadlineSeconds})`;
}
