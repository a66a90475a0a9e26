import { describe, expect, test } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { total } from '../support/agreement.js';
import { simulateHere } from '../support/simulate.js';

const CLOCKS = { schedule: 'clocks', roundSeconds: 10, rounds: 6, data: { users: 100, ratingsPerUser: 10 } };
const column = ({ rounds }, figure) => rounds.map((round) => round[figure]);

async function runWith(methods, more = {}) {
  const create = (peer) => ({ act() {}, receive() {}, held: () => [], ...methods(peer) });
  const plugin = {
    kind: 'protocol',
    name: 'mine',
    schema: 'message Ask {} message Tell {}',
    counters: { events: '' },
    create,
  };
  return (await simulateHere({ ...CLOCKS, protocol: { name: 'mine' }, ...more }, { plugins: [plugin] })).result;
}

const eventsOf = ({ rounds }) => rounds.map(({ counters }) => counters.events);
const countingTurns = (peer) => ({ act: () => peer.count('events') });

describe('on clocks', () => {
  test('each peer acts once a round, at a seeded phase, and ends its round just before its next turn', async () => {
    const callsUnder = async (seed) => {
      const calls = [];
      await runWith(({ id }) => ({ act: () => calls.push(`act ${id}`), endRound: () => calls.push(`end ${id}`) }), {
        seed,
        rounds: 2,
      });
      return calls;
    };
    const calls = await callsUnder(1);
    const order = calls.slice(0, 100).map((call) => Number(call.split(' ')[1]));
    expect(order.toSorted((a, b) => a - b)).toEqual(range(100));
    expect(calls.slice(100)).toEqual(order.flatMap((id) => [`end ${id}`, `act ${id}`]));
    expect(await callsUnder(1)).toEqual(calls);
    expect(await callsUnder(2)).not.toEqual(calls);
  });

  test('no round waits for its messages, and the ledger says how many are still on their way', async () => {
    const asking = (peer) => ({ act: () => peer.send(peer.contacts[0], { type: 'Ask' }) });
    const { rounds } = await runWith(asking, { roundSeconds: 1, network: { latencyMs: 2000 } });
    expect(rounds.map(({ ledger }) => [ledger.delivered, ledger.inFlight])).toEqual([
      [0, 100],
      [0, 200],
      ...new Array(4).fill([100, 200]),
    ]);
  });

  test('a search that outlasts the next turns is timed from its own start', async () => {
    const echoing = (peer) => ({
      act: () => peer.send(peer.contacts[0], { type: 'Ask' }),
      receive: (from, { type }) => (type === 'Ask' ? peer.send(from, { type: 'Tell' }) : peer.countAnswer()),
    });
    const { final } = await runWith(echoing, { roundSeconds: 1, rounds: 12, network: { latencyMs: 1700 } });
    expect([final.searchMs, final.searchP99Ms]).toEqual([3400, 3400]);
  });

  test('a seed repeats exactly', async () => {
    const network = { latencyMs: 80, jitterMs: 60, loss: 0.02, uploadKbps: 64 };
    const document = {
      ...CLOCKS,
      roundSeconds: 1,
      data: { users: 60 },
      network,
      churn: { sessions: { meanUpSeconds: 9, meanDownSeconds: 2 } },
    };
    const [first, second] = [await simulateHere(document), await simulateHere(document)];
    expect(second.result.rounds).toEqual(first.result.rounds);
    expect(first.result.final.recall).toBeGreaterThan(0.2);
  });

  test('peers that stop the clock by talking for ever time out', async () => {
    const chatty = (peer) => ({
      act: () => peer.send(peer.id, { type: 'Ask' }),
      receive: (from, ask) => peer.send(from, ask),
    });
    await expect(runWith(chatty, { deadlineSeconds: 1 })).rejects.toThrow('timed out');
  });
});

