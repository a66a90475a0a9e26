import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Random } from '../../services/foundation/random.js';
import { range } from '../../services/foundation/range.js';
import { Sessions } from '../../services/scenario/churn/sessions.js';
import { Weibull } from '../../services/scenario/churn/weibull.js';
import { scratch } from '../support/cli.js';
import { simulateHere } from '../support/simulate.js';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const column = (result, figure) => result.rounds.map((round) => round[figure]);

/** Runs a protocol that sends nothing, and lists each life that a peer begins. */
async function lives(changes, trace = []) {
  const begun = [];
  let round = 1;
  const create = (peer) => {
    begun.push({ id: peer.id, round, ownRound: peer.round, contacts: peer.contacts });
    // Some peer is never away, so the highest count is the run's.
    const endRound = () => {
      round = Math.max(round, peer.round + 1);
    };
    return { act() {}, receive() {}, endRound, held: () => [] };
  };
  const { result } = await simulateHere(
    { rounds: 6, data: { users: 100, ratingsPerUser: 20 }, protocol: { name: 'idle', k: 7 }, ...changes },
    {
      plugins: [{ kind: 'protocol', name: 'idle', schema: '', create }],
      changeInputs: (inputs) => ({ ...inputs, trace }),
    },
  );
  return { result, begun, newcomers: begun.filter(({ round }) => round > 1) };
}

describe('session times', () => {
  it.each([
    [0.5, 3],
    [1, 1],
    [2, 2 / Math.PI],
  ])('of shape %d have the mean asked for, and the remainder that follows from it', (shape, remainderShare) => {
    const [random, weibull] = [new Random(1, 'test'), new Weibull(shape, 40)];
    expect(mean(range(200_000).map(() => weibull.duration(random))) / 40).toBeCloseTo(1, 1.5);
    expect(mean(range(200_000).map(() => weibull.remainder(random))) / 40 / remainderShare).toBeCloseTo(1, 1.5);
  });

  it('are stationary from the first round', () => {
    const settings = { distribution: 'weibull', shape: 0.5, meanUpRounds: 40, meanDownRounds: 10, untilRound: 60 };
    const sessions = new Sessions(settings, 20_000, 1);
    const isUp = range(20_000).map((peer) => sessions.startsUp(peer));
    const shareUp = (round) => {
      for (const { peer, up } of sessions.advance((at) => at <= round)) isUp[peer] = up;
      return mean(isUp.map(Number));
    };
    for (const round of [1, 2, 5, 20, 59]) expect(Math.abs(shareUp(round) - 0.8)).toBeLessThan(0.012);
    expect(shareUp(60)).toBe(1);
  });
});

describe('the schedule', () => {
  it("erases a killed pod's peers, which return as newcomers with k contacts", async () => {
    const { result, newcomers } = await lives({ churn: { kills: [{ round: 2, pods: [1], downtimeRounds: 3 }] } });
    expect(column(result, 'online')).toEqual([100, 75, 75, 75, 100, 100]);
    expect(column(result, 'podsOnline')).toEqual([4, 3, 3, 3, 4, 4]);
    expect(result.events).toMatchObject([
      { round: 2, kind: 'pod-kill', planned: true, peers: 25, pods: [1] },
      { round: 5, kind: 'pod-return', planned: true, peers: 25, pods: [1] },
    ]);
    expect(newcomers.map(({ ownRound }) => ownRound)).toEqual(new Array(25).fill(1));
    for (const { id, contacts } of newcomers) expect(new Set([id, ...contacts]).size).toBe(8);
  });

  it.each([
    [false, 0],
    [true, 30],
  ])('with loseState %s, restarts %i of 30 peers that return', async (loseState, restarted) => {
    const { result, newcomers } = await lives({
      churn: { loseState, exits: [{ round: 3, share: 0.3, downtimeRounds: 2 }] },
    });
    expect(column(result, 'left')).toEqual([0, 0, 30, 0, 0, 0]);
    expect(column(result, 'joined')).toEqual([0, 0, 0, 0, 30, 0]);
    expect(newcomers).toHaveLength(restarted);
  });

  it('keeps each flash crowd away until its round', async () => {
    const crowds = [
      { round: 3, share: 0.2 },
      { round: 5, share: 0.5 },
    ];
    expect(column((await lives({ churn: { crowds } })).result, 'online')).toEqual([30, 30, 50, 50, 100, 100]);
  });

  it('replays a trace, also a moment of downtime between two rounds', async () => {
    const trace = [
      [2, 4, false],
      [3, 9, false],
      [3, 9, true],
      [5, 4, true],
    ].map(([round, peer, up]) => ({ round, peer, up }));
    const { result, newcomers } = await lives({ churn: { loseState: true } }, trace);
    expect(column(result, 'online')).toEqual([100, 99, 99, 99, 100, 100]);
    expect(newcomers.map(({ id, round }) => [round, id])).toEqual([
      [3, 9],
      [5, 4],
    ]);
  });

  it('keeps a peer whose trace begins with its arrival away until then', async () => {
    const { result } = await lives({}, [
      { round: 1, peer: 2, up: true },
      { round: 3, peer: 4, up: true },
    ]);
    expect(column(result, 'online')).toEqual([99, 99, 100, 100, 100, 100]);
  });

  it('gives contacts to peers whose links lead to fewer than k others, and leaves a larger part alone', async () => {
    const file = join(scratch(), 'edges.csv');
    const ring = (first, size) => range(size).map((place) => `${first + place},${first + ((place + 1) % size)}`);
    writeFileSync(file, [...ring(1, 60), ...ring(61, 33), ...ring(94, 7)].join('\n'));
    const { begun } = await lives({ topology: { kind: 'edge-list', file } });
    expect(begun.filter(({ contacts }) => contacts.length === 7).map(({ id }) => id)).toEqual([
      93, 94, 95, 96, 97, 98, 99,
    ]);
  });

  it("gives peers that the topology isolates a newcomer's contacts", async () => {
    const file = join(scratch(), 'edges.csv');
    writeFileSync(file, '1,2\n');
    const { result } = await simulateHere({ rounds: 2, data: { users: 30 }, topology: { kind: 'edge-list', file } });
    expect(result.final.recall).toBeGreaterThan(0.9);
  });

  it('gives no search time when every message is lost', async () => {
    const { final } = (await simulateHere({ rounds: 1, data: { users: 30 }, network: { loss: 1 } })).result;
    expect(final).toMatchObject({ searchMs: null, timeouts: 30, ledger: { delivered: 0 } });
  });

  it('drops messages across a partition only while it lasts', async () => {
    const { result } = await simulateHere({
      rounds: 5,
      data: { users: 60 },
      network: { partitions: [{ round: 2, rounds: 2 }] },
    });
    expect(result.rounds.map(({ ledger }) => ledger.droppedBy.partition > 0)).toEqual([
      false,
      true,
      true,
      false,
      false,
    ]);
    expect(result.events.map(({ round, kind }) => [round, kind])).toEqual([
      [2, 'partition'],
      [4, 'heal'],
    ]);
  });

  it('survives rounds with nobody online', async () => {
    const { result } = await simulateHere({
      rounds: 4,
      data: { users: 40 },
      churn: { kills: [{ round: 2, pods: 4, downtimeRounds: 1 }] },
    });
    expect(result.rounds[1]).toMatchObject({ online: 0, mae: null, recall: null, reach: null, testRatings: 0 });
    expect(result.final.recall).toBeGreaterThan(0.9);
  });
});
