import fc from 'fast-check';
import { expect, test } from 'vitest';
import { experimentSchema } from '../../services/scenario/schema.js';
import { buildTopology } from '../../services/scenario/topology/build.js';

const build = (topology, peers, seed = 1, edges = []) =>
  buildTopology(experimentSchema.parse({ topology }).topology, peers, seed, edges);
const edgeCount = (graph) => graph.flat().length / 2;
const maxDegree = (graph) => Math.max(...graph.map((links) => links.length));

function hopsFromFirst(graph) {
  const hops = new Map([[0, 0]]);
  for (const [peer, distance] of hops)
    for (const link of graph[peer]) if (!hops.has(link)) hops.set(link, distance + 1);
  return [...hops.values()];
}

function clustering(graph) {
  const closed = graph.flatMap((links) =>
    links.flatMap((a) => links.filter((b) => b > a).map((b) => graph[a].includes(b))),
  );
  return closed.filter(Boolean).length / closed.length;
}

test.each([1, 2, 3, 4, 5])('PLOD joins 1,000 peers by 3,500 ± 1%% edges, with a heavy tail (seed %i)', (seed) => {
  const graph = build({ kind: 'plod' }, 1000, seed);
  expect(Math.abs(edgeCount(graph) - 3500)).toBeLessThanOrEqual(35);
  expect(hopsFromFirst(graph)).toHaveLength(1000);
  // Among uniformly random edges, fewer than 1 peer in 100,000 has three times the mean degree.
  expect(graph.filter((links) => links.length > 21).length).toBeGreaterThanOrEqual(10);
  expect(maxDegree(graph)).toBeGreaterThan(2 * maxDegree(build({ kind: 'random' }, 1000, seed)));
});

test('every generated graph is connected, simple, symmetric and of the size asked for', () => {
  const settings = fc.record({
    kind: fc.constantFrom('plod', 'random', 'small-world'),
    meanDegree: fc.double({ min: 2, max: 30, noNaN: true }),
    alpha: fc.double({ min: 0.01, max: 2, noNaN: true }),
    rewire: fc.double({ min: 0, max: 1, noNaN: true }),
  });
  fc.assert(
    fc.property(settings, fc.integer({ min: 2, max: 120 }), fc.nat(), (topology, peers, seed) => {
      const graph = build(topology, peers, seed);
      expect(hopsFromFirst(graph)).toHaveLength(peers);
      expect(edgeCount(graph)).toBe(Math.round((peers * Math.min(topology.meanDegree, peers - 1)) / 2));
      const linkedFrom = graph.map((_, peer) =>
        graph.flatMap((links, other) => (other !== peer && links.includes(peer) ? other : [])),
      );
      expect(graph).toEqual(linkedFrom);
    }),
  );
});

test.each(['plod', 'random', 'small-world'])('a seed repeats a %s graph', (kind) => {
  expect(build({ kind }, 200, 7)).toEqual(build({ kind }, 200, 7));
  expect(build({ kind }, 200, 8)).not.toEqual(build({ kind }, 200, 7));
});

test('a small world is a ring whose shortcuts shrink its paths and leave it clustered', () => {
  const [ring, world] = [0, 0.1].map((rewire) => build({ kind: 'small-world', meanDegree: 6, rewire }, 600));
  expect(ring[0]).toEqual([1, 2, 3, 597, 598, 599]);
  expect(Math.max(...hopsFromFirst(world))).toBeLessThan(Math.max(...hopsFromFirst(ring)) / 5);
  expect(clustering(world)).toBeGreaterThan(10 * clustering(build({ kind: 'random', meanDegree: 6 }, 600)));
});

test('an edge list is taken as it is, without loops or repeats', () => {
  expect(build({ kind: 'edge-list' }, 4, 1, [2, 0, 0, 2, 1, 1, 0, 1])).toEqual([[1, 2], [0], [0], []]);
});
