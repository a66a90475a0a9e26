import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { watchMemory } from '../../services/backends/pods/peer/memory-watch.js';
import { range } from '../../services/foundation/range.js';
import { DEMO_ENTRIES } from '../../services/orchestrator/archive.js';
import { assembleResult } from '../../services/run/journal.js';
import { VirtualRelease } from '../support/virtual-release.js';

/** Its figures do not depend on the order of messages, but change if a peer acts, or ends a round, twice or never. */
const greeting = {
  kind: 'protocol',
  name: 'greeting',
  schema: 'message Hello {} message Card { Profile profile = 1; }',
  create(peer) {
    const [cards, waits] = [new Map(), new Map()];
    let age = 0;
    return {
      act() {
        for (const id of peer.random.sample(range(24), 2 + (age % 3))) {
          waits.set(
            id,
            peer.expectReply(0, () => cards.delete(id)),
          );
          peer.send(id, { type: 'Hello' });
        }
      },
      receive(from, { type, profile }) {
        if (type === 'Hello') return peer.send(from, { type: 'Card', profile: peer.profile });
        waits.get(from).cancel();
        if (from !== peer.id) cards.set(from, { profile, similarity: peer.similarity(peer.profile, profile) });
      },
      endRound: () => void age++,
      held: () => [...cards.keys()].sort().map((id) => cards.get(id)),
    };
  },
};
const SMALL = {
  rounds: 6,
  data: { users: 24, ratingsPerUser: 20 },
  protocol: { name: 'greeting', k: 3 },
  searchesInFlight: 8,
  churn: { downtimeRounds: 2 },
};
const CHURNING = {
  ...SMALL,
  network: { loss: 0.05 },
  churn: { kills: [{ round: 2, downtimeRounds: 2 }], exits: [{ round: 3, share: 0.2, downtimeRounds: 2 }] },
};

const figuresOf = ({ rounds, events }) => ({
  rounds: rounds.map(({ searchMs, searchP50Ms, searchP90Ms, searchP99Ms, ...round }) => round),
  events,
});
const kindsOf = (list) => list.map(({ kind }) => kind);

async function started(experiment, settings) {
  const release = new VirtualRelease(settings);
  release.registry.addPlugin(greeting);
  await (await release.start()).submit(experiment);
  return release;
}

/** Each fault strikes a moment after a given command is sent, so that faults fall inside waves and between writes. */
async function runUnder(experiment, { seed, loss, faults }) {
  const release = await started(experiment, { seed });
  const { world } = release;
  const strike = {
    orchestrator: ({ lastsMs }) => release.killOrchestrator(lastsMs),
    nats: ({ lastsMs }) => world.restartNats(lastsMs),
    crash: ({ pod, lastsMs }) => release.killPod(pod, { returnsMs: lastsMs }),
    freeze: ({ pod, lastsMs }) => release.pods[pod].freeze(lastsMs),
  };
  let commands = 0;
  world.loss = loss;
  world.onSend = (subject) => {
    if (subject === 'heartbeat') return;
    commands++;
    for (const fault of faults)
      if (fault.command === commands) world.after(fault.delayMs, () => strike[fault.kind](fault));
  };
  return { release, result: await release.result() };
}

const schedules = (...kinds) =>
  fc.record({
    seed: fc.nat(),
    loss: fc.constantFrom(0, 0.05),
    faults: fc.array(
      fc.record({
        kind: fc.constantFrom(...kinds),
        command: fc.noBias(fc.integer({ min: 1, max: 160 })),
        delayMs: fc.nat(8),
        lastsMs: fc.noBias(fc.integer({ min: 100, max: 20_000 })),
        pod: fc.nat(2),
      }),
      { minLength: 1, maxLength: 4 },
    ),
  });
const numRuns = Number(process.env.KINDRED_TEST_SCHEDULES ?? 20);

describe('under seeded faults of the control plane', () => {
  it('lost commands and restarts of NATS and the orchestrator change no figure', async () => {
    const calm = await (await started(CHURNING)).result();
    expect(calm.rounds.some(({ timeouts }) => timeouts > 0)).toBe(true);
    const property = fc.asyncProperty(schedules('orchestrator', 'nats'), async (schedule) => {
      const { result } = await runUnder(CHURNING, schedule);
      expect([result.status, result.error]).toEqual(['complete', null]);
      expect(figuresOf(result)).toEqual(figuresOf(calm));
    });
    await fc.assert(property, { numRuns, endOnFailure: true });
  });

  it('every round is played once, by the peers that the events leave online, with a ledger that adds up', async () => {
    const property = fc.asyncProperty(schedules('orchestrator', 'nats', 'crash', 'freeze'), async (schedule) => {
      const { result } = await runUnder({ ...SMALL, protocol: { k: 3 } }, schedule);
      expect([result.status, result.error]).toEqual(['complete', null]);
      expect(result.rounds.map(({ round }) => round)).toEqual([1, 2, 3, 4, 5, 6]);
      for (const { round, online, mae, ledger } of result.rounds) {
        const changes = result.events.filter((event) => event.round <= round);
        expect(online).toBe(changes.reduce((sum, { kind, peers }) => sum + (kind === 'pod-kill' ? -peers : peers), 24));
        expect(mae).toBeGreaterThan(0);
        if (ledger.complete) expect(ledger.sent).toBe(ledger.delivered + ledger.dropped);
      }
    });
    await fc.assert(property, { numRuns, endOnFailure: true });
  });
});

