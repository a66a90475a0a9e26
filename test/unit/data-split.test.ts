import fc from 'fast-check';
import { expect, test } from 'vitest';
import { datasetOf, fileOf, refusalOf, rowsOf, tableOf } from '../support/data-files.js';

const grid = (users, items) =>
  Array.from({ length: users * items }, (_, at) => [Math.floor(at / items) + 1, (at % items) + 1, (at % 5) + 1]);

test('each user holds trainFraction of their ratings, and at least one on each side', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 30 }), fc.integer({ min: 1, max: 99 }), async (items, percent) => {
      const rows = grid(3, items);
      const dataset = await datasetOf({ source: fileOf(tableOf(rows)), trainFraction: percent / 100 });
      const wanted = Math.min(items - 1, Math.max(1, (items * percent) / 100));
      for (const profile of dataset.train) expect(Math.abs(profile.items.length - wanted)).toBeLessThan(0.501);
      expect(rowsOf(dataset).map(String).sort()).toEqual(rows.map(String).sort());
      for (const { items } of [...dataset.train, ...dataset.test]) expect(items).toEqual(items.toSorted());
    }),
  );
});

test('the seed decides the split and the sample', async () => {
  const data = { source: fileOf(tableOf(grid(40, 10))), users: 10 };
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => datasetOf(data, seed)));
  expect(again).toEqual(first);
  expect(first.userIds).toHaveLength(10);
  expect(other.userIds).not.toEqual(first.userIds);
  expect(await refusalOf(datasetOf({ ...data, users: 41 }))).toMatch(/data.users is 41, but .* only 40/);
});

test.each([
  ['999', '1000'],
  ['2020-01-31', '2020-2-1'],
  ['2020-01-01T12:00:00+05:30', '2020-01-01 07:00'],
  ['31.01.2020', '01.02.2020'],
  ['31 Jan 2020', 'February 1, 2020'],
  ['999,000,000', '1,260,759,144'],
])('a split by time tests on the latest: %s precedes %s', async (early, late) => {
  const rows = [
    [1, 'a', 1, late],
    [1, 'b', 2, early],
    [2, 'a', 3, early],
    [2, 'b', 4, late],
  ];
  const dataset = await datasetOf({ source: fileOf(tableOf(rows, '\t')), split: 'time' });
  expect(rowsOf(dataset, dataset.test)).toEqual([
    ['1', 'a', 1],
    ['2', 'b', 4],
  ]);
});

test.each([
  ['1,7,3\n', /line 1: has no timestamp/],
  ['1,7,3,01/02/2020\n', /line 1: .* the day or the month first/],
  ['1,7,3,1.26E+09\n', /line 1: .* lost digits/],
  ['1,7,3,soon\n', /line 1: .* no number or date/],
])('a split by time refuses %j', async (text, cause) => {
  expect(await refusalOf(datasetOf({ source: fileOf(text), split: 'time' }))).toMatch(cause);
});

test('a user with one rating holds it, and a user found only in the test file is a peer with none', async () => {
  const split = await datasetOf({ source: fileOf('1,7,3\n2,7,4\n2,8,5\n') });
  expect([split.train[0].mean, split.test[0].items.length]).toEqual([3, 0]);
  const ready = await datasetOf({ source: fileOf('5,7,3\n6,7,4\n'), test: fileOf('1,2,5\n') });
  expect([ready.userIds, ready.itemIds]).toEqual([
    ['5', '6', '1'],
    ['7', '2'],
  ]);
  expect([ready.train[2].items.length, ready.train[2].mean]).toEqual([0, 0]);
});

test('no test file changes the numbers, the scale or the profiles of the training data', async () => {
  const source = fileOf(tableOf(grid(4, 4).map(([user, item, rating]) => [2 * user, 2 * item, rating])));
  const training = ({ userIds, itemIds, scale, train }) => [
    userIds.slice(0, 4),
    itemIds.slice(0, 4),
    scale,
    train.slice(0, 4),
  ];
  const baseline = training(await datasetOf({ source, test: fileOf('2,9,3\n') }));
  const row = fc.tuple(fc.nat(10), fc.nat(10), fc.integer({ min: 0, max: 10 }));
  await fc.assert(
    fc.asyncProperty(fc.array(row), async (rows) => {
      const test = fileOf(tableOf([[2, 9, 3], ...rows]));
      expect(training(await datasetOf({ source, test }))).toEqual(baseline);
    }),
  );
});
