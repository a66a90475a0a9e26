import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { total } from '../support/agreement.js';
import { simulateHere } from '../support/simulate.js';
import transfers from '../support/transfers.mjs';

const RECEIPT_BYTES = 8;

async function transfer(schedule, network, protocol, { roundTripsMs, users = 4 } = {}) {
  const document = {
    schedule,
    ...(schedule === 'clocks' ? { rounds: 3, roundSeconds: 100 } : { rounds: 1, searchesInFlight: users }),
    data: { users, ratingsPerUser: 5 },
    protocol: { name: 'transfers', ...protocol },
    network,
  };
  const changeInputs = (inputs) => ({ ...inputs, roundTripsMs });
  const { result } = await simulateHere(document, { plugins: [transfers], changeInputs });
  const timed = result.rounds.find(({ searchMs }) => searchMs !== null);
  const { messages, bytes } = result.rounds[0].ledger.byType.Parcel;
  return { result, timed, parcelBytes: bytes / messages };
}

describe.each(['rounds', 'clocks'])('with schedule: %s', (schedule) => {
  test('a transfer takes its size over each rate plus the latency, and queued transfers add up', async () => {
    const kbps = fc.option(fc.integer({ min: 64, max: 5000 }));
    const cases = [kbps, kbps, fc.nat(300), fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1000, max: 30_000 })];
    const property = fc.asyncProperty(...cases, async (uploadKbps, downloadKbps, latencyMs, parcels, bytes) => {
      const { timed, parcelBytes } = await transfer(
        schedule,
        { uploadKbps, downloadKbps, latencyMs },
        { parcels, bytes },
      );
      const [up, down] = [uploadKbps, downloadKbps].map((rate) => 8 / (rate ?? Infinity));
      // The slower link sets the pace, and the other adds one parcel's time.
      const outMs = parcelBytes * (parcels * Math.max(up, down) + Math.min(up, down));
      expect(Math.abs(timed.searchMs - outMs - RECEIPT_BYTES * (up + down) - 2 * latencyMs)).toBeLessThanOrEqual(2);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test.each([
    ['uplink', { uploadKbps: 80 }],
    ['downlink', { downloadKbps: 80 }],
  ])('a full %s drops what does not fit, and reports the wait of the rest', async (link, rate) => {
    const { result, parcelBytes } = await transfer(schedule, { ...rate, queueKb: 35 }, { parcels: 10 });
    const dropped = result.rounds.reduce((sum, { ledger }) => sum + ledger.droppedBy[link], 0);
    expect(dropped).toBe(7);
    expect(Math.max(...result.rounds.map(({ peakQueueMs }) => peakQueueMs))).toBeCloseTo((2 * parcelBytes) / 10, 6);
  });

  test('a message crosses half the round trip between the two sites, each way by its own figure', async () => {
    const { timed } = await transfer(schedule, { latencyMs: 5 }, {}, { users: 2, roundTripsMs: [0, 100, 300, 0] });
    expect(timed.searchMs).toBe(50 + 150 + 2 * 5);
  });
});

test.each([20, 8])(
  'on clocks, a search that queues hold up for longer than its timeout is timed in full, in %i rounds',
  async (rounds) => {
    const create = (peer) => ({
      act() {
        if (peer.id === 0 || peer.round > 1) return;
        for (const bytes of [1, 50_000, 1]) peer.send(0, { type: 'Parcel', content: new Uint8Array(bytes) });
      },
      receive: (from, { type }) => (type === 'Receipt' ? peer.countAnswer() : peer.send(from, { type: 'Receipt' })),
      held: () => [],
    });
    const document = {
      schedule: 'clocks',
      rounds,
      roundSeconds: 1,
      data: { users: 2, ratingsPerUser: 5 },
      protocol: { name: 'transfers' },
      network: { uploadKbps: 80, timeoutMs: 100 },
    };
    const { result } = await simulateHere(document, { plugins: [{ ...transfers, create }] });
    const timed = result.rounds.filter(({ searchMs }) => searchMs !== null);
    expect(timed.map(({ searchMs }) => Math.round(searchMs / 1000))).toEqual([5]);
  },
);

test('senders share the downlink of their receiver', async () => {
  const { timed, parcelBytes } = await transfer('rounds', { downloadKbps: 80 }, { senders: 3 });
  const afterParcels = (count) => Math.round((count * parcelBytes) / 10) + 1;
  expect([timed.searchP50Ms, timed.searchP99Ms]).toEqual([afterParcels(2), afterParcels(3)]);
});

test('a mix of classes gives each its share of the peers', async () => {
  const uploadKbps = [
    { share: 0.8, kbps: 800 },
    { share: 0.2, kbps: 80 },
  ];
  const { timed } = await transfer('rounds', { uploadKbps }, { senders: 99 }, { users: 100 });
  expect([timed.searchP50Ms, timed.searchP90Ms].map((ms) => Math.round(ms / 100))).toEqual([1, 10]);
  expect(Math.abs(timed.searchMs - 280)).toBeLessThan(10);
});

describe("a peer's timeout", () => {
  const create = (peer) => {
    let wait = null;
    return {
      act() {
        peer.send(peer.contacts[0], { type: 'Ask' });
        wait = peer.expectReply(1, () => {});
      },
      receive: (from, { type }) => (type === 'Ask' ? peer.send(from, { type: 'Tell' }) : wait.cancel()),
      held: () => [],
    };
  };
  const plugins = [{ kind: 'protocol', name: 'asking', schema: 'message Ask {} message Tell {}', create }];
  const timeouts = async (network, more) => {
    const document = {
      rounds: 4,
      data: { users: 10, ratingsPerUser: 5 },
      protocol: { name: 'asking' },
      network,
      ...more,
    };
    return (await simulateHere(document, { plugins })).result;
  };

  test('knows nothing of the true latency, and learns it from late replies', async () => {
    const { rounds } = await timeouts({ latencyMs: 900 });
    expect(rounds.map((round) => round.timeouts)).toEqual([10, 0, 0, 0]);
    const onClocks = await timeouts({ latencyMs: 900 }, { schedule: 'clocks' });
    expect(total(onClocks, 'timeouts')).toBe(10);
  });

  test('is never below the setting', async () => {
    expect(total(await timeouts({ latencyMs: 900, timeoutMs: 2000 }), 'timeouts')).toBe(0);
  });
});
