import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import type { RatingScale } from '../recommender/profile.js';
import { Lottery } from './lottery.js';
import { normal, Tastes } from './tastes.js';
import type { RatingSource } from './user-ratings.js';

export const SYNTHETIC_SCALE: RatingScale = { min: 1, max: 5 };

const MIN_RATINGS = 20;
/** Of a film picked blindly. Users pick films that are popular and suit them, so the mean rating is near 3.5. */
const MEAN_RATING = 2.65;
/** Standard deviations of the terms of a rating, in stars. */
const SPREAD = { user: 0.42, item: 0.42, popularity: 0.25, taste: 0.65, noise: 0.74 };
/** A film that suits a subcluster one standard deviation better is e to this power times as likely to be chosen there. */
const CHOOSINESS = 2.2;
/** The share of a film's audience that comes to it whatever their taste. */
const CASUAL_SHARE = 0.1;
const PROGRESS_EVERY_USERS = 100_000;

/** Seeded ratings with the shape of MovieLens: biases, taste clusters, and long tails of popularity and activity. */
export function generateRatings(
  users: number,
  ratingsPerUser: number,
  seed: number,
  onProgress?: (usersDone: number) => void,
): RatingSource {
  const random = new Random(seed, 'synthetic');
  // MovieLens has 1,700 films at 1,000 users and 10,000 at 70,000.
  const itemCount = Math.max(Math.round(1700 * (users / 1000) ** 0.42), 8 * ratingsPerUser);
  const { popularity, biases } = drawCatalogue(itemCount, random);
  const tastes = new Tastes(itemCount, random);
  const choices = choicesBySubcluster(popularity, tastes);
  const starts = drawActivity(users, ratingsPerUser, Math.floor(itemCount / 2), random);
  const items = new Uint32Array(starts[users]);
  const ratings = new Float64Array(items.length);
  const lastRater = new Int32Array(itemCount).fill(-1);

  for (let user = 0; user < users; user++) {
    if (user % PROGRESS_EVERY_USERS === 0) onProgress?.(user);
    const subcluster = random.below(choices.length);
    const taste = tastes.drawTaste(subcluster);
    const mean = MEAN_RATING + SPREAD.user * normal(random);
    for (let at = starts[user]; at < starts[user + 1]; ) {
      const item = choices[subcluster].draw(random);
      if (lastRater[item] === user) continue;
      lastRater[item] = user;
      items[at++] = item;
    }
    items.subarray(starts[user], starts[user + 1]).sort();
    for (let at = starts[user]; at < starts[user + 1]; at++) {
      // Triangular with variance 1, which is much cheaper than a normal draw.
      const noise = (random.next() - random.next()) * Math.sqrt(6);
      const stars = mean + biases[items[at]] + SPREAD.taste * tastes.affinity(taste, items[at]) + SPREAD.noise * noise;
      ratings[at] = Math.max(SYNTHETIC_SCALE.min, Math.min(SYNTHETIC_SCALE.max, Math.floor(stars + 0.5)));
    }
  }

  const idsFromOne = (count: number): string[] => range(count).map((index) => String(index + 1));
  const isTest = new Uint8Array(items.length);
  return {
    name: 'synthetic',
    synthetic: true,
    ratings: {
      userIds: idsFromOne(users),
      itemIds: idsFromOne(itemCount),
      starts,
      items,
      ratings,
      isTest,
      duplicates: 0,
    },
    titleOf: (itemId) => `Synthetic film ${itemId}`,
  };
}

/** Popularity has a long tail, and popular films tend to be better. */
function drawCatalogue(itemCount: number, random: Random): { popularity: number[]; biases: Float64Array } {
  const ranks = random.shuffled(range(itemCount));
  const popularity = ranks.map((rank) => (rank + 30) ** -0.5 * Math.exp((-3.5 * rank) / itemCount));
  const biases = Float64Array.from(
    ranks,
    (rank) => SPREAD.item * normal(random) + SPREAD.popularity * Math.sqrt(12) * (0.5 - rank / itemCount),
  );
  return { popularity, biases };
}

/** How each subcluster picks its films. Popularity sets the size of a film's audience, and taste who is in it. */
function choicesBySubcluster(popularity: readonly number[], tastes: Tastes): Lottery[] {
  const { centres } = tastes;
  const weights = centres.map(() => new Float64Array(popularity.length));
  const appeals = new Float64Array(centres.length);
  for (const [item, audience] of popularity.entries()) {
    let total = 0;
    for (let subcluster = 0; subcluster < centres.length; subcluster++) {
      appeals[subcluster] = Math.exp(CHOOSINESS * tastes.affinity(centres[subcluster], item));
      total += appeals[subcluster];
    }
    for (let subcluster = 0; subcluster < centres.length; subcluster++) {
      const share = CASUAL_SHARE / centres.length + ((1 - CASUAL_SHARE) * appeals[subcluster]) / total;
      weights[subcluster][item] = audience * share;
    }
  }
  return weights.map((ofSubcluster) => new Lottery(ofSubcluster));
}

/** Where each user's ratings start. Counts are a floor plus a log-normal share of the rest, so their mean is exact. */
function drawActivity(users: number, mean: number, most: number, random: Random): Uint32Array {
  const least = Math.max(2, Math.min(MIN_RATINGS, Math.floor(mean / 2)));
  const weights = range(users).map(() => Math.exp(1.1 * normal(random)));
  const counts = new Uint32Array(users);
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0);
  let ratingsLeft = users * (mean - least);
  // The most active go first, so that what the cap takes from them passes to the others.
  for (const user of range(users).sort((a, b) => weights[b] - weights[a])) {
    const extra = Math.min(most - least, Math.round((ratingsLeft * weights[user]) / weightLeft));
    counts[user] = least + extra;
    ratingsLeft -= extra;
    weightLeft -= weights[user];
  }
  const starts = new Uint32Array(users + 1);
  for (let user = 0; user < users; user++) starts[user + 1] = starts[user] + counts[user];
  return starts;
}
