import { expect, test } from 'vitest';
import { MIB } from '../../services/foundation/memory.js';
import { Random } from '../../services/foundation/random.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { gossipMf } from '../../services/protocols/gossip-mf/gossip-mf.js';
import { Model } from '../../services/protocols/gossip-mf/model.js';
import { askGuest } from '../../services/run/guest.js';
import { checkMemory } from '../../services/run/memory.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { u1 } from '../support/movielens.js';
import { profileOf } from '../support/profiles.js';
import { simulateHere } from '../support/simulate.js';

const SCALE = { min: 1, max: 5 };
const SETTINGS = { rank: 3, learningRate: 0.05, regularization: 0.1, passes: 4 };
const SMALL = { rounds: 20, evaluateEvery: 100, data: { users: 60 }, protocol: { name: 'gossip-mf' } };

test('training takes the published steps, each from the old values', () => {
  const ratings = { 2: 5, 4: 1, 7: 3 };
  const model = new Model(8, SCALE, SETTINGS, new Random(1, 'test'));
  model.train(profileOf(0, ratings));
  const random = new Random(1, 'test');
  const fresh = () => ({ factors: [0, 0, 0].map(() => random.next() * Math.sqrt(4 / 3)), bias: 0.5 });
  const user = fresh();
  const rows = Object.entries(ratings).map(([item, rating]) => ({ item: Number(item), rating, ...fresh() }));
  const predict = (row) => row.factors.reduce((sum, y, f) => sum + y * user.factors[f], user.bias + row.bias);
  for (const row of [rows, rows, rows, rows].flat()) {
    const [error, x, y] = [row.rating - predict(row), user.factors, row.factors];
    row.factors = y.map((value, f) => value + 0.05 * (error * x[f] - 0.1 * value));
    user.factors = x.map((value, f) => value + 0.05 * (error * y[f] - 0.1 * value));
    row.bias += 0.05 * error;
    user.bias += 0.05 * error;
  }
  for (const row of rows) expect(model.predict(row.item)).toBeCloseTo(predict(row), 5);
});

test('ratings out of 100 give the same model as stars', () => {
  const trained = (scale, ratings) => {
    const model = new Model(3, scale, SETTINGS, new Random(1, 'test'));
    model.train(profileOf(0, ratings));
    return model.predict(2);
  };
  expect(trained({ min: 0, max: 100 }, { 1: 0, 2: 75 })).toBeCloseTo(25 * (trained(SCALE, { 1: 1, 2: 4 }) - 1));
});

test('a new row is copied, and a known one is averaged by age', () => {
  const model = new Model(2, SCALE, { ...SETTINGS, rank: 1 }, new Random(1, 'test'));
  model.merge({ items: [1], ages: [3], weights: Float32Array.of(4, 8) });
  model.merge({ items: [1], ages: [1], weights: Float32Array.of(0, 4) });
  expect(model.extract([1])).toMatchObject({ ages: [3], weights: Float32Array.of(3, 7) });
  expect(model.has(0)).toBe(false);
});

test.runIf(u1)(
  "on u1 it has the Gossip Learning Framework's MAE after 100 rounds, and exposes no profile",
  async () => {
    const { final } = (await simulateHere({ ...SMALL, rounds: 100, data: u1 })).result;
    expect(Math.abs(final.mae - 0.784)).toBeLessThan(0.01);
    expect(final.ndcgAtN).toBeGreaterThan(0.8 * final.popularNdcg);
    expect(final).toMatchObject({ exposure: 0, recall: null, storedProfiles: 0 });
  },
);

test('on implicit feedback it lists what is popular', async () => {
  const { final } = (await simulateHere({ ...SMALL, data: { users: 60, feedback: 'implicit' } })).result;
  expect(final.mae).toBeNull();
  expect(final.ndcgAtN).toBeGreaterThan(0.5 * final.popularNdcg);
});

test("a guest's rows are never merged, even in the rounds after it has gone", async () => {
  const behaviours = [];
  const create = (peer, settings) => (behaviours[peer.id] = gossipMf.create(peer, settings));
  const plugins = [{ ...gossipMf, name: 'watched', create }];
  const { run, inputs, askAll } = await simulateHere({ ...SMALL, protocol: { name: 'watched' } }, { plugins });
  const items = [...inputs.dataset.train[7].items];
  const before = await askAll(items);
  await askGuest(run, inputs.dataset.train[7], 5);
  for (const behaviour of behaviours.slice(0, 60)) behaviour.endRound();
  expect(await askAll(items)).toEqual(before);
});

test('steps that overshoot fail the run, and name the setting', async () => {
  const protocol = { name: 'gossip-mf', learningRate: 1 };
  await expect(simulateHere({ ...SMALL, protocol })).rejects.toThrow('lower protocol.learningRate');
});

test('models that cannot fit are refused with their cause, in a role too', () => {
  const size = { users: 22_000, items: 300_000, ratings: 900_000, ratingsRead: 900_000 };
  const check = (document) => () =>
    checkMemory(resolveExperiment(document, new Registry()), size, { on: 'sim', machine: 8000 * MIB, heap: Infinity });
  const protocol = { name: 'gossip-mf' };
  expect(check({})).not.toThrow();
  expect(check({ protocol })).toThrow('a row for each of the 300000 items');
  expect(check({ roles: { learners: { share: 0.5, protocol } } })).toThrow('a row for each');
});
