import { expect, test } from 'vitest';
import { Random } from '../../services/foundation/random.js';
import { range } from '../../services/foundation/range.js';
import { findCommunities } from '../../services/report/overlay/communities.js';
import { layOut } from '../../services/report/overlay/layout.js';
import { buildTopology } from '../../services/scenario/topology/build.js';
import { plotsOf, reportOf, result } from '../support/results.js';
import { simulateHere } from '../support/simulate.js';

const PEERS = 400;
const GROUPS = 4;

/** Each peer makes some links, a share of them within its own group, and both ends list each. */
function overlay(seed, linksEach, ownShare) {
  const random = new Random(seed, 'overlay');
  const target = (peer) =>
    random.next() < ownShare ? GROUPS * random.below(PEERS / GROUPS) + (peer % GROUPS) : random.below(PEERS);
  return range(PEERS)
    .flatMap((peer) => range(linksEach).map(() => [peer, target(peer), 0]))
    .filter(([from, to]) => from !== to)
    .flatMap(([from, to]) => [
      [from, to, 0],
      [to, from, 0],
    ]);
}

test.each([2, 4, 15])('a random overlay with %i links a peer has no communities', (linksEach) => {
  expect(range(4).map((seed) => findCommunities(overlay(seed, linksEach, 0)).count)).toEqual([0, 0, 0, 0]);
});

test('nor has a power-law overlay, though its hubs link to each other', () => {
  const countAt = (seed) => {
    const links = buildTopology({ kind: 'plod', meanDegree: 7, alpha: 1 }, 943, seed, []);
    return findCommunities(links.flatMap((targets, from) => targets.map((to) => [from, to, 0]))).count;
  };
  expect(range(8).map(countAt)).toEqual(range(8).fill(0));
});

test('communities form in a run on synthetic data', async () => {
  const { result } = await simulateHere({ rounds: 6, evaluateEvery: 6, data: { users: 400 } });
  const [before, after] = [result.topology.before, result.topology.after].map(findCommunities);
  expect(before.count).toBe(0);
  expect(after.count).toBeGreaterThanOrEqual(3);
});

test('planted communities are found, and are drawn apart', () => {
  const communities = findCommunities(overlay(1, 8, 0.6));
  const { membership, count, inside, insideByChance } = communities;
  expect([count, inside, insideByChance]).toEqual([GROUPS, expect.closeTo(0.7, 1), expect.closeTo(0.25, 1)]);
  const places = layOut(communities);
  const distance = (a, b) => Math.hypot(places[a].x - places[b].x, places[a].y - places[b].y);
  const nearest = (peer) =>
    range(PEERS).reduce((a, b) => (a === peer || (b !== peer && distance(peer, b) < distance(peer, a)) ? b : a));
  const wellPlaced = range(PEERS).filter((peer) => nearest(peer) % GROUPS === peer % GROUPS);
  const wellColoured = range(PEERS).filter((peer) => membership[peer] === membership[(peer + GROUPS) % PEERS]);
  for (const { length } of [wellPlaced, wellColoured]) expect(length).toBeGreaterThan(0.9 * PEERS);
});

test('a link that tests the communities had no part in finding them, in either direction', () => {
  const { fitted, heldOut } = findCommunities(overlay(1, 4, 0));
  const used = new Set(fitted.flatMap(([from, to]) => [`${from} ${to}`, `${to} ${from}`]));
  expect(heldOut.length / (fitted.length + heldOut.length)).toBeCloseTo(0.25, 1);
  expect(heldOut.filter(([from, to]) => used.has(`${from} ${to}`))).toEqual([]);
});

test('a picture depends on its own links alone, and has colour only for communities', () => {
  const [mixed, clustered] = [overlay(1, 4, 0), overlay(1, 8, 0.6)];
  const pictures = (before, after) => plotsOf(reportOf(result({}, {}, { topology: { degrees: [], before, after } })));
  const [forming, dissolving] = [pictures(mixed, clustered), pictures(clustered, mixed)];
  expect(forming['overlay-before']).toEqual(dissolving['overlay-after']);
  const colours = (marks) => new Set(marks.map(({ colour }) => colour)).size;
  expect([forming['overlay-before'], forming['overlay-after']].map(colours)).toEqual([1, GROUPS + 1]);
});

test.each([
  ['one link', [[0, 1, 0]]],
  ['a star of 1,500 peers', range(1499).map((peer) => [peer + 1, 0, 0])],
])('%s has a place for every peer', (_, links) => {
  const communities = findCommunities(links);
  expect(communities.count).toBe(0);
  expect(layOut(communities).filter(({ x, y }) => !(Math.hypot(x, y) <= 1.001))).toEqual([]);
});
