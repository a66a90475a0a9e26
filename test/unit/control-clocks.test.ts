import fc from 'fast-check';
import { register } from 'prom-client';
import { describe, expect, it } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { total } from '../support/agreement.js';
import { simulateHere } from '../support/simulate.js';
import { VirtualRelease } from '../support/virtual-release.js';

/** Each peer counts its turns, and asks two others for an echo. */
const echo = {
  kind: 'protocol',
  name: 'echo',
  schema: 'message Ask {} message Tell {}',
  counters: { turns: '' },
  hops: () => 1,
  create: (peer) => ({
    act() {
      peer.count('turns');
      for (const id of peer.random.sample(range(24), 2)) peer.send(id, { type: 'Ask' });
    },
    receive: (from, { type }) => (type === 'Ask' ? peer.send(from, { type: 'Tell' }) : peer.countAnswer()),
    held: () => [],
  }),
};
const SMALL = {
  schedule: 'clocks',
  roundSeconds: 2,
  rounds: 12,
  data: { users: 24, ratingsPerUser: 20 },
  protocol: { name: 'echo', k: 3 },
  network: { latencyMs: 100 },
  churn: { downtimeRounds: 2 },
};
const turnsOf = ({ rounds }) => rounds.map(({ counters }) => counters.turns);

async function started(experiment, settings) {
  const release = new VirtualRelease(settings);
  release.registry.addPlugin(echo);
  await (await release.start()).submit(experiment);
  return release;
}

describe('pods on clocks', () => {
  it('keep real time, and agree with the simulator through planned churn', async () => {
    const churn = {
      kills: [{ second: 5, downtimeSeconds: 8 }],
      exits: [{ second: 9.5, share: 0.25, downtimeSeconds: 3 }],
    };
    const release = await started({ ...SMALL, churn });
    const startedMs = release.world.nowMs;
    const real = await release.result();
    const { result: simulated } = await simulateHere({ ...SMALL, churn, pods: 3 }, { plugins: [echo] });
    expect([real.status, real.error, real.testbed.warnings]).toEqual(['complete', null, []]);
    expect(Math.abs(release.world.nowMs - startedMs - 24_000)).toBeLessThan(1500);
    expect([turnsOf(real), real.events]).toEqual([turnsOf(simulated), simulated.events]);
    expect(real.final.searchP50Ms / simulated.final.searchP50Ms).toBeCloseTo(1, 0.7);
  });

  it.each(['freezes', 'is deleted'])('go on while one of them %s', async (fate) => {
    const release = await started({ ...SMALL, churn: { downtimeRounds: 100 } });
    await release.untilRound(3);
    await release.world.pass(700);
    const startedMs = release.world.nowMs;
    if (fate === 'freezes') release.pods[1].freeze(60_000);
    else release.killPod(1);
    const result = await release.result();
    expect(turnsOf(result)).toEqual([24, 24, 24, ...new Array(9).fill(16)]);
    expect(release.world.nowMs - startedMs).toBeLessThan(9 * 2000 + 1500);
    expect(Math.max(...result.rounds.map(({ lagMs }) => lagMs))).toBeLessThan(50);
    // What the peers knew later is never given out as an earlier round's quality.
    if (fate === 'freezes') expect(result.rounds.slice(3, 6).map(({ mae }) => mae)).toEqual([null, null, null]);
  });

  it('say by how much one of them fell behind', async () => {
    const release = await started(SMALL);
    await release.untilRound(3);
    await release.world.pass(300);
    release.pods[1].freeze(1500);
    const result = await release.result();
    expect(result.rounds[3].lagMs).toBeGreaterThan(1000);
    expect(result.testbed).toEqual({
      overloaded: true,
      warnings: [expect.stringMatching(/round 4: a pod fell 1.. s behind/)],
    });
    expect(total(result, 'online')).toBe(12 * 24);
  });

  it('stand still together once the orchestrator has been away for a lease', async () => {
    const release = await started({ ...SMALL, rounds: 30 });
    await release.untilRound(2);
    release.killOrchestrator(50_000);
    const result = await release.result();
    expect([result.status, turnsOf(result)]).toEqual(['complete', new Array(30).fill(24)]);
  });

  it('take a long restart of NATS for no overload', async () => {
    const release = await started({ ...SMALL, rounds: 30 });
    await release.untilRound(2);
    await release.world.pass(500);
    release.world.restartNats(45_000);
    const { incidents, testbed } = await release.result();
    expect([incidents, testbed]).toMatchObject([[{ kind: 'nats-restart' }], { overloaded: false }]);
  });

  it("tell Prometheus the result's search latency, lag and recovery", async () => {
    const churn = { kills: [{ round: 8, downtimeRounds: 2 }] };
    const release = await started({ ...SMALL, rounds: 20, protocol: { name: 'random', k: 3 }, churn });
    const { final, events } = await release.result();
    const exposed = ['search_p50', 'lag', 'recovery'].map(async (name) => {
      const { values } = await register.getSingleMetric(`kindred_${name}_seconds`).get();
      return values[0].value;
    });
    const expected = [final.searchP50Ms / 1000, final.lagMs / 1000, events[0].recovery.seconds];
    expect(await Promise.all(exposed)).toEqual(expected);
  });

  it('lose and repeat no turn under seeded faults of the control plane', async () => {
    const fault = fc.record({
      kind: fc.constantFrom('orchestrator', 'nats', 'crash'),
      atMs: fc.noBias(fc.integer({ min: 500, max: 22_000 })),
      lastsMs: fc.noBias(fc.integer({ min: 100, max: 40_000 })),
      pod: fc.nat(2),
    });
    const property = fc.asyncProperty(
      fc.nat(),
      fc.array(fault, { minLength: 1, maxLength: 3 }),
      async (seed, faults) => {
        const release = await started(SMALL, { seed });
        const { world } = release;
        const strike = {
          orchestrator: ({ lastsMs }) => release.killOrchestrator(lastsMs),
          nats: ({ lastsMs }) => world.restartNats(lastsMs / 2),
          crash: ({ pod, lastsMs }) => release.killPod(pod, { returnsMs: lastsMs }),
        };
        for (const each of faults) world.after(each.atMs, () => strike[each.kind](each));
        const result = await release.result();
        expect([result.status, result.error, result.rounds.length]).toEqual(['complete', null, 12]);
        expect(result.final.mae).toBeGreaterThan(0);
        if (faults.some(({ kind }) => kind === 'crash')) expect(Math.max(...turnsOf(result))).toBeLessThanOrEqual(24);
        else expect(turnsOf(result)).toEqual(new Array(12).fill(24));
      },
    );
    await fc.assert(property, { numRuns: Number(process.env.KINDRED_TEST_SCHEDULES ?? 20), endOnFailure: true });
  });
});
