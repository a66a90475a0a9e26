import { type GuestFileOptions, guestRatingsOf, readGuestRatings } from '../data/guest/read-guest.js';
import { MAX_ROUNDS } from '../foundation/fields.js';
import { InputError } from '../foundation/input-error.js';
import type { Recommendations, RecommendRequest } from '../run/recommend.js';
import { Draft, type ExperimentSource } from './experiment.js';
import { readyMadePath } from './experiment-file.js';
import { MAX_TOP, type RunOptions } from './options.js';
import { runJob } from './run.js';

/** Give one of `user`, `users` and `ratings`. */
export interface RecommendOptions extends RunOptions, GuestFileOptions {
  /** The id of a user of the data set. */
  readonly user?: string | number;
  /** Several, who are all asked in one run. */
  readonly users?: readonly (string | number)[];
  /** Someone's own ratings, who joins as a new peer: a file's path, or ratings by title or item id. */
  readonly ratings?: string | Readonly<Record<string, number>>;
  /** How many items; by default, 10. */
  readonly top?: number;
}

export async function recommend(
  experiment: ExperimentSource | Draft | undefined,
  options: RecommendOptions,
): Promise<Recommendations> {
  const { top: count = 10 } = options;
  if (!Number.isInteger(count) || count < 1 || count > MAX_TOP)
    throw new InputError(`top: expected a whole number from 1 to ${MAX_TOP} (got ${count})`);
  const request = { asker: await askerOf(options), count };
  if (options.on === 'cluster') {
    if (experiment ?? options.set ?? options.plugins?.at(0)) {
      throw new InputError(
        "--on cluster asks the peers of the release's last run, so it takes no experiment: use `kindred run` first",
      );
    }
    const { openRelease, withOrchestrator } = await import('./cluster.js');
    return withOrchestrator(openRelease(options, options.onNotice), (client) => client.recommend(request));
  }
  const draft = await Draft.of(experiment ?? defaultExperiment(), options.set);
  // No result is kept, so measuring any round but the last would only cost time.
  const hasty = 'evaluateEvery' in draft.document ? draft : draft.with('evaluateEvery', MAX_ROUNDS);
  const { result, recommendations } = await runJob(hasty, options, { request });
  if (recommendations === undefined) throw new Error(`${result.status}: ${result.error}`);
  return recommendations;
}

/** By its path, so that a file named `best` in the working directory does not take its place. */
export function defaultExperiment(): string {
  return readyMadePath('best');
}

async function askerOf({
  user,
  users,
  ratings,
  scale,
  encoding,
  onNotice,
}: RecommendOptions): Promise<RecommendRequest['asker']> {
  const given = [user, users, ratings].filter((option) => option !== undefined);
  if (given.length > 1) throw new InputError('give only one of user, users and ratings');
  if (typeof ratings === 'string') return { ratings: await readGuestRatings(ratings, { scale, encoding }, onNotice) };
  if (ratings !== undefined) return { ratings: guestRatingsOf(ratings, scale) };
  if (scale ?? encoding)
    throw new InputError('--scale and --encoding describe the file of --ratings, which is missing');
  const ids = [users ?? user ?? []].flat().map(String);
  if (ids.length === 0) throw new InputError('say for whom: --user ID or --ratings FILE');
  return { users: ids };
}