describe('a run', () => {
  it.each([2, 5])('that loses every pod after round %i waits for them, and has no empty round', async (round) => {
    const release = await started(SMALL);
    await release.untilRound(round);
    for (const pod of [0, 1, 2]) release.killPod(pod);
    const { status, rounds, events } = await release.result();
    expect([status, ...rounds.map(({ online }) => online)]).toEqual(['complete', 24, 24, 24, 24, 24, 24]);
    expect(events).toMatchObject([
      { kind: 'pod-kill', round: round + 1, planned: false, pods: [0, 1, 2], cause: 'was deleted' },
      { kind: 'pod-return', round: round + 1 },
    ]);
    expect(release.logged).toContainEqual(expect.objectContaining({ msg: 'pod-kill', cause: 'was deleted' }));
  });

  it('whose pods never return says which and why, and fails', async () => {
    const release = await started(SMALL);
    await release.untilRound(2);
    for (const pod of [0, 1, 2]) release.killPod(pod, { returnsMs: Infinity });
    await release.world.until(() => release.archive.get('run').notice);
    expect(release.archive.get('run').notice).toBe('waiting for peer pods: each of pods 0, 1, 2 does not exist');
    expect(await release.result()).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('does not exist'),
    });
  });

  it.each([0, 10_000])('whose pod ran out of memory after %i ms of silence fails, as overloaded', async (silentMs) => {
    const release = await started({ ...SMALL, roundSeconds: 5 });
    await release.untilRound(2);
    await release.world.pass(4000);
    release.pods[1].freeze(silentMs);
    await release.world.pass(silentMs);
    release.killPod(1, { death: { cause: 'ran out of memory', isOutOfMemory: true } });
    expect(await release.result()).toMatchObject({
      status: 'failed',
      error: 'pod 1 ran out of memory: raise the limit',
      testbed: { overloaded: true },
    });
  });

  it('whose messages multiply fails at a bound, and leaves no peer in the pods', async () => {
    const release = new VirtualRelease();
    release.memory = watchMemory(2 ** 34, 10_000);
    const create = (peer) => ({
      act: () => peer.send(peer.links[0], { type: 'Hi' }),
      receive: (from, hi) => [1, 2].map(() => peer.send(from, hi)),
      held: () => [],
    });
    release.registry.addPlugin({ kind: 'protocol', name: 'twice', schema: 'message Hi {}', create });
    await (await release.start()).submit({ ...SMALL, protocol: { name: 'twice' } });
    expect(await release.result()).toMatchObject({ status: 'failed', error: expect.stringContaining('multiply') });
    expect(release.pods.map(({ pod }) => pod.session)).toEqual([undefined, undefined, undefined]);
  });

  it('records restarts of NATS and the orchestrator as that, and not as overload', async () => {
    const release = await started({ ...SMALL, network: { loss: 0.2 } });
    await release.untilRound(1);
    release.world.after(10, () => release.world.restartNats(9000));
    await release.untilRound(3);
    release.killOrchestrator();
    const { incidents, testbed } = await release.result();
    expect([kindsOf(incidents), testbed.overloaded]).toEqual([['nats-restart', 'orchestrator-restart'], false]);
    await release.world.pass(100);
    expect(release.world.stores.get('uploads').size).toBe(0);
  });

  it('is not resumed by other code, and keeps its rounds', async () => {
    const release = await started(SMALL);
    await release.untilRound(2);
    release.build = 'newer';
    release.killOrchestrator();
    const { status, error, rounds } = await release.result();
    expect([status, error, rounds.length]).toEqual(['interrupted', expect.stringContaining('release changed'), 2]);
  });

  it('that keeps killing the orchestrator is given up', async () => {
    const release = await started(SMALL);
    await release.untilRound(2);
    release.world.onSend = (subject) => subject === 'heartbeat' || release.killOrchestrator();
    expect(await release.result()).toMatchObject({ status: 'failed', error: expect.stringContaining('died 5 times') });
  });
});

describe('the demo', () => {
  it('runs on with its latest rounds, and stores none of them', async () => {
    const demo = { rounds: 100_000, data: { users: 6, ratingsPerUser: 10 }, evaluateEvery: 20 };
    const release = await new VirtualRelease({ pods: 2, demo }).start();
    await release.world.until(() => release.archive.list()[0]?.roundsDone === DEMO_ENTRIES + 20);
    const [{ id }] = release.archive.list();
    const { entries, next } = await release.archive.page(id, 0);
    expect([entries.length, release.world.stores.get('runs').size]).toEqual([DEMO_ENTRIES, 2]);
    expect(assembleResult(entries)).toMatchObject({ data: { users: 6 }, final: { round: DEMO_ENTRIES + 20 } });
    await release.untilRound(DEMO_ENTRIES + 22, id);
    const later = (await release.archive.page(id, next)).entries;
    expect(later.map(({ round }) => round.round)).toEqual([DEMO_ENTRIES + 21, DEMO_ENTRIES + 22]);
  });
});
