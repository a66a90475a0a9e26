import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lottery } from '../../services/data/lottery.js';
import { Random } from '../../services/foundation/random.js';
import { datasetOf, refusalOf, rowsOf } from '../support/data-files.js';
import { simulateHere } from '../support/simulate.js';

const dataset = await datasetOf({});
const sum = (values) => values.reduce((total, value) => total + value, 0);
const shareOfTopFifth = (counts) => sum(counts.toSorted((a, b) => b - a).slice(0, counts.length / 5)) / sum(counts);

test('a seed repeats exactly, and another differs', async () => {
  expect((await datasetOf({})).digest).toBe(dataset.digest);
  expect((await datasetOf({}, 2)).digest).not.toBe(dataset.digest);
});

test('any size has the users and mean asked for, in whole stars, with no pair repeated', async () => {
  const size = fc.integer({ min: 2, max: 60 });
  await fc.assert(
    fc.asyncProperty(size, size, fc.nat(), async (users, ratingsPerUser, seed) => {
      const small = await datasetOf({ users, ratingsPerUser }, seed);
      const rows = rowsOf(small);
      expect([small.userIds.length, rows.length]).toEqual([users, users * ratingsPerUser]);
      expect(new Set(rows.map(([user, item]) => `${user} ${item}`)).size).toBe(rows.length);
      expect(rows.filter(([, , rating]) => ![1, 2, 3, 4, 5].includes(rating))).toEqual([]);
    }),
    { numRuns: 30 },
  );
});

test('popularity and activity have long tails', () => {
  const votes = dataset.itemIds.map(() => 0);
  for (const { items } of dataset.train) for (const item of items) votes[item]++;
  expect(shareOfTopFifth(votes)).toBeGreaterThan(0.55);
  expect(shareOfTopFifth(dataset.train.map(({ items }) => items.length))).toBeGreaterThan(0.45);
});

test('tastes cluster: users who agree on training ratings also agree on test ratings, biases aside', () => {
  const byItem = dataset.itemIds.map(() => []);
  for (const { items, ratings, mean } of dataset.train)
    items.forEach((item, at) => void byItem[item].push(ratings[at] - mean));
  const offsets = byItem.map((votes) => sum(votes) / (votes.length + 1));
  const residuals = ({ items, ratings, owner }) =>
    new Map(Array.from(items, (item, at) => [item, ratings[at] - dataset.train[owner].mean - offsets[item]]));
  const agreement = (a, b) => sum([...a].map(([item, value]) => value * (b.get(item) ?? 0)));
  const active = dataset.train.filter(({ items }) => items.length >= 150);
  const [train, held] = [active, active.map(({ owner }) => dataset.test[owner])].map((side) => side.map(residuals));
  const nearerWins = train.filter((own, user) => {
    const ranked = train
      .map((other, at) => ({ other, at, score: agreement(own, other) }))
      .filter(({ at }) => at !== user)
      .sort((a, b) => b.score - a.score);
    const heldAgreement = (group) => sum(group.map(({ other }) => agreement(held[user], other)));
    return heldAgreement(ranked.slice(0, 10)) > heldAgreement(ranked.slice(-10));
  });
  expect(nearerWins.length / active.length).toBeGreaterThan(0.8);
});

test.each([
  [1000, 1],
  [1000, 2],
  [250, 3],
  [250, 4],
])('at %i users, seed %i, exact neighbours list far better than popularity, and predict too', async (users, seed) => {
  const { result } = await simulateHere({
    seed,
    rounds: 1,
    data: { users },
    protocol: { name: 'topk' },
    evaluation: { sample: 250 },
  });
  const { globalNdcg, popularNdcg, globalMae, userMeanMae } = result.final;
  expect(globalNdcg).toBeGreaterThanOrEqual(1.5 * popularNdcg);
  expect(globalMae).toBeLessThan(userMeanMae - 0.03);
});

test('a lottery draws each index in proportion to its weight', () => {
  const weightLists = fc.array(fc.nat(20), { minLength: 1, maxLength: 12 }).filter((weights) => sum(weights) > 0);
  fc.assert(
    fc.property(weightLists, (weights) => {
      const [lottery, random] = [new Lottery(Float64Array.from(weights)), new Random(1, 'test')];
      const shares = weights.map(() => 0);
      for (let draw = 0; draw < 10_000; draw++) shares[lottery.draw(random)] += 1 / 10_000;
      for (const [index, weight] of weights.entries()) expect(shares[index]).toBeCloseTo(weight / sum(weights), 1.4);
    }),
    { numRuns: 20 },
  );
});

test.each([
  [{ split: 'time' }, /needs timestamps/],
  [{ test: 'u1.test' }, /data.test needs a training file/],
  [{ scale: { min: 2, max: 5 } }, /must cover/],
  [{ users: 1_000_000, ratingsPerUser: 1000 }, /above the limit/],
])('%j is refused', async (data, cause) => {
  expect(await refusalOf(datasetOf(data))).toMatch(cause);
});
