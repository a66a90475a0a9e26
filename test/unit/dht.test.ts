import { describe, expect, test } from 'vitest';
import { mix } from '../../services/foundation/random.js';
import { distance } from '../../services/protocols/layers/dht/routing-table.js';
import { simulateHere } from '../support/simulate.js';

const USERS = 100;
const SMALL = { evaluateEvery: 100, data: { users: USERS, ratingsPerUser: 20 }, protocol: { name: 'user' } };
const SLOW = { schedule: 'clocks', network: { latencyMs: 80, jitterMs: 40, uploadKbps: 64 } };

function runWith(act, document) {
  const create = (peer) => ({ act: () => act(peer), receive() {}, held: () => [] });
  const plugins = [{ kind: 'protocol', name: 'user', dht: () => ({ leaseRounds: 4 }), create }];
  return simulateHere({ ...SMALL, ...document }, { plugins });
}

describe('a lookup ends at the closest live peer', () => {
  test.each([
    ['soon after all have joined at once', 8, {}],
    ['on clocks and slow links', 10, SLOW],
    ['after half have left', 18, { churn: { exits: [{ round: 8, share: 0.5 }] } }],
    ['after a partition has healed', 28, { network: { partitions: [{ round: 4, rounds: 12, share: 0.5 }] } }],
  ])('%s', async (_, round, changes) => {
    const lookups = [];
    const act = (peer) => peer.round === round && peer.dht.lookup(peer.id, (id) => lookups.push([peer.id, id]));
    const { run } = await runWith(act, { rounds: round + 1, ...changes });
    const online = run.presence.onlinePeers();
    const isClosest = ([key, id]) => online.every((it) => distance(it, mix(1, key)) >= distance(id, mix(1, key)));
    expect(lookups).toHaveLength(online.length);
    expect(lookups.filter((lookup) => online.includes(lookup[1]) && isClosest(lookup)).length).toBeGreaterThan(
      0.97 * online.length,
    );
  });
});

test('a profile can be read under its key, is counted as stored, and goes with its lease', async () => {
  const found = new Map();
  const act = ({ id, round, dht }) => {
    if (round === 8) dht.put(id % 10);
    if (round === 9) dht.get(0, { count: 3, onMatches: (matches) => found.set(id, matches) });
  };
  const { result } = await runWith(act, { rounds: 12, evaluateEvery: 1, similarity: { name: 'overlap' } });
  expect(found.size).toBe(USERS);
  for (const [id, { ids, scores }] of found) {
    expect(ids.filter((owner) => owner % 10 !== 0 || owner === id)).toEqual([]);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a).slice(0, 3));
  }
  expect([...found.values()].filter(({ ids }) => ids.length === 3).length).toBeGreaterThan(USERS / 2);
  expect(result.rounds[8].storedProfiles).toBeCloseTo(1, 1);
  expect(result.final.storedProfiles).toBe(0);
});

test('a key that is no whole number is refused', async () => {
  await expect(runWith(({ dht }) => dht.put('a'), { rounds: 1 })).rejects.toThrow('a key is a whole number');
});
