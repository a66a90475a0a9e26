import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import introductions from '../../deploy/plugins/introductions.mjs';
import { Registry } from '../../services/host/plugins/registry.js';
import { vicinity } from '../../services/protocols/gossip/vicinity.js';
import { simulateHere } from '../support/simulate.js';

const publishedVicinity = {
  ...vicinity,
  name: 'published-vicinity',
  settings: { ...vicinity.settings, pullOnly: { ...vicinity.settings.pullOnly, default: false } },
};
const builtIns = [...new Registry().all('protocol'), publishedVicinity];
const protocols = [...builtIns, introductions];
const findsNeighbours = ({ name }) => name !== 'gossip-mf';
/** Small enough that a few dozen peers fill every view and store. */
const SMALL = {
  community: { minLinks: 2, maxLinks: 4, randomLinks: 1, leads: 2 },
  random: { samples: 5 },
  vicinity: { gossipLength: 3, spareEntries: 4 },
  'published-vicinity': { gossipLength: 3, spareEntries: 4, randomProfiles: 1, randomView: 4 },
  referral: { spareProfiles: 4 },
  pipecf: { spareProfiles: 4, keys: 6, lapRounds: 4 },
  superpeer: { spareProfiles: 4, superShare: 0.2, backbone: 8 },
  'gossip-mf': { passes: 2, rowShare: 0.02 },
};
const LAST_FAULT_ROUND = 16;

const isProfile = (value) => value?.items instanceof Uint32Array;

/** The values that a behaviour keeps alive, a profile or one of the host's timers counting as one. */
function keptBy(value, seen, kept = []) {
  kept.push(value);
  if (typeof value !== 'object' || value === null || isProfile(value) || value.cancel || seen.has(value)) return kept;
  seen.add(value);
  if (value instanceof Float32Array || value instanceof Uint8Array) return kept;
  for (const member of Symbol.iterator in value ? value : Object.values(value)) keptBy(member, seen, kept);
  return kept;
}

/** Runs a protocol with small settings, and in every tenth round looks for the largest state and for unreported profiles. */
async function run(protocol, document) {
  let largestState = 0;
  const unreported = [];
  const create = (peer, settings) => {
    const behaviour = protocol.create(peer, settings);
    const endRound = behaviour.endRound.bind(behaviour);
    behaviour.endRound = () => {
      endRound();
      if (peer.round % 10 !== 0) return;
      const held = [...(behaviour.held?.() ?? [])];
      const stored = [...peer.stored()];
      // A popular key fills with the population, as the paper objects, so these are bounded in the mean, below.
      const keyStores = protocol.dht ? [peer.dht.store] : [];
      const kept = keptBy([behaviour, peer.layers, held], new Set([peer, peer.links, settings, ...keyStores]));
      const reported = new Set([
        peer.id,
        ...held.map(({ profile }) => profile.owner),
        ...stored.map(({ owner }) => owner),
      ]);
      largestState = Math.max(largestState, kept.length);
      unreported.push(...kept.filter((value) => isProfile(value) && !reported.has(value.owner)));
    };
    return behaviour;
  };
  const { result, askAll } = await simulateHere(
    {
      evaluateEvery: 1000,
      topology: { meanDegree: 4 },
      protocol: { name: 'measured', k: 5, ...SMALL[protocol.name] },
      ...document,
    },
    { plugins: [{ ...protocol, name: 'measured', create }] },
  );
  return { ...result, largestState, unreported, answers: await askAll() };
}

