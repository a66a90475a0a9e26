import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { DataSize } from '../data/expected-size.js';
import { InputError } from '../foundation/input-error.js';
import { groupResults } from '../report/groups.js';
import { identicalPoints } from '../report/identical-points.js';
import { jsonText, saveNewFile } from '../report/output-folder.js';
import { type PointSummary, summarise } from '../report/summary.js';
import { exportingTo } from '../run/export/files.js';
import type { Backend } from '../run/job.js';
import { simulationsThatFit } from '../run/memory.js';
import { FORMAT_VERSION, type Result, type Status } from '../run/result.js';
import { executeSweep, MemoryStore, type SweepStore } from '../sweep/execute.js';
import { ignoredSettings } from '../sweep/ignored-settings.js';
import { codeOf, type Manifest, manifestOf } from '../sweep/manifest.js';
import { type Plan, planSweep } from '../sweep/plan.js';
import { SweepFolder } from '../sweep/sweep-folder.js';
import { withBackend } from './backend.js';
import { Draft, type ExperimentSource } from './experiment.js';
import { listening, pluginsOf, type SharedOptions } from './options.js';

export interface SweepProgress {
  readonly planned: number;
  /** The runs that are complete, those of earlier attempts too. */
  readonly finished: number;
  /** How many go at once. */
  readonly jobs: number;
  readonly folder: string | null;
}

export interface SweepOptions extends SharedOptions {
  /** A folder to keep the results in, or to resume; `true` makes a new one in results/. By default nothing is written. */
  readonly out?: string | true;
  /** Whether each run writes an export, into a folder of its own in `exports/` of `out`. */
  readonly export?: boolean;
  /** How many simulated runs go at once; by default, one per core, or as many as fit in memory. */
  readonly jobs?: number;
  /** Plug-in values cannot be compared, so a folder made with them resumes only under the same label as before. */
  readonly pluginVersion?: string;
  /** Called once every point and its data have been checked. */
  onStart?(progress: SweepProgress): void;
  /** Called as each run ends, however it does. `label` names its variant and varied values. */
  onResult?(result: Result, progress: SweepProgress & { readonly label: string }): void;
}

/** What summary.json holds. */
export interface SweepSummary {
  readonly formatVersion: typeof FORMAT_VERSION;
  readonly status: Status;
  readonly name: string;
  readonly runs: { readonly planned: number; readonly finished: number };
  /** Those of the complete runs, each once, and of settings that were varied to no effect. */
  readonly notices: readonly string[];
  readonly points: readonly PointSummary[];
}

export interface SweepResult extends SweepSummary {
  /** The complete runs, point by point and then seed by seed. Only one keeps the links of its overlay. */
  readonly results: readonly Result[];
  /** The runs that failed or were stopped, which are in no mean. */
  readonly unfinished: readonly Result[];
  readonly folder: string | null;
}

export async function sweep(experiment: ExperimentSource | Draft, options: SweepOptions): Promise<SweepResult> {
  const { on = 'sim', out, jobs = 1, onNotice } = options;
  if (!Number.isInteger(jobs) || jobs < 1) throw new InputError(`jobs: expected a whole number from 1 (got ${jobs})`);
  if (options.export && (options.export !== true || out === undefined))
    throw new InputError('export: a sweep takes `export: true`, and writes into its folder `out`');
  const draft = await Draft.of(experiment, options.set);
  const path = out === true ? undefined : out;
  if (out !== undefined) await SweepFolder.check(path);
  const told = new Set<string>();
  // Each seed reads the data again, and would repeat what there is to say about it.
  const tellOnce = (line: string): void => {
    if (!told.has(line)) onNotice?.(line);
    told.add(line);
  };
  return withBackend(options, async (backend) => {
    const document = { ...draft.document, sweep: draft.document.sweep ?? {} };
    const plan = await draft.check(() => planSweep(document, (point) => draft.resolve(point, backend), draft.setKeys));
    const { manifest, sizes } = await manifestOf(
      plan,
      { on, plugins: await backend.fingerprint(), values: labelOfValues(options) },
      tellOnce,
      options.signal,
    );
    const isKept = out !== undefined && !options.signal?.aborted;
    const store = isKept ? await SweepFolder.open(path, plan, manifest) : new MemoryStore();
    const unfinished = await makeRuns({ plan, manifest, sizes, store, backend }, { ...options, onNotice: tellOnce });
    const results = await store.finished();
    const groups = groupResults(results);
    const wasStopped = options.signal?.aborted || unfinished.some(({ status }) => status === 'interrupted');
    const summary: SweepSummary = {
      formatVersion: FORMAT_VERSION,
      status: results.length === plan.runs.length ? 'complete' : wasStopped ? 'interrupted' : 'failed',
      name: plan.name,
      runs: { planned: plan.runs.length, finished: results.length },
      notices: [...new Set(results.flatMap(({ notices }) => notices)), ...identicalPoints(groups)],
      points: summarise(groups),
    };
    if (store.path !== null && summary.status === 'complete')
      await saveNewFile(join(store.path, 'summary.json'), jsonText(summary));
    return { ...summary, results, unfinished, folder: store.path };
  });
}

