import { describe, expect, test } from 'vitest';
import { askGuest } from '../../services/run/guest.js';
import { profileBytes } from '../../services/wire/profile-codec.js';
import { simulateHere } from '../support/simulate.js';

const USERS = 40;
const SMALL = { rounds: 6, data: { users: USERS, ratingsPerUser: 20 } };
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Passes profiles on in every kind of field, and keeps its own account of who got whose. */
function spreader() {
  const receipts = new Set();
  const create = (peer) => {
    const seen = [peer.profile];
    const pick = () => seen[peer.random.below(seen.length)];
    return {
      act() {
        const [a, b] = peer.randomPeers(2);
        peer.send(a, { type: 'One', profile: peer.round % 2 === 0 ? pick() : null });
        peer.send(b ?? a, { type: 'Many', profiles: [pick()], box: { profile: pick() } });
      },
      receive(_, { profile, profiles = [], box }) {
        for (const each of [profile, ...profiles, box?.profile].filter(Boolean)) {
          seen.push(each);
          if (each.owner !== peer.id && each.owner < USERS) receipts.add(`${each.owner} ${peer.id}`);
        }
      },
      held: () => [],
    };
  };
  const schema = `message One { Profile profile = 1; }
    message Many { message Box { Profile profile = 1; } repeated Profile profiles = 1; Box box = 2; }`;
  const sampling = () => ({ viewSize: 6, shuffleLength: 3 });
  return { receipts, plugins: [{ kind: 'protocol', name: 'spreader', schema, sampling, create }] };
}

describe('exposure', () => {
  test.each([
    ['in lockstep', {}],
    [
      'when messages are lost and peers lose their state',
      { network: { loss: 0.3 }, churn: { loseState: true, sessions: { meanUpRounds: 4 } } },
    ],
    ['on clocks', { schedule: 'clocks', network: { latencyMs: 900 } }],
    ['with peers that are no users', { roles: { extra: { share: 0.5, users: false } } }],
  ])("is the mean number of others that got a user's profile, %s", async (_, changes) => {
    const { receipts, plugins } = spreader();
    const { result } = await simulateHere({ ...SMALL, protocol: { name: 'spreader' }, ...changes }, { plugins });
    expect(receipts.size).toBeGreaterThan(USERS / 2);
    expect(result.final.exposure).toBe(receipts.size / USERS);
  });

  test('is everyone after a flood, in rounds that are not evaluated too, and a guest adds nothing', async () => {
    const protocol = { name: 'topk', ttl: 30 };
    const { result, run, inputs } = await simulateHere({ ...SMALL, evaluateEvery: 100, protocol });
    expect(result.rounds.map(({ exposure }) => exposure)).toEqual(new Array(6).fill(USERS - 1));
    await askGuest(run, inputs.dataset.train[0], 5);
    expect(run.observer.evaluator.exposure).toBe(USERS - 1);
  });
});

test('storage counts each profile once, whether held or stored for others, and a model by its bytes', async () => {
  const create = (peer) => {
    const got = [];
    return {
      act: () => peer.send((peer.id + 1) % USERS, { type: 'Hi', profile: peer.profile }),
      receive: (_, { profile }) => got.push(profile),
      held: () => got.map((profile) => ({ profile, similarity: 1 })),
      stored: () => [...got, peer.profile, new Float32Array(10)],
    };
  };
  const plugins = [{ kind: 'protocol', name: 'keeper', schema: 'message Hi { Profile profile = 1; }', create }];
  const { result, inputs } = await simulateHere({ ...SMALL, protocol: { name: 'keeper' } }, { plugins });
  const sizes = inputs.dataset.train.map((profile) => profileBytes(profile) + 40);
  expect(result.final).toMatchObject({ storedProfiles: 1, peakStoredBytes: Math.max(...sizes) });
  expect(result.final.storedBytes).toBeCloseTo(sum(sizes) / USERS);
});