const round = fc.integer({ min: 2, max: 10 });
const length = fc.integer({ min: 1, max: LAST_FAULT_ROUND - 10 });
const share = fc.constantFrom(0.1, 0.3, 0.45);
const some = (fields, maxLength = 2) => fc.array(fc.record(fields), { maxLength });
const schedules = fc.record({
  setting: fc.constantFrom(
    { network: {} },
    { network: { latencyMs: 5, jitterMs: 2, loss: 0.03 } },
    { network: { latencyMs: 20, jitterMs: 20, uploadKbps: 256 } },
    { schedule: 'clocks', network: { latencyMs: 20, jitterMs: 20, loss: 0.03 } },
    { schedule: 'clocks', roundSeconds: 1, network: { latencyMs: 300, uploadKbps: 512 } },
  ),
  partitions: some({ round, rounds: length, share }, 1),
  churn: fc.record({
    kills: some({ round, pods: fc.integer({ min: 1, max: 4 }), downtimeRounds: length }),
    exits: some({ round, share: fc.constantFrom(0.2, 0.6, 1), downtimeRounds: length }),
    crowds: some({ round, share }),
    sessions: fc.option(
      fc.record({
        distribution: fc.constantFrom('weibull', 'exponential'),
        meanUpRounds: fc.integer({ min: 2, max: 20 }),
        meanDownRounds: length,
        untilRound: fc.constant(LAST_FAULT_ROUND),
      }),
      { freq: 2 },
    ),
    loseState: fc.boolean(),
  }),
});
const stormy = {
  rounds: 20,
  data: { users: 60, revealRounds: 8 },
  churn: { kills: [{ round: 6, downtimeRounds: 4 }], sessions: { meanUpRounds: 15, meanDownRounds: 3 } },
};

describe.each(protocols)('$name', (protocol) => {
  test('a seed gives identical rounds, and another seed does not', async () => {
    const document = { ...stormy, evaluateEvery: 5, network: { latencyMs: 20, jitterMs: 15, loss: 0.05 } };
    const { rounds } = await run(protocol, document);
    expect((await run(protocol, document)).rounds).toEqual(rounds);
    expect((await run(protocol, { ...document, seed: 2 })).rounds).not.toEqual(rounds);
  });

  test.each([0, 10])('searchesInFlight changes neither who is found nor what is sent, at %i ms', async (latencyMs) => {
    const outcome = async (searchesInFlight) => {
      const { answers, final } = await run(protocol, { ...stormy, searchesInFlight, network: { latencyMs } });
      return { answers, messages: final.messages, bytes: final.bytes };
    };
    const oneAtATime = await outcome(1);
    expect(await outcome(7)).toEqual(oneAtATime);
    expect(await outcome(60)).toEqual(oneAtATime);
  });

  test('random fault schedules end with a balanced ledger, bounded state and recovery', async () => {
    const calmRuns = new Map();
    await fc.assert(
      fc.asyncProperty(schedules, async ({ setting, partitions, churn }) => {
        const base = { rounds: 40, data: { users: 32 }, ...setting };
        const key = JSON.stringify(base);
        if (!calmRuns.has(key)) calmRuns.set(key, await run(protocol, base));
        const calm = calmRuns.get(key);
        const { rounds, final, largestState } = await run(protocol, {
          ...base,
          churn,
          network: { ...setting.network, partitions },
        });
        expect(rounds).toHaveLength(base.rounds);
        let unaccounted = 0;
        for (const { ledger } of rounds) {
          unaccounted += ledger.sent - ledger.delivered - ledger.dropped;
          expect(unaccounted).toBe(ledger.inFlight);
        }
        expect(largestState).toBeLessThanOrEqual(1.5 * calm.largestState);
        expect(final.storedProfiles).toBeLessThanOrEqual(1.5 * calm.final.storedProfiles);
        expect(final.online).toBe(32);
        if (findsNeighbours(protocol)) expect(final.recall).toBeGreaterThanOrEqual(calm.final.recall - 0.1);
        else expect(final.mae).toBeLessThanOrEqual(calm.final.mae + 0.05);
      }),
      { numRuns: Math.ceil(170 / builtIns.length) },
    );
  });

  test('every profile that a peer keeps is among those that it reports', async () => {
    expect((await run(protocol, stormy)).unreported).toEqual([]);
  });

  test.runIf(findsNeighbours(protocol))('peers that leave for good stop being neighbours', async () => {
    const { final } = await run(protocol, {
      rounds: 60,
      data: { users: 60 },
      churn: { exits: [{ round: 15, share: 0.4 }] },
    });
    expect(final.deadNeighbours).toBeLessThan(0.01);
    expect(final.similarity).toBeGreaterThan(0);
  });
});

test.each(builtIns)("a $name peer's state grows with neither the population nor time", async (protocol) => {
  const measure = async (users, rounds) =>
    (await run(protocol, { rounds, data: { users }, churn: { sessions: {} } })).largestState;
  expect(await measure(240, 160)).toBeLessThanOrEqual(1.15 * (await measure(80, 80)));
});
