import fc from 'fast-check';
import { expect, test } from 'vitest';
import { community } from '../../services/protocols/search/community.js';
import { flood } from '../../services/protocols/search/flood.js';
import { topk } from '../../services/protocols/search/topk.js';
import { measureFor } from '../support/profiles.js';
import { simulateHere } from '../support/simulate.js';

const overlays = fc.record({
  seed: fc.nat(),
  users: fc.integer({ min: 12, max: 60 }),
  meanDegree: fc.integer({ min: 2, max: 6 }),
  k: fc.integer({ min: 1, max: 8 }),
  ttl: fc.integer({ min: 1, max: 5 }),
  latencyMs: fc.constantFrom(0, 20),
});
const RUNS = { numRuns: 20 };

/** One round of a protocol, with every message that arrived. `mute` peers receive nothing, as if dead. */
async function search(protocol, { seed, users, meanDegree, k, ttl, latencyMs, jitterMs = 0, mute, ...settings }) {
  const arrived = [];
  const links = [];
  const create = (peer, all) => {
    const behaviour = protocol.create(peer, all);
    const receive = behaviour.receive.bind(behaviour);
    links[peer.id] = peer.links;
    behaviour.receive = (from, message) => {
      if (peer.id === mute) return;
      arrived.push({ from, to: peer.id, ...message });
      receive(from, message);
    };
    return behaviour;
  };
  const document = {
    seed,
    rounds: 1,
    data: { users },
    topology: { kind: 'random', meanDegree },
    protocol: { name: 'watched', k, ttl, ...settings },
    network: { latencyMs, jitterMs },
  };
  const plugins = [{ ...protocol, name: 'watched', create }];
  const { result, inputs, askAll } = await simulateHere(document, { plugins });
  const measure = measureFor(result.experiment.similarity);
  const similarity = (a, b) => measure.between(inputs.dataset.train[a], inputs.dataset.train[b]);
  const queries = (asker) => arrived.filter((message) => message.asker?.owner === asker && message.to !== asker);
  return {
    result,
    arrived,
    links,
    similarity,
    queries,
    answers: (await askAll()).filter(({ peer }) => peer !== mute),
    reached: (asker) => ascending(new Set(queries(asker).map(({ to }) => to))),
    bestOf: (asker, ids) =>
      ids
        .filter((id) => similarity(asker, id) > 0)
        .sort((a, b) => similarity(asker, b) - similarity(asker, a) || a - b)
        .slice(0, k),
  };
}

const ascending = (ids) => [...ids].sort((a, b) => a - b);

function breadthFirst(links, start, hops, dead) {
  const seen = new Set([start]);
  for (let hop = 0; hop < hops; hop++) {
    for (const id of [...seen].flatMap((peer) => links[peer])) if (id !== dead) seen.add(id);
  }
  return ascending(seen).filter((id) => id !== start);
}

test('distributed top-k equals brute force over the peers reached, whatever the latencies', () =>
  fc.assert(
    fc.asyncProperty(overlays, async (overlay) => {
      const { answers, reached, bestOf, result } = await search(topk, { ...overlay, jitterMs: overlay.latencyMs });
      for (const { peer, neighbours } of answers) expect(neighbours).toEqual(bestOf(peer, reached(peer)));
      expect(result.final.timeouts).toBe(0);
    }),
    RUNS,
  ));

test.each([flood, topk])('under equal latencies, $name reaches what breadth-first search does', (protocol) =>
  fc.assert(
    fc.asyncProperty(overlays, async (overlay) => {
      const { links, reached, result } = await search(protocol, overlay);
      const expected = links.map((_, peer) => breadthFirst(links, peer, overlay.ttl));
      expect(links.map((_, peer) => reached(peer))).toEqual(expected);
      expect(result.final.reach).toBeCloseTo(expected.flat().length / overlay.users / (overlay.users - 1), 9);
    }),
    RUNS,
  ),
);

test('a flood is answered by exactly the peers reached that are above the threshold', () =>
  fc.assert(
    fc.asyncProperty(overlays, fc.constantFrom(-0.05, 0, 0.1), async (overlay, threshold) => {
      const { answers, reached, similarity } = await search(flood, { ...overlay, threshold });
      for (const { peer, found } of answers) {
        expect(ascending(found)).toEqual(reached(peer).filter((id) => similarity(peer, id) > threshold));
      }
    }),
    RUNS,
  ));

test("a flood's hit retraces the path of the first query to arrive", async () => {
  const overlay = { seed: 1, users: 40, meanDegree: 4, k: 5, ttl: 4, latencyMs: 20, jitterMs: 20, threshold: 0 };
  const { answers, arrived, queries } = await search(flood, overlay);
  let longest = 0;
  for (const { peer, found } of answers) {
    const heard = queries(peer);
    const hits = arrived.filter(({ type, serial }) => type === 'Hit' && serial === heard[0].serial);
    for (const owner of found) {
      const path = [owner];
      while (path.at(-1) !== peer) path.push(heard.find(({ to }) => to === path.at(-1)).from);
      expect(hits.filter(({ profile }) => profile.owner === owner).map(({ to }) => to)).toEqual(path.slice(1));
      longest = Math.max(longest, path.length - 1);
    }
  }
  expect(longest).toBe(overlay.ttl);
});

test('a dead child costs only the peers that no other path reaches', () =>
  fc.assert(
    fc.asyncProperty(overlays, fc.nat(11), async (overlay, mute) => {
      const { answers, links, bestOf, result } = await search(topk, { ...overlay, mute });
      for (const { peer, neighbours } of answers) {
        expect(neighbours).toEqual(bestOf(peer, breadthFirst(links, peer, overlay.ttl, mute)));
      }
      expect(result.final.timeouts).toBeGreaterThan(0);
    }),
    RUNS,
  ));

test("a community peer's links stay within their bounds in every round, under churn too", () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 4 }), fc.nat(4), async (seed, minLinks, more) => {
      const maxLinks = minLinks + more;
      const seen = [];
      const create = (peer, settings) => {
        const behaviour = community.create(peer, settings);
        const endRound = behaviour.endRound.bind(behaviour);
        behaviour.endRound = () => {
          endRound();
          seen.push({ id: peer.id, round: peer.round, links: behaviour.links() });
        };
        return behaviour;
      };
      const protocol = { name: 'watched', k: 8, minLinks, maxLinks, randomLinks: 1 };
      const churn = { kills: [{ round: 5, downtimeRounds: 3 }] };
      const plugins = [{ ...community, name: 'watched', create }];
      await simulateHere({ seed, rounds: 12, data: { users: 40 }, protocol, churn }, { plugins });
      expect(seen.filter(({ links }) => links.length > maxLinks)).toEqual([]);
      // A peer may start with fewer contacts than minLinks.
      expect(seen.filter(({ round, links }) => round > 3 && links.length < minLinks)).toEqual([]);
      expect(seen.filter(({ id, links }) => new Set([id, ...links]).size <= links.length)).toEqual([]);
    }),
    { numRuns: 10 },
  ));
