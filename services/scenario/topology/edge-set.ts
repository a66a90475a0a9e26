import { mix } from '../../foundation/random.js';

/** Undirected edges without loops or duplicates. It hashes into a typed array, as a Set ends at 2^24 entries. */
export class EdgeSet {
  size = 0;
  readonly degrees: Uint32Array;
  /** (lower, higher) pairs. A higher end of 0 marks a free slot. */
  private readonly ends: Uint32Array;

  constructor(peers: number, capacity: number) {
    this.degrees = new Uint32Array(peers);
    this.ends = new Uint32Array(2 * (Math.ceil(capacity * 1.5) + 1));
  }

  /** Whether the edge is new. */
  add(a: number, b: number): boolean {
    if (a === b) return false;
    const { ends } = this;
    const lower = Math.min(a, b);
    const higher = Math.max(a, b);
    let at = 2 * ((mix(lower, higher) >>> 1) % (ends.length >>> 1));
    while (ends[at + 1] !== 0) {
      if (ends[at] === lower && ends[at + 1] === higher) return false;
      at = (at + 2) % ends.length;
    }
    ends[at] = lower;
    ends[at + 1] = higher;
    this.degrees[a]++;
    this.degrees[b]++;
    this.size++;
    return true;
  }

  /** Each peer's links, ascending. */
  adjacency(): number[][] {
    const { ends, degrees } = this;
    const links = new Uint32Array(2 * this.size);
    let total = 0;
    const starts = degrees.map((degree) => {
      total += degree;
      return total;
    });
    for (let at = 0; at < ends.length; at += 2) {
      if (ends[at + 1] === 0) continue;
      links[--starts[ends[at]]] = ends[at + 1];
      links[--starts[ends[at + 1]]] = ends[at];
    }
    return Array.from(starts, (start, peer) => Array.from(links.subarray(start, start + degrees[peer]).sort()));
  }
}
