import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { Communities } from './communities.js';

const STEPS = 300;
const PUSHES_PER_STEP = 3;
/** Where there are communities, a link that is not inside one pulls this weakly, which opens gaps around them. */
const OUTWARD_PULL = 0.12;
const GRAVITY = 0.004;
const START_WIDTH = 6;
/** So many of the furthest peers are drawn in to the rim, or they would squeeze the rest. */
const STRAY_SHARE = 0.01;

export interface Place {
  readonly x: number;
  readonly y: number;
}

/**
 * Places peers on the unit disc by negative sampling, as LargeVis and UMAP do: each in turn is pulled to a peer that it
 * is linked with, and pushed from a few random ones. The held-out links have no say.
 */
export function layOut({ fitted, membership, count }: Communities): Place[] {
  const random = new Random(1, 'layout');
  const peers = range(membership.length);
  const [xs, ys] = [0, 1].map(() => Float64Array.from(peers, () => START_WIDTH * (random.next() - 0.5)));
  const neighbours = peers.map((): number[] => []);
  for (const [from, to] of fitted) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  const attract = (peer: number, friend: number, rate: number): void => {
    const dx = xs[friend] - xs[peer];
    const dy = ys[friend] - ys[peer];
    const isInside = count === 0 || (membership[peer] !== null && membership[peer] === membership[friend]);
    const force = (isInside ? rate : OUTWARD_PULL * rate) / (2 + Math.sqrt(dx * dx + dy * dy));
    xs[peer] += force * dx;
    ys[peer] += force * dy;
  };
  const repel = (peer: number, stranger: number, rate: number): void => {
    const dx = xs[peer] - xs[stranger];
    const dy = ys[peer] - ys[stranger];
    const force = rate / (PUSHES_PER_STEP * (0.1 + dx * dx + dy * dy));
    xs[peer] += force * dx;
    ys[peer] += force * dy;
  };
  for (let step = 0; step < STEPS; step++) {
    const rate = 1 - step / STEPS;
    for (const peer of peers) {
      const friends = neighbours[peer];
      if (friends.length === 0) continue;
      attract(peer, friends[random.below(friends.length)], rate);
      for (let push = 0; push < PUSHES_PER_STEP; push++) repel(peer, random.below(peers.length), rate);
      xs[peer] *= 1 - GRAVITY * rate;
      ys[peer] *= 1 - GRAVITY * rate;
    }
  }
  const [midX, midY] = [xs, ys].map((values) => values.reduce((sum, value) => sum + value, 0) / peers.length);
  const radii = peers.map((peer) => Math.hypot(xs[peer] - midX, ys[peer] - midY));
  const rim = radii.toSorted((a, b) => b - a)[Math.floor(STRAY_SHARE * peers.length)] || 1;
  return radii.map((radius, peer) => ({
    x: (xs[peer] - midX) / Math.max(rim, radius),
    y: (ys[peer] - midY) / Math.max(rim, radius),
  }));
}