describe('churn in seconds', () => {
  test('strikes within a round', async () => {
    const result = await runWith(countingTurns, { churn: { exits: [{ second: 25, share: 1, downtimeSeconds: 20 }] } });
    const [, , beforeExit, , afterReturn] = eventsOf(result);
    // Each peer's phase is in one half of a round or in the other.
    expect(eventsOf(result)).toEqual([100, 100, beforeExit, 0, 100 - beforeExit, 100]);
    expect(Math.abs(afterReturn - 50)).toBeLessThan(15);
    expect(column(result, 'online')).toEqual([100, 100, 0, 0, 100, 100]);
    expect(result.events).toMatchObject([
      { kind: 'mass-exit', round: 3, second: 25 },
      { kind: 'mass-return', round: 5, second: 45 },
    ]);
  });

  test('takes the peers of a pod at its time, and brings them back at the start of a round', async () => {
    const result = await runWith(countingTurns, {
      churn: { kills: [{ second: 15, pods: [0, 1], downtimeSeconds: 20 }] },
    });
    const [, partly] = eventsOf(result);
    expect(eventsOf(result)).toEqual([100, partly, 50, 50, 100, 100]);
    expect(Math.abs(partly - 75)).toBeLessThan(12);
    expect(result.events).toMatchObject([
      { kind: 'pod-kill', round: 2, second: 15, peers: 50 },
      { kind: 'pod-return', round: 5 },
    ]);
  });

  test('splits the network for its time only', async () => {
    const toAll = (peer) => ({ act: () => range(10).map((id) => peer.send(10 * id, { type: 'Ask' })) });
    const { rounds } = await runWith(toAll, { network: { partitions: [{ second: 12, seconds: 6 }] } });
    const [before, during, after] = rounds.map(({ ledger }) => ledger.droppedBy.partition);
    expect([before, after]).toEqual([0, 0]);
    expect(Math.abs(during - 0.6 * 500)).toBeLessThan(80);
  });

  test.each([
    [false, 100],
    [true, 0],
  ])(
    'with loseState %s, fires %i of the timers that came due while their peers were away',
    async (loseState, fired) => {
      let born = 0;
      const waiting = (peer) => {
        const isFirstLife = born++ < 100;
        return { act: () => isFirstLife && peer.round === 1 && peer.after(15_000, () => peer.count('events')) };
      };
      const result = await runWith(waiting, {
        churn: { loseState, exits: [{ round: 2, share: 1, downtimeSeconds: 25 }] },
      });
      expect(eventsOf(result)).toEqual([0, 0, 0, fired, 0, 0]);
    },
  );

  test('has sessions that begin and end at any time', async () => {
    const sessions = { distribution: 'exponential', meanUpSeconds: 30, meanDownSeconds: 10 };
    const result = await runWith(countingTurns, { rounds: 40, churn: { sessions } });
    expect(eventsOf(result).reduce((sum, turns) => sum + turns) / 4000).toBeCloseTo(0.75, 1);
    expect(total(result, 'left') / ((100 * 400) / 40)).toBeCloseTo(1, 0.7);
    expect(result.final.online - result.rounds[0].online).toBe(
      total({ rounds: result.rounds.slice(1) }, 'joined') - total({ rounds: result.rounds.slice(1) }, 'left'),
    );
  });

  test('gives recovery in seconds', async () => {
    const churn = { loseState: true, exits: [{ second: 95, share: 0.3, downtimeSeconds: 22 }] };
    const document = { schedule: 'clocks', rounds: 45, data: { users: 60 }, protocol: { k: 8 }, churn };
    const [{ recovery }] = (await simulateHere(document)).result.events;
    expect(recovery.seconds).toBe(5 * recovery.rounds);
    expect(recovery.seconds).toBeGreaterThan(22);
  });

  test.each([
    [{ churn: { kills: [{ second: 5 }] } }, 'churn.kills.0.second: seconds need schedule: clocks'],
    [
      { churn: { exits: [{ round: 2.5, share: 0.1 }] } },
      'churn.exits.0.round: a fraction of a round needs schedule: clocks',
    ],
    [{ churn: { kills: [{}] } }, 'churn.kills.0.round: it is missing'],
    [{ schedule: 'clocks', churn: { kills: [{ round: 2, second: 5 }] } }, 'give it or round, not both'],
    [{ schedule: 'clocks', churn: { kills: [{ second: 150 }] } }, 'comes after the last round'],
    [
      { schedule: 'clocks', churn: { sessions: { meanUpSeconds: 2 } } },
      'meanUpSeconds: it must be at least roundSeconds (5)',
    ],
    [{ schedule: 'clocks', network: { partitions: [{ second: 5 }] } }, 'network.partitions.0.rounds: it is missing'],
    [{ network: { uploadKbps: [{ share: 0.5, kbps: 100 }] } }, 'shares that add up to 1'],
  ])('is refused where it cannot be kept (%#)', (document, cause) => {
    expect(() => resolveExperiment(document, new Registry())).toThrow(cause);
  });
});