function labelOfValues(options: SweepOptions): string | undefined {
  return pluginsOf(options).pluginValues.length > 0 ? (options.pluginVersion ?? randomUUID()) : undefined;
}

interface Campaign {
  readonly plan: Plan;
  readonly manifest: Manifest;
  readonly sizes: readonly DataSize[];
  readonly store: SweepStore;
  readonly backend: Backend;
}

/** Gives the runs that did not complete. */
async function makeRuns(campaign: Campaign, options: SweepOptions): Promise<Result[]> {
  const { plan, manifest, sizes, store, backend } = campaign;
  // Real processes compete for the same cores and clock, a release takes one run at a time, and values share a thread.
  const isParallel = (options.on ?? 'sim') === 'sim' && pluginsOf(options).pluginValues.length === 0;
  const fit = simulationsThatFit(sizes.map((size, index) => ({ experiment: plan.runs[index].experiment, size })));
  const progress = {
    planned: plan.runs.length,
    finished: plan.runs.filter((_, index) => store.isFinished(index)).length,
    jobs: isParallel ? (options.jobs ?? Math.min(availableParallelism(), fit)) : 1,
    folder: store.path,
  };
  const unfinished: Result[] = [];
  const ignored = ignoredSettings(plan, backend.registry, manifest.runs);
  for (const notice of ignored.flat()) options.onNotice?.(notice);
  const unexported = plan.runs.filter((_, index) => store.isFinished(index) && !store.hasExport?.(index)).length;
  if (options.export && unexported > 0)
    options.onNotice?.(
      `finished runs are not made again, which leaves ${unexported} without an export; for all, name another folder`,
    );
  options.onStart?.({ ...progress });
  await executeSweep(plan, store, {
    concurrency: progress.jobs,
    signal: options.signal,
    async run(index, signal) {
      const { experiment } = plan.runs[index];
      const ticket = options.on === 'cluster' ? await store.ticketFor?.(index) : undefined;
      const { result } = await exportingTo(
        options.export ? await store.freeExportFolder?.(index) : undefined,
        (exportFolder) =>
          listening(experiment, { ...options, signal }, (listener) =>
            backend.run({ experiment, exportFolder, ticket }, listener),
          ),
      );
      const change = await changeDuring(result, index, campaign);
      if (change) {
        const error = `${change} changed while the sweep ran`;
        await store.save(index, { ...result, status: 'failed', error });
        throw new InputError(`${error}, so its last run is left out`);
      }
      return { ...result, notices: [...result.notices, ...ignored[index]] };
    },
    onResult(result, { label }) {
      if (result.status === 'complete') progress.finished++;
      else unfinished.push(result);
      options.onResult?.(result, { ...progress, label });
    },
  });
  return unfinished;
}

/** Each run reads its data and loads its code anew, so either may not be what the sweep began with. */
async function changeDuring(
  result: Result,
  index: number,
  { manifest, backend }: Campaign,
): Promise<string | undefined> {
  const { data, experiment, status } = result;
  if (data && data.digest !== manifest.runs[index].ratings) return `${experiment.data.source}: the data`;
  // One that was stopped is in no mean, and its back end may be out of reach.
  if (status !== 'complete' || isDeepStrictEqual(await backend.fingerprint(), manifest.plugins)) return undefined;
  return codeOf(manifest);
}
