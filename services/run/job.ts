import type { Experiment } from '../scenario/schema.js';
import type { Entry } from './journal.js';
import type { Recommendations, RecommendRequest } from './recommend.js';
import type { Result } from './result.js';

/** One run, as any back end takes it. */
export interface Job {
  readonly experiment: Experiment;
  /** Paths of plug-in modules. */
  readonly plugins: readonly string[];
  /** What to ask the peers once the rounds are over. */
  readonly request?: RecommendRequest;
}

export interface JobListener {
  /** Aborting ends the run as `interrupted`, with its rounds so far. */
  readonly signal?: AbortSignal;
  onEntry?(entry: Entry): void;
  /** A line for the user, such as the progress of a download. */
  onNotice?(line: string): void;
}

export interface JobOutcome {
  readonly result: Result;
  readonly recommendations?: Recommendations;
}

/** Resolves with a result however the run ends. It rejects with an `InputError` if the run could not start. */
export type JobRunner = (job: Job, listener?: JobListener) => Promise<JobOutcome>;

/** Where `--on` sends experiments. */
export interface Backend {
  /** Fills in a document's defaults, or throws an `InputError`. A release has its own pod count and plug-ins. */
  resolve(document: unknown): Promise<Experiment>;
  readonly run: JobRunner;
  close(): void;
}
