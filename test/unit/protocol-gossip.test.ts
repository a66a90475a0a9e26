import { describe, expect, test } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { Adviser } from '../../services/protocols/referral/adviser.js';
import { referral } from '../../services/protocols/referral/referral.js';
import { simulateHere } from '../support/simulate.js';

describe.each(['community', 'random', 'vicinity', 'referral'])('%s', (name) => {
  const protocol = { name, k: 8 };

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
  const adviser = new Adviser(peer, undefined, { consultsServed: 10 });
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
