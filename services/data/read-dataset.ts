import { InputError } from '../foundation/input-error.js';
import { counted, formatCount } from '../foundation/wording.js';
import { assembleDataset } from './assemble.js';
import type { Dataset } from './inputs.js';
import { MAX_RATINGS, SLOW_FROM_USERS } from './limits.js';
import type { Notices } from './notices.js';
import { type DataSettings, DEFAULT_SYNTHETIC_USERS, type InputSettings } from './settings.js';
import { chooseUsers, markTestRatings } from './split.js';
import { generateRatings, SYNTHETIC_SCALE } from './synthetic.js';
import type { RatingSource } from './user-ratings.js';

/** The data set, and the ids of all the source's users, whether sampled or not. */
export async function readDataset(
  { data, seed }: InputSettings,
  notices: Notices,
): Promise<{ dataset: Dataset; sourceUserIds: readonly string[] }> {
  if (data.scale && data.scale.min >= data.scale.max) throw new InputError('data.scale: min must be below max');
  const source =
    data.source === 'synthetic'
      ? syntheticSource(data, seed, notices)
      : await (await import('./ratings/file-source.js')).readFileSource(data, notices);
  if (data.test === null) markTestRatings(source.ratings, data.trainFraction, seed);
  const feedback = source.feedback ?? (data.feedback === 'implicit' ? 'implicit' : 'ratings');
  if (feedback === 'implicit') source.ratings.ratings.fill(1);
  const users = chooseUsers(source, data.users, seed);
  const dataset = assembleDataset(source, users, feedback, feedback === 'implicit' ? null : data.scale);
  if (!source.synthetic) notices.add(source.name, summaryOf(dataset));
  return { dataset, sourceUserIds: source.ratings.userIds };
}

function summaryOf({ feedback, scale, userIds, itemIds, train, test }: Dataset): string {
  const rows = [...train, ...test].reduce((sum, { items }) => sum + items.length, 0);
  const size = `by ${counted(userIds.length, 'user')} of ${counted(itemIds.length, 'item')}`;
  return feedback === 'implicit'
    ? `implicit feedback: ${counted(rows, 'choice')} ${size}, each counted as one like`
    : `${counted(rows, 'rating')} ${size}, on a scale of ${scale.min} to ${scale.max}`;
}

function syntheticSource(data: DataSettings, seed: number, notices: Notices): RatingSource {
  const users = data.users ?? DEFAULT_SYNTHETIC_USERS;
  if (data.test !== null) throw new InputError('data.test needs a training file in data.source, which is synthetic');
  if (data.url !== null) throw new InputError('data.url needs a MovieLens name in data.source, which is synthetic');
  if (data.split === 'time') throw new InputError('data.split: time needs timestamps, and synthetic data has none');
  if (data.scale && (data.scale.min > SYNTHETIC_SCALE.min || data.scale.max < SYNTHETIC_SCALE.max)) {
    throw new InputError(
      `data.scale must cover the synthetic ratings, ${SYNTHETIC_SCALE.min} to ${SYNTHETIC_SCALE.max}`,
    );
  }
  if (users * data.ratingsPerUser > MAX_RATINGS) {
    throw new InputError(`data.users × data.ratingsPerUser is above the limit of ${formatCount(MAX_RATINGS)} ratings`);
  }
  return generateRatings(users, data.ratingsPerUser, seed, (done) => {
    if (users >= SLOW_FROM_USERS)
      notices.progress(`generating ${counted(users, 'synthetic user')}: ${Math.floor((100 * done) / users)}%`);
  });
}
