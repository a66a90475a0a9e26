/** The seeded choices of which users take part, and which of their ratings are held out. */
import { MAX_PEERS } from '../foundation/fields.js';
import { InputError } from '../foundation/input-error.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import { formatCount } from '../foundation/wording.js';
import type { RatingSource, UserRatings } from './user-ratings.js';

/** The users that become peers, in order of peer id. The test file never moves a training user or changes a sample. */
export function chooseUsers({ name, ratings }: RatingSource, wanted: number | null, seed: number): number[] {
  const { starts, isTest, userIds } = ratings;
  const trained: number[] = [];
  const testOnly: number[] = [];
  for (const user of range(userIds.length)) {
    if (starts[user] === starts[user + 1]) continue;
    (isTest.subarray(starts[user], starts[user + 1]).includes(0) ? trained : testOnly).push(user);
  }
  if (wanted !== null && wanted > trained.length) {
    throw new InputError(`data.users is ${formatCount(wanted)}, but ${name} has only ${formatCount(trained.length)}`);
  }
  const users =
    wanted === null
      ? trained.concat(testOnly)
      : new Random(seed, 'users').sample(trained, wanted).sort((a, b) => a - b);
  if (users.length < 2) throw new InputError(`${name}: has only one user, and a run needs at least 2`);
  if (users.length > MAX_PEERS) {
    throw new InputError(
      `${name}: has ${formatCount(users.length)} users; sample at most ${formatCount(MAX_PEERS)} with data.users`,
    );
  }
  return users;
}

/** Marks each user's test ratings: the latest where there are times, and otherwise, or among ties, random ones. */
export function markTestRatings({ starts, times, isTest }: UserRatings, trainFraction: number, seed: number): void {
  const random = new Random(seed, 'split');
  for (let user = 0; user + 1 < starts.length; user++) {
    const start = starts[user];
    const count = starts[user + 1] - start;
    const trainCount = Math.max(1, Math.min(count - 1, Math.round(count * trainFraction)));
    let wanted = count - trainCount;
    if (times) {
      const latestFirst = random.shuffled(range(count)).sort((a, b) => times[start + b] - times[start + a]);
      for (let i = 0; i < wanted; i++) isTest[start + latestFirst[i]] = 1;
      continue;
    }
    for (let i = 0; wanted > 0; i++) {
      if (random.below(count - i) >= wanted) continue;
      isTest[start + i] = 1;
      wanted--;
    }
  }
}
