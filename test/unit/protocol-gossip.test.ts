import { describe, expect, test } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { Adviser } from '../../services/protocols/gossip/adviser.js';
import { referral } from '../../services/protocols/gossip/referral.js';
import { vicinity } from '../../services/protocols/gossip/vicinity.js';
import { simulateHere } from '../support/simulate.js';

const PUBLISHED_VICINITY = { name: 'vicinity', pullOnly: false };
const ADAPTIVE = [...['community', 'random', 'vicinity', 'referral'].map((name) => ({ name })), PUBLISHED_VICINITY];

describe.each(ADAPTIVE)('%j', (choice) => {
  const protocol = { ...choice, k: 8 };

  test('finds the true neighbours, with no timeout in a calm network', async () => {
    const { result } = await simulateHere({ data: { users: 100 }, protocol, network: { latencyMs: 10 } });
    expect(result.final.recall).toBeGreaterThan(0.95);
    expect(result.final.reach).toBeGreaterThan(0);
    expect(result.final.searchMs).toBeGreaterThanOrEqual(20);
    expect(result.rounds.filter(({ timeouts }) => timeouts > 0)).toEqual([]);
  });

  test('refreshes the profiles of peers that have rated more', async () => {
    const { result } = await simulateHere({ rounds: 50, data: { users: 60, revealRounds: 25 }, protocol });
    expect(result.final.recall).toBeGreaterThan(0.95);
    expect(result.final.mae).toBeCloseTo(result.final.globalMae, 2);
  });

  test('fills its neighbourhood again after most peers have left', async () => {
    const churn = { exits: [{ round: 20, share: 0.7 }] };
    const { result } = await simulateHere({ rounds: 50, data: { users: 120 }, protocol, churn });
    expect(result.final.recall).toBeGreaterThan(0.9);
  });
});

test("a referral peer keeps a suspected peer's profile, and takes it back as a neighbour when it returns", async () => {
  const document = { data: { users: 60 }, protocol: { name: 'referral', k: 8 } };
  const churn = { exits: [{ round: 25, share: 0.3, downtimeRounds: 20 }] };
  const final = async (rounds) => (await simulateHere({ ...document, churn, rounds })).result.final;
  const [before, away, back] = [await final(25), await final(44), await final(55)];
  expect(before.deadNeighbours).toBeGreaterThan(0.2);
  expect(away.deadNeighbours).toBe(0);
  expect(away.peakProfiles).toBeGreaterThan(away.online);
  expect(back.recall).toBeGreaterThan(0.97);
});

test('a popular adviser serves a bounded number of peers, and on average consultsServed', () => {
  const peer = { id: 0, round: 1 };
  const adviser = new Adviser(peer, undefined, 10);
  const served = range(50).map(() => {
    const count = range(1000).filter((asker) => adviser.accepts(asker)).length;
    peer.round++;
    return count;
  });
  expect(Math.max(...served)).toBe(40);
  expect(Math.abs(served.slice(1).reduce((sum, count) => sum + count) / 49 - 10)).toBeLessThan(2);
});

test('a referral peer is not misled by an adviser that inflates its scores', async () => {
  const create = (peer, settings) => {
    const send = peer.send.bind(peer);
    const inflate = (message) => ({ ...message, scores: message.scores.map(() => 16_000) });
    if (peer.id % 10 === 0) peer.send = (to, message) => send(to, message.scores ? inflate(message) : message);
    return referral.create(peer, settings);
  };
  const plugins = [{ ...referral, name: 'boastful', create }];
  const { result } = await simulateHere({ data: { users: 100 }, protocol: { name: 'boastful', k: 8 } }, { plugins });
  expect(result.final.recall).toBeGreaterThan(0.95);
});

