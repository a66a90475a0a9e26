import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import type { UserRatings } from './user-ratings.js';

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
