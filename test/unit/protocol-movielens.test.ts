import { describe, expect, test } from 'vitest';
import { u1 } from '../support/movielens.js';
import { simulateHere } from '../support/simulate.js';

const run = async (document) => (await simulateHere({ data: u1, evaluateEvery: 1000, ...document })).result;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe.skipIf(!u1)('on ML-100k u1 with k = 30', () => {
  test('community matches a central server on a tenth of the peers, and static topk does not', async () => {
    const { final } = await run({ protocol: { name: 'community' } });
    expect(final.reach).toBeLessThanOrEqual(0.11);
    expect(final.recall).toBeGreaterThanOrEqual(0.85);
    expect(Math.abs(final.mae - final.globalMae)).toBeLessThanOrEqual(0.005);
    const fixed = await run({ rounds: 1, protocol: { name: 'topk' } });
    expect(fixed.final.mae - final.mae).toBeGreaterThanOrEqual(0.04);
  });

  test('recall 0.95 costs referral under 25 kB a peer, and vicinity under 30 kB unless it is as published', async () => {
    const kilobytesToConverge = async (protocol) => {
      const { rounds } = await run({ rounds: 23, evaluateEvery: 1, protocol });
      return rounds.find(({ recall }) => recall >= 0.95).bytes / 943 / 1000;
    };
    expect(await kilobytesToConverge({ name: 'referral' })).toBeLessThan(25);
    expect(await kilobytesToConverge({ name: 'vicinity' })).toBeLessThan(30);
    expect(await kilobytesToConverge({ name: 'vicinity', pullOnly: false })).toBeGreaterThan(90);
  });

  test('one static search finds few neighbours at TTL 2, and nearly all at TTL 5 for over a megabyte a peer', async () => {
    const search = async (ttl) => (await run({ rounds: 1, protocol: { name: 'topk', ttl } })).final;
    expect((await search(2)).recall).toBeCloseTo(0.066, 2);
    const { recall, bytes } = await search(5);
    expect(recall).toBeGreaterThan(0.99);
    expect(bytes / 943).toBeGreaterThan(1e6);
  });

  test('referral with ridge has MAE ≤ 0.728 on a tenth of the profiles', async () => {
    const { final } = await run({ protocol: { name: 'referral' }, predictor: { name: 'ridge' } });
    expect(final.profilesHeld).toBeLessThanOrEqual(0.1);
    expect(final.mae).toBeLessThanOrEqual(0.728);
  });

  test.each(['community', 'referral'])('%s does as well on clocks with wide-area delays as in rounds', async (name) => {
    const protocol = { name };
    const inRounds = (await run({ protocol })).final;
    const onClocks = (await run({ protocol, schedule: 'clocks', network: { latencyMatrix: 'synthetic' } })).final;
    expect(Math.abs(onClocks.mae - inRounds.mae)).toBeLessThanOrEqual(0.01);
    expect(Math.abs(onClocks.recall - inRounds.recall)).toBeLessThanOrEqual(0.05);
  });

  test('referral keeps recall ≥ 0.88 under churn and loss, on at most 25 liveness messages a round', async () => {
    const { rounds } = await run({
      rounds: 150,
      evaluateEvery: 10,
      protocol: { name: 'referral' },
      network: { loss: 0.05 },
      churn: { sessions: { shape: 0.5, meanUpRounds: 40, meanDownRounds: 10 }, loseState: true },
    });
    const recalls = rounds.slice(99).flatMap(({ recall }) => recall ?? []);
    const liveness = rounds.map(
      ({ ledger: { byType }, online }) => (byType.Ping.messages + byType.Pong.messages) / online,
    );
    expect(mean(recalls)).toBeGreaterThanOrEqual(0.88);
    expect(Math.max(...liveness)).toBeLessThanOrEqual(25);
  });
});
