import { createHash } from 'node:crypto';
import { InputError } from '../foundation/input-error.js';
import { range } from '../foundation/range.js';
import { createProfile, type Profile, type RatingScale } from '../recommender/profile.js';
import type { Dataset, Feedback } from './inputs.js';
import type { RatingSource, UserRatings } from './user-ratings.js';

const TRAIN = 0;
const TEST = 1;

/** The training or the test ratings of all peers, end to end. */
interface Part {
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
  readonly ratings: Float64Array;
}

/** Numbers the chosen users and the items they rated, and lays out their profiles. */
export function assembleDataset(
  source: RatingSource,
  users: readonly number[],
  feedback: Feedback,
  scale: RatingScale | null,
): Dataset {
  const all = source.ratings;
  const [inTrain, inTest] = [TRAIN, TEST].map((side) => votesByItem(all, users, side));
  const everyItem = range(all.itemIds.length);
  const items = everyItem
    .filter((item) => inTrain[item] > 0)
    .concat(everyItem.filter((item) => inTrain[item] === 0 && inTest[item] > 0));
  const numberOf = new Uint32Array(everyItem.length);
  for (const [number, item] of items.entries()) numberOf[item] = number;

  const train = gather(all, users, TRAIN, numberOf, inTrain, sum(inTrain));
  const test = gather(all, users, TEST, numberOf, inTrain, sum(inTest));
  if (test.items.length === 0) {
    throw new InputError(
      `${source.name}: leaves no test rating, as no user has a second item; if it is a matrix, write one row a rating, and else see data.columns and data.test`,
    );
  }
  const itemIds = items.map((item) => all.itemIds[item]);
  return {
    name: source.name,
    synthetic: source.synthetic,
    userIds: users.map((user) => all.userIds[user]),
    itemIds,
    titles: itemIds.map(source.titleOf),
    feedback,
    scale: scale ?? rangeOf(train.ratings),
    train: profilesOf(train),
    test: profilesOf(test),
    duplicates: all.duplicates,
    digest: digestOf([train, test]),
  };
}

function sum(counts: Uint32Array): number {
  return counts.reduce((total, count) => total + count, 0);
}

function votesByItem(
  { starts, items, isTest, itemIds }: UserRatings,
  users: readonly number[],
  side: number,
): Uint32Array {
  const votes = new Uint32Array(itemIds.length);
  for (const user of users) {
    for (let at = starts[user]; at < starts[user + 1]; at++) if (isTest[at] === side) votes[items[at]]++;
  }
  return votes;
}

function gather(
  { starts, items, ratings, isTest }: UserRatings,
  users: readonly number[],
  side: number,
  numberOf: Uint32Array,
  inTrain: Uint32Array,
  size: number,
): Part {
  const part = {
    starts: new Uint32Array(users.length + 1),
    items: new Uint32Array(size),
    ratings: new Float64Array(size),
  };
  let filled = 0;
  const append = (at: number): void => {
    part.items[filled] = numberOf[items[at]];
    part.ratings[filled++] = ratings[at];
  };
  for (const [peer, user] of users.entries()) {
    // Items that nobody rated in training have the highest numbers, so they go last.
    const untrained: number[] = [];
    for (let at = starts[user]; at < starts[user + 1]; at++) {
      if (isTest[at] !== side) continue;
      if (inTrain[items[at]] > 0) append(at);
      else untrained.push(at);
    }
    untrained.forEach(append);
    part.starts[peer + 1] = filled;
  }
  return part;
}

function profilesOf({ starts, items, ratings }: Part): Profile[] {
  return range(starts.length - 1).map((peer) =>
    createProfile(
      peer,
      items.subarray(starts[peer], starts[peer + 1]),
      ratings.subarray(starts[peer], starts[peer + 1]),
    ),
  );
}

function rangeOf(ratings: Float64Array): RatingScale {
  let min = ratings[0];
  let max = ratings[0];
  for (let i = 1; i < ratings.length; i++) {
    if (ratings[i] < min) min = ratings[i];
    if (ratings[i] > max) max = ratings[i];
  }
  return { min, max };
}

function digestOf(parts: readonly Part[]): string {
  const hash = createHash('sha256');
  for (const { starts, items, ratings } of parts) hash.update(starts).update(items).update(ratings);
  return hash.digest('hex');
}
