import { sortNaturally } from '../ids.js';
import type { UserRatings } from '../user-ratings.js';
import type { RatingRows } from './rating-rows.js';

/** Above MAX_RATINGS, and small enough that MAX_IDS times it is exact in a double. */
const ROW_SPAN = 2 ** 27;

/**
 * Sorts the rows by user and item. Of a repeated pair the last row is kept, unless that would put a test rating in the
 * place of a training rating. `overlap` counts the test rows left out for that reason, and `belowFloor` the rows that record no choice.
 */
export function groupByUser(
  rows: RatingRows,
  trainingRows: number,
): { ratings: UserRatings; overlap: number; belowFloor: number } {
  const users = sortNaturally(rows.userIds.ids);
  const items = sortNaturally(rows.itemIds.ids);
  const { keys, ends } = bucketByUser(rows, users.ranks, items.ranks);
  const starts = new Uint32Array(ends.length + 1);
  const keptItems = new Uint32Array(keys.length);
  const times = rows.times && new Float64Array(keys.length);
  const isTest = new Uint8Array(keys.length);
  // A key is spent before its place is written, so the ratings can take over the keys' memory.
  const ratings = keys;
  let kept = 0;
  let overlap = 0;
  let belowFloor = 0;
  for (let user = 0, at = 0; user < ends.length; user++) {
    keys.subarray(at, ends[user]).sort();
    for (; at < ends[user]; at++) {
      const item = Math.floor(keys[at] / ROW_SPAN);
      const row = keys[at] - item * ROW_SPAN;
      const rating = rows.ratings.at(row);
      if (rating <= rows.floor) {
        belowFloor++;
        continue;
      }
      if (kept === starts[user] || keptItems[kept - 1] !== item) {
        kept++;
      } else if (row >= trainingRows && isTest[kept - 1] === 0) {
        overlap++;
        continue;
      }
      keptItems[kept - 1] = item;
      ratings[kept - 1] = rating;
      isTest[kept - 1] = Number(row >= trainingRows);
      if (times && rows.times) times[kept - 1] = rows.times.at(row);
    }
    starts[user + 1] = kept;
  }
  return {
    ratings: {
      userIds: users.sorted,
      itemIds: items.sorted,
      starts,
      items: keptItems.subarray(0, kept),
      ratings: ratings.subarray(0, kept),
      times: times?.subarray(0, kept),
      isTest: isTest.subarray(0, kept),
      duplicates: keys.length - kept - belowFloor,
    },
    overlap,
    belowFloor,
  };
}

/** Each user's rows, side by side, as keys that sort by item and then by row. */
function bucketByUser(
  { users, items }: RatingRows,
  userRanks: Uint32Array,
  itemRanks: Uint32Array,
): { keys: Float64Array; ends: Uint32Array } {
  const next = new Uint32Array(userRanks.length + 1);
  for (let row = 0; row < users.length; row++) next[userRanks[users.at(row)] + 1]++;
  for (let user = 1; user < next.length; user++) next[user] += next[user - 1];
  const keys = new Float64Array(users.length);
  for (let row = 0; row < users.length; row++) {
    keys[next[userRanks[users.at(row)]]++] = itemRanks[items.at(row)] * ROW_SPAN + row;
  }
  return { keys, ends: next.subarray(0, -1) };
}
