/** The library. Plug-ins import it too, so what runs an experiment is loaded only when it is first called. */
import { wrappable } from './host/plugins/extend.js';
import type { ExperimentSource } from './library/experiment.js';
import { type RunOptions, snapshot } from './library/options.js';
import type { RecommendOptions } from './library/recommend.js';
import type { SweepOptions, SweepResult } from './library/sweep.js';
import { protocols as builtInProtocols } from './protocols/built-ins.js';
import type { RecommendationList } from './run/recommendation-list.js';
import type { Result } from './run/result.js';

export { InputError } from './foundation/input-error.js';
export type { ExperimentDocument } from './library/experiment.js';
export type { Changes, ReleaseOptions } from './library/options.js';
export type { SweepProgress, SweepSummary } from './library/sweep.js';
export * from './protocols/plugin.js';
export { predictors, rankers, similarities } from './recommender/built-ins.js';
export type { Estimate } from './report/estimate.js';
export type { PointSummary } from './report/summary.js';
export type { Entry } from './run/journal.js';
export type { Fallback, RecommendedItem } from './run/recommendation-list.js';
export type { BackendName, Ledger, RecordedEvent, Round, Status } from './run/result.js';
export type { Experiment } from './scenario/schema.js';
export type { ExperimentSource, RecommendationList, RecommendOptions, Result, RunOptions, SweepOptions, SweepResult };

export const protocols = wrappable(builtInProtocols);

/**
 * Runs one experiment. It resolves with a result however the run ends, so look at its `status`, and rejects with an
 * `InputError` if the run could not start.
 */
export async function run(experiment: ExperimentSource = {}, options: RunOptions = {}): Promise<Result> {
  const request = snapshot('run', experiment, options);
  return (await import('./library/run.js')).run(...request);
}

/** Runs every point of an experiment's `sweep` with every seed, or what is left of that in the folder `out`. */
export async function sweep(experiment: ExperimentSource, options: SweepOptions = {}): Promise<SweepResult> {
  const request = snapshot('sweep', experiment, options);
  return (await import('./library/sweep.js')).sweep(...request);
}

/** One list, or with `users` a list for each. */
type ListsFor<Options> = Options extends { users: readonly unknown[] } ? RecommendationList[] : RecommendationList;

/** Runs the experiment, by default `best`, or takes the peers that a release holds, and asks for their top items. */
export function recommend<Options extends RecommendOptions>(
  ...call: [options: Options] | [experiment: ExperimentSource, options: Options]
): Promise<ListsFor<Options>>;
export async function recommend(
  ...call: [RecommendOptions] | [ExperimentSource, RecommendOptions]
): Promise<RecommendationList | readonly RecommendationList[]> {
  const [experiment, options] =
    call.length === 2 ? snapshot('recommend', ...call) : snapshot('recommend', undefined, call[0] ?? {});
  const lists = await (await import('./library/recommend.js')).recommend(experiment, options);
  return options.users ? lists : lists[0];
}
