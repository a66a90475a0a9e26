import type { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { ConnectedGraph } from './connected-graph.js';

/** Watts and Strogatz's graph: a ring of near neighbours, in which a share of the edges get a random far end. */
export function addSmallWorldEdges(graph: ConnectedGraph, rewire: number, random: Random): void {
  const { peers } = graph;
  // An odd or fractional mean degree leaves the last lap unfinished, so its edges must not bunch up.
  const order = random.shuffled(range(peers));
  for (let distance = 1; distance <= peers / 2 && graph.spare > 0; distance++) {
    for (let i = 0; i < peers && graph.spare > 0; i++) {
      const peer = order[i];
      const rewired = random.next() < rewire && graph.add(peer, random.below(peers));
      if (!rewired) graph.add(peer, (peer + distance) % peers);
    }
  }
}
