import { describe, expect, test } from 'vitest';
import { ratingOf } from '../../services/recommender/profile.js';
import { simulateHere } from '../support/simulate.js';

const SMALL = { rounds: 24, evaluateEvery: 100, data: { users: 80, ratingsPerUser: 25 } };
const SLOW = { schedule: 'clocks', network: { latencyMs: 80, jitterMs: 40, uploadKbps: 128, downloadKbps: 512 } };
const finalOf = async (protocol, changes) =>
  (await simulateHere({ ...SMALL, protocol: { k: 5, spareProfiles: 3, ...protocol }, ...changes })).result.final;

describe.each([
  ['in lockstep', {}],
  ['on clocks and slow links', SLOW],
])('%s', (_, changes) => {
  test('superpeer finds the exact neighbours, with one copy of each client in an index', async () => {
    const { recall, storedProfiles, peakProfiles } = await finalOf({ name: 'superpeer' }, changes);
    expect(recall).toBeGreaterThan(0.99);
    expect(storedProfiles).toBeGreaterThan(0.75);
    expect(storedProfiles).toBeLessThan(1);
    expect(peakProfiles).toBe(8);
  });

  test('pipecf finds the best of those with an identical rating, with a copy for most of its keys', async () => {
    const protocol = { name: 'pipecf', k: 5, spareProfiles: 3 };
    const { result, inputs, askAll } = await simulateHere({
      ...SMALL,
      protocol,
      similarity: { name: 'overlap' },
      ...changes,
    });
    const { train } = inputs.dataset;
    const found = (await askAll()).flatMap(({ peer, neighbours }) => {
      const own = train[peer];
      const overlap = ({ items }) => items.filter((item) => own.items.includes(item)).length / Math.sqrt(items.length);
      const agrees = (other) =>
        other !== own && own.items.some((item, at) => ratingOf(other, item) === own.ratings[at]);
      const fifth =
        train
          .filter(agrees)
          .map(overlap)
          .sort((a, b) => b - a)[4] ?? 0;
      return neighbours.filter((id) => agrees(train[id]) && overlap(train[id]) > fifth - 1e-9);
    });
    expect(found.length).toBeGreaterThan(0.97 * 5 * train.length);
    expect(result.final.storedProfiles).toBeGreaterThan(10);
  });
});

test('clients that find no super-peer make one', async () => {
  const { recall } = await finalOf({ name: 'superpeer', superShare: 0.02 }, { rounds: 60, data: { users: 8 } });
  expect(recall).toBe(1);
});

test('fewer keys make fewer copies', async () => {
  expect((await finalOf({ name: 'pipecf', keys: 3 })).storedProfiles).toBeLessThanOrEqual(3);
});

test('amplifying changes the weights, and not the search', async () => {
  const [plain, amplified] = [
    await finalOf({ name: 'pipecf', keys: 6 }),
    await finalOf({ name: 'pipecf', keys: 6, amplify: true }),
  ];
  expect(amplified.bytes).toBe(plain.bytes);
  expect(amplified.mae).not.toBe(plain.mae);
});
