import { sizeOf } from '../data/expected-size.js';
import type { Inputs } from '../data/inputs.js';
import { readInputs } from '../data/read-inputs.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import { Registry } from '../host/plugins/registry.js';
import type { Plugin } from '../protocols/plugin.js';
import type { Experiment } from '../scenario/schema.js';
import type { RunContext } from './context.js';
import { folderSink } from './export/files.js';
import { assembleResult, closingEntry, type Entry, endingOf, openingEntry } from './journal.js';
import { checkMemory, type Room } from './memory.js';
import { askersOf, type Recommendations, type RecommendRequest, recommend } from './recommend.js';
import type { BackendName, Result } from './result.js';
import { Run } from './run.js';

/** One run, as any back end takes it. */
export interface Job {
  readonly experiment: Experiment;
  /** Paths of plug-in modules. */
  readonly plugins: readonly string[];
  /** Plug-ins that live in the caller's thread, and cannot leave it. */
  readonly pluginValues?: readonly Plugin[];
  /** The memory that it must fit into. */
  readonly room: Room;
  /** A release that already has a live or complete run with this ticket gives that one, and starts no other. */
  readonly ticket?: string;
  /** What to ask the peers once the rounds are over. */
  readonly request?: RecommendRequest;
  /** An empty folder for the export, if one is wanted. */
  readonly exportFolder?: string;
}

export interface JobListener {
  /** Aborting ends the run as `interrupted`, with its rounds so far. */
  readonly signal?: AbortSignal;
  onEntry?(entry: Entry): void;
  /** A line for the user, such as the progress of a download. */
  onNotice?(line: string): void;
  /** What the run's own threads and processes print, which is otherwise dropped. */
  onOutput?(text: string): void;
}

export interface JobOutcome {
  readonly result: Result;
  readonly recommendations?: Recommendations;
}

/** Resolves with a result however the run ends. It rejects with an `InputError` if the run could not start. */
export type JobRunner = (job: Job, listener?: JobListener) => Promise<JobOutcome>;

/** Where experiments are sent. It knows its own plug-ins. */
export interface Backend {
  /** What is known of them in this process: for a release, only the built-ins. */
  readonly registry: Registry;
  /** Fills in a document's defaults, or throws an `InputError`, also if it cannot fit in memory. A release has its own pod count. */
  resolve(document: unknown): Promise<Experiment>;
  run(job: Omit<Job, 'plugins' | 'pluginValues' | 'room'>, listener: JobListener): Promise<JobOutcome>;
  /** Names the plug-in code that a run would load now. */
  fingerprint(): Promise<string[]>;
}

/** A job with its code loaded and its files read. */
export interface PreparedJob extends Job {
  readonly registry: Registry;
  readonly inputs: Inputs;
  readonly startedMs: number;
}

export async function loadRegistry({
  plugins,
  pluginValues = [],
}: Pick<Job, 'plugins' | 'pluginValues'>): Promise<Registry> {
  const registry = await Registry.load(plugins);
  try {
    for (const plugin of pluginValues.flat()) registry.addPlugin(plugin);
  } catch (error) {
    throw new InputError(`plugins: ${messageOf(error).replace('its default export', 'a value')}`);
  }
  return registry;
}

export async function prepareJob(job: Job, onNotice?: (line: string) => void): Promise<PreparedJob> {
  const startedMs = performance.now();
  const registry = await loadRegistry(job);
  const inputs = await readInputs(job.experiment, onNotice);
  checkMemory(job.experiment, sizeOf(inputs), job.room);
  if (job.request) askersOf(inputs.dataset, job.request);
  return { ...job, registry, inputs, startedMs };
}

/** Plays the job's rounds on a fleet, and then puts its request to the peers. */
export async function playJob(
  { experiment, inputs, registry, startedMs, request, exportFolder }: PreparedJob,
  venue: Omit<RunContext, keyof PreparedJob>,
): Promise<Recommendations | undefined> {
  const exportTo = exportFolder === undefined ? undefined : folderSink(exportFolder);
  const run = new Run({ experiment, inputs, registry, startedMs, exportTo, ...venue });
  await run.execute();
  return request && recommend(run, request);
}

/** Keeps the journal of what `play` records, and closes it however that ends. */
export async function keepJournal(
  { experiment }: Job,
  on: BackendName,
  { signal, onEntry }: JobListener,
  play: (record: (entry: Entry) => void) => Promise<Recommendations | undefined>,
): Promise<JobOutcome> {
  const entries: Entry[] = [];
  const record = (entry: Entry): void => {
    entries.push(entry);
    onEntry?.(entry);
  };
  let recommendations: Recommendations | undefined;
  record(openingEntry(experiment, on));
  try {
    signal?.throwIfAborted();
    recommendations = await play(record);
    record(closingEntry('complete', null));
  } catch (error) {
    if (error instanceof InputError && !entries.some(({ round }) => round)) throw error;
    record(endingOf(error, signal));
  }
  return { result: assembleResult(entries), recommendations };
}
