import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { scratch } from '../support/cli.js';
import { simulateHere } from '../support/simulate.js';

const USERS = 120;
const UPKEEP = ['Connect', 'ConnectReply', 'Disconnect'];

describe.each(['flood', 'topk'])("%s's links", (name) => {
  async function run(document) {
    const protocol = { name, k: 8 };
    const { result, askAll } = await simulateHere({ data: { users: USERS }, protocol, ...document });
    const links = new Map((await askAll()).map((answer) => [answer.peer, answer.links]));
    const edges = [...links].flatMap(([peer, others]) => others.map((other) => [peer, other]));
    const upkeepIn = ({ ledger }) => UPKEEP.reduce((sum, type) => sum + (ledger.byType[type]?.bytes ?? 0), 0);
    return {
      ...result,
      links,
      edges,
      oneWay: edges.filter(([peer, other]) => !links.get(other)?.includes(peer)),
      meanDegree: edges.length / links.size,
      upkeepBytes: result.rounds.map(upkeepIn),
    };
  }

  test('cost nothing and never change in a calm network', async () => {
    const { rounds, topology, upkeepBytes } = await run({ rounds: 6, network: { latencyMs: 20 } });
    expect(upkeepBytes).toEqual([0, 0, 0, 0, 0, 0]);
    expect(topology.after).toEqual(topology.before);
    expect(new Set(rounds.map(({ recall }) => recall)).size).toBe(1);
  });

  test('are replaced when they die, by messages that count, so a search reaches as many as before', async () => {
    const { rounds, oneWay, meanDegree, upkeepBytes } = await run({
      rounds: 10,
      churn: { exits: [{ round: 5, share: 0.6 }] },
    });
    const visited = ({ reach, online }) => reach * (online - 1);
    expect(oneWay).toEqual([]);
    expect(meanDegree).toBeGreaterThanOrEqual(6);
    expect(upkeepBytes[5]).toBeGreaterThan(0);
    expect(visited(rounds[4])).toBeLessThan(0.4 * visited(rounds[3]));
    expect(visited(rounds[9])).toBeGreaterThan(0.7 * visited(rounds[3]));
  });

  test('are replaced even at TTL 1, where no query tells of other peers', async () => {
    const protocol = { name, k: 8, ttl: 1 };
    const { meanDegree } = await run({ rounds: 12, protocol, churn: { exits: [{ round: 3, share: 0.4 }] } });
    expect(meanDegree).toBeGreaterThanOrEqual(6);
  });

  test("come from a newcomer's contacts, and both ends know of them after its first round", async () => {
    const { links, edges, oneWay, topology } = await run({
      churn: { exits: [{ round: 2, share: 1, downtimeRounds: 1 }], loseState: true },
      rounds: 3,
    });
    expect(oneWay).toEqual([]);
    expect(Math.min(...[...links.values()].map(({ length }) => length))).toBeGreaterThanOrEqual(4);
    const wereThereBefore = edges.filter(([peer, other]) =>
      topology.before.some(([a, b]) => a === peer && b === other),
    );
    expect(wereThereBefore.length).toBeLessThan(0.3 * edges.length);
  });

  test('join the peers that the topology left out, and then stand still', async () => {
    const file = join(scratch(), 'edges.csv');
    writeFileSync(
      file,
      range(60)
        .map((user) => `${user + 1},${((user + 1) % 60) + 1}`)
        .join('\n'),
    );
    const { links, oneWay, upkeepBytes } = await run({ rounds: 6, topology: { kind: 'edge-list', file } });
    expect(oneWay).toEqual([]);
    expect([...links.values()].filter(({ length }) => length < 2)).toEqual([]);
    expect(upkeepBytes.slice(2)).toEqual([0, 0, 0, 0]);
  });

  test('join the two sides of a healed partition again', async () => {
    const calm = await run({ rounds: 1 });
    const { edges, meanDegree } = await run({ rounds: 40, network: { partitions: [{ round: 3, rounds: 6 }] } });
    expect(edges).toEqual(expect.arrayContaining(calm.edges));
    expect(meanDegree).toBeLessThan(1.1 * calm.meanDegree);
  });

  test('are all two-way and alive soon after any churn ends, and not many more than before', () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.boolean(),
        fc.integer({ min: 3, max: 20 }),
        async (seed, loseState, meanUpRounds) => {
          const churn = { sessions: { meanUpRounds, meanDownRounds: 3, untilRound: 15 }, loseState };
          const { oneWay, meanDegree, links } = await run({
            seed,
            rounds: 22,
            evaluateEvery: 22,
            data: { users: 60 },
            churn,
          });
          expect(oneWay).toEqual([]);
          expect([...links.values()].filter(({ length }) => length === 0)).toEqual([]);
          expect(meanDegree).toBeLessThan(1.6 * 7);
        },
      ),
      { numRuns: 5 },
    ));
});
