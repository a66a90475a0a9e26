import type { Inputs } from '../data/inputs.js';
import type { Clock } from '../foundation/clock.js';
import type { Guard } from '../host/plugins/guard.js';
import type { Registry } from '../host/plugins/registry.js';
import { similarityFor } from '../recommender/similarity/auto.js';
import type { Experiment } from '../scenario/schema.js';
import type { ExportSink } from './export/files.js';
import type { Fleet } from './fleet.js';
import type { Entry } from './journal.js';
import type { BackendName } from './result.js';

/** What an orchestrator that died has left of a run. */
export interface History {
  readonly entries: readonly Entry[];
  /** All that was given to `record` as `probes`. */
  readonly probes: AsyncIterable<readonly number[]>;
}

export interface RunContext {
  readonly experiment: Experiment;
  readonly inputs: Inputs;
  readonly registry: Registry;
  readonly fleet: Fleet;
  readonly on: BackendName;
  /** When loading began, on the clock of `performance.now`. */
  readonly startedMs: number;
  readonly signal?: AbortSignal;
  /** For the plug-ins that also run here, in the yardsticks. */
  readonly guard?: Guard;
  /** Paces the rounds. */
  readonly clock?: Clock;
  /** To go on from, on pods that still hold the run. */
  readonly history?: History;
  /** Takes the export, if one is wanted. */
  readonly exportTo?: ExportSink;
  /** Hears how slow work is getting on. */
  notify?(line: string): void;
  /** The run goes on once the entry is safe. A round comes with its probes, which only resuming needs. */
  record(entry: Entry, probes?: readonly (readonly number[])[]): void | Promise<void>;
}

/** Settles the settings that depend on the data. */
export function fittedToData(context: RunContext): RunContext {
  const { experiment, inputs } = context;
  const { similarity, notice } = similarityFor(experiment.similarity, inputs.dataset);
  const notices = inputs.notices.concat(notice ?? []);
  return { ...context, experiment: { ...experiment, similarity }, inputs: { ...inputs, notices } };
}
