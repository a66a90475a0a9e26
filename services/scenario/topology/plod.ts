import type { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { ConnectedGraph } from './connected-graph.js';

const MIN_BETA_GROWTH = 1.02;
/** After this many misses in a row, the peers that still hold credit are taken to be linked to each other already. */
const MAX_MISSES = 100;

/**
 * Palmer and Steffan's power-law out-degree generator: a peer draws x from 1..n and gets floor(β·x^−α) credits.
 * Rounding down and hubs both strand credit, so β starts low and rises until the edges really made are enough.
 */
export function addPlodEdges(graph: ConnectedGraph, alpha: number, random: Random): void {
  const { peers, edgeCount } = graph;
  const weights = Float64Array.from({ length: peers }, () => (1 + random.below(peers)) ** -alpha);
  let beta = (2 * edgeCount) / weights.reduce((sum, weight) => sum + weight, 0);
  while (graph.spare > 0) {
    const credits = weights.map((weight) => Math.min(peers - 1, Math.floor(beta * weight)));
    joinCreditHolders(graph, credits, random);
    beta *= Math.max(MIN_BETA_GROWTH, edgeCount / (edgeCount - graph.spare));
  }
}

function joinCreditHolders(graph: ConnectedGraph, credits: Float64Array, random: Random): void {
  const holdsCredit = (peer: number): boolean => graph.degree(peer) < credits[peer];
  const holders = range(graph.peers).filter(holdsCredit);
  const dropIfSpent = (position: number): void => {
    if (holdsCredit(holders[position])) return;
    holders[position] = holders[holders.length - 1];
    holders.pop();
  };
  for (let misses = 0; misses < MAX_MISSES && holders.length > 1 && graph.spare > 0; ) {
    const first = random.below(holders.length);
    const second = random.below(holders.length);
    if (graph.add(holders[first], holders[second])) {
      misses = 0;
      dropIfSpent(Math.max(first, second));
      dropIfSpent(Math.min(first, second));
    } else {
      misses++;
    }
  }
}
