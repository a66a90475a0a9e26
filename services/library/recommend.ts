import { readGuestRatings } from '../data/guest.js';
import { InputError } from '../foundation/input-error.js';
import type { Recommendations, RecommendRequest } from '../run/recommend.js';
import { Draft, type ExperimentSource } from './experiment.js';
import type { RunOptions } from './options.js';
import { runJob } from './run.js';

export interface RecommendOptions extends RunOptions {
  /** A user of the data set. */
  readonly user?: string;
  /** Or a file of someone's own ratings. */
  readonly ratings?: string;
  /** How many items; by default, 10. */
  readonly top?: number;
}

export async function recommend(
  experiment: ExperimentSource | Draft | undefined,
  options: RecommendOptions,
): Promise<Recommendations> {
  const { user, ratings, top: count = 10 } = options;
  if (user === undefined && ratings === undefined) throw new InputError('say for whom: --user ID or --ratings FILE');
  const asker = user === undefined ? { ratings: await readGuestRatings(ratings as string) } : { user };
  const request: RecommendRequest = { asker, count };
  if (options.on === 'cluster') {
    if (experiment ?? options.set ?? options.plugins) {
      throw new InputError(
        "--on cluster asks the peers of the release's last run, so it takes no experiment: use `kindred run` first",
      );
    }
    const { openRelease, withOrchestrator } = await import('./cluster.js');
    return withOrchestrator(openRelease(options, options.onNotice), (client) => client.recommend(request));
  }
  const { result, recommendations } = await runJob(await Draft.of(experiment, options.set), options, { request });
  if (recommendations === undefined) throw new Error(`${result.status}: ${result.error}`);
  return recommendations;
}
