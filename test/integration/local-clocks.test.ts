import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { kindred, scratch, settings } from '../support/cli.js';
import { needsNats } from '../support/nats.js';

async function onPods(args, experiment) {
  const { stdout, stderr, code } = await kindred([...args, '--on', 'local', '--json', ...settings(experiment)]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

beforeEach(needsNats);

test.each([
  ['rounds', { rounds: 1 }],
  ['clocks', { rounds: 14, roundSeconds: 1 }],
])('between real pods, transfers take size over rate plus latency, and add up, in %s', async (schedule, length) => {
  const { rounds } = await onPods(['run', '--plugin', packagePath('test/support/transfers.mjs')], {
    schedule,
    ...length,
    pods: 2,
    data: { users: 2, ratingsPerUser: 5 },
    protocol: { name: 'transfers', parcels: 3, bytes: 10_000 },
    network: { uploadKbps: 80, downloadKbps: 160, latencyMs: 200, timeoutMs: 100 },
  });
  // A second for each parcel on the uplink, half of one for the last on the downlink, and the way there and back.
  const expectedMs = 3 * 1000 + 500 + 2 * 200;
  const { searchMs } = rounds.find((round) => round.searchMs !== null);
  expect(rounds.reduce((sum, { ledger }) => sum + ledger.overWire, 0)).toBe(6);
  // A busy machine can only add time.
  expect(searchMs).toBeGreaterThanOrEqual(expectedMs);
  expect(searchMs).toBeLessThan(2 * expectedMs);
});

const ON_CLOCKS = { schedule: 'clocks', roundSeconds: 0.5, pods: 2, data: { users: 40, ratingsPerUser: 30 } };

test('a plug-in of 0.1.0 runs on clocks, through the death of a pod in mid-round', async () => {
  const { status, events, rounds, final } = await onPods(
    ['run', '--plugin', packagePath('test/fixtures/fetcher-v1.mjs')],
    {
      ...ON_CLOCKS,
      rounds: 8,
      protocol: { name: 'fetcher', k: 5 },
      network: { latencyMatrix: 'synthetic' },
      churn: { kills: [{ second: 1.25, pods: [1], downtimeSeconds: 1 }] },
    },
  );
  expect(status).toBe('complete');
  expect(events[0]).toMatchObject({ kind: 'pod-kill', planned: true, round: 3, second: 1.25, peers: 20 });
  expect(rounds.slice(0, 4).map(({ online }) => online)).toEqual([40, 40, 20, 20]);
  expect(rounds[3].ledger.sent).toBeGreaterThan(0);
  expect(final.recall).toBeGreaterThan(0);
  expect(final.lagMs).toBeGreaterThanOrEqual(0);
});

test('a guest gets recommendations after a run on clocks', async () => {
  const file = join(scratch(), 'mine.csv');
  writeFileSync(file, Array.from({ length: 40 }, (_, item) => `${item + 1},${1 + (item % 5)}\n`).join(''));
  const { items } = await onPods(['recommend', '--ratings', file], { ...ON_CLOCKS, rounds: 4 });
  expect(items).toHaveLength(10);
});