describe.each(['referral', 'vicinity'])('%s adapts to the age of its advisers', (name) => {
  const document = { data: { users: 150 }, protocol: { name, k: 8 }, evaluateEvery: 1 };

  test('so newcomers catch up, and recall under churn is higher than if no age were heard', async () => {
    const create = () => ({ incoming: (_, message) => ('age' in message ? { ...message, age: 0 } : message) });
    const plugins = [{ kind: 'protocol', name: 'deaf', extends: name, create }];
    const churn = { sessions: { meanUpRounds: 15, meanDownRounds: 3 }, loseState: true };
    const recallOf = async (protocol) => {
      const { rounds } = (await simulateHere({ ...document, churn, protocol }, { plugins })).result;
      return rounds.slice(-10).reduce((sum, { recall }) => sum + recall, 0) / 10;
    };
    const [hearing, deaf] = [await recallOf(document.protocol), await recallOf({ name: 'deaf', k: 8 })];
    expect(hearing).toBeGreaterThan(0.88);
    expect(hearing - deaf).toBeGreaterThan(name === 'referral' ? 0.1 : 0.01);
  });

  test('so a network that starts afresh late in a run is as thrifty as one that starts with it', async () => {
    const churn = { exits: [{ round: 20, share: 1, downtimeRounds: 1 }], loseState: true };
    const { rounds } = (await simulateHere({ ...document, churn, rounds: 25 })).result;
    expect(rounds[24].bytes - rounds[19].bytes).toBeLessThan(1.15 * rounds[4].bytes);
  });
});

test.each([2, 6])(
  'in a calm network a referral peer fetches up to round / %i profiles, its patience',
  async (patience) => {
    const { rounds } = (
      await simulateHere({ rounds: 7, data: { users: 150 }, protocol: { name: 'referral', patience } })
    ).result;
    const fetches = rounds.map(({ ledger }) => (ledger.byType.ProfileRequest?.messages ?? 0) / 150);
    expect(fetches.map(Math.ceil)).toEqual(rounds.map(({ round }) => Math.floor(round / patience)));
  },
);

test('pull-only vicinity is never sent a profile that it holds', async () => {
  const counts = { pulled: 0, held: 0 };
  const create = (peer, settings) => {
    const behaviour = vicinity.create(peer, settings);
    behaviour.incoming = (_, message) => {
      const entries = message.type === 'Pulled' ? message.entries : [];
      counts.pulled += entries.length;
      counts.held += behaviour
        .held()
        .filter(({ profile }) => entries.some(({ owner }) => owner === profile.owner)).length;
      return message;
    };
    return behaviour;
  };
  const plugins = [{ ...vicinity, name: 'watched', create }];
  await simulateHere({ rounds: 20, data: { users: 100 }, protocol: { name: 'watched', k: 8 } }, { plugins });
  expect(counts.pulled).toBeGreaterThan(1000);
  expect(counts.held).toBe(0);
});

test('by default vicinity is the form that reaches recall 0.95 on fewer bytes', async () => {
  const bytesToConverge = async (choice) => {
    const { result } = await simulateHere({
      rounds: 22,
      evaluateEvery: 1,
      data: { users: 150 },
      protocol: { ...choice, k: 8 },
    });
    return result.rounds.find(({ recall }) => recall >= 0.95).bytes;
  };
  expect(await bytesToConverge({ name: 'vicinity' })).toBeLessThan((await bytesToConverge(PUBLISHED_VICINITY)) / 2);
});

const MIXABLE = [...ADAPTIVE, { name: 'topk' }];
const PAIRS = [
  ...MIXABLE.flatMap((first, place) => MIXABLE.slice(place + 1).map((second) => [first, second])),
  ...['vicinity', 'referral'].map((name) => [{ name: 'flood' }, { name }]),
];

test.each(PAIRS)('%j and %j can share a run', async (first, second) => {
  const { result } = await simulateHere({
    rounds: 8,
    evaluateEvery: 8,
    data: { users: 24, ratingsPerUser: 40 },
    protocol: { ...first, k: 4 },
    roles: { others: { share: 0.5, protocol: second } },
  });
  expect(result.final.recall).toBeGreaterThan(0);
});
