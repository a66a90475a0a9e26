import type { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import { EdgeSet } from './edge-set.js';

/** Builds a connected graph with an exact number of edges, by holding back those needed to join its parts. */
export class ConnectedGraph {
  private readonly edges: EdgeSet;
  private readonly parents: Uint32Array;
  private parts: number;

  constructor(
    readonly peers: number,
    readonly edgeCount: number,
  ) {
    this.edges = new EdgeSet(peers, edgeCount);
    this.parents = Uint32Array.from(range(peers));
    this.parts = peers;
  }

  /** How many edges are neither made nor held back. Add none once it is 0. */
  get spare(): number {
    return this.edgeCount - this.edges.size - (this.parts - 1);
  }

  degree(peer: number): number {
    return this.edges.degrees[peer];
  }

  /** Whether the edge is new. */
  add(a: number, b: number): boolean {
    if (!this.edges.add(a, b)) return false;
    const rootA = this.root(a);
    const rootB = this.root(b);
    if (rootA !== rootB) {
      this.parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
      this.parts--;
    }
    return true;
  }

  /** Spends the spare edges on uniformly random pairs, joins the parts, and gives the adjacency lists. */
  complete(random: Random): number[][] {
    while (this.spare > 0) this.add(random.below(this.peers), random.below(this.peers));
    const order = this.parts > 1 ? random.shuffled(range(this.peers)) : [];
    for (let i = 1; i < order.length; i++) {
      // All peers earlier in the order are already in one part.
      if (this.root(order[i]) !== this.root(order[0])) this.add(order[i], order[random.below(i)]);
    }
    return this.edges.adjacency();
  }

  private root(peer: number): number {
    const { parents } = this;
    let at = peer;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }
}
