import { MAX_PEERS } from '../foundation/fields.js';
import { InputError } from '../foundation/input-error.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import { formatCount } from './limits.js';
import type { RatingSource } from './user-ratings.js';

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
