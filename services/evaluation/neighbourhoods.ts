import type { Answer } from '../host/contract.js';
import { type CentralServer, WIDER_TOP } from './central-server.js';
import type { PeerFigures } from './scores.js';

interface Truth {
  /** The size of a peer's true top k, and the lowest similarity in it. */
  readonly size: number;
  readonly lowest: number;
  readonly lowestOfTop50: number;
  readonly aboveThreshold: number;
}

/** The true neighbours among one set of online peers. Every similarity is computed here, so no protocol can flatter itself. */
export class Neighbourhoods {
  private readonly truths = new Map<number, Truth>();

  constructor(
    private readonly server: CentralServer,
    private readonly online: readonly boolean[],
    private readonly thresholdOf: (peer: number) => number | undefined,
  ) {}

  isOf(server: CentralServer, online: readonly boolean[]): boolean {
    return server === this.server && online.every((isOnline, peer) => isOnline === this.online[peer]);
  }

  score({ peer, neighbours, found }: Answer): PeerFigures {
    const { online } = this;
    const threshold = this.thresholdOf(peer);
    const truth = this.truthOf(peer);
    let [hits, top50Hits, offline, similaritySum] = [0, 0, 0, 0];
    for (const neighbour of neighbours) {
      const similarity = this.similarity(peer, neighbour) ?? 0;
      similaritySum += similarity;
      if (!online[neighbour]) offline++;
      else if (similarity >= truth.lowest) hits++;
      if (online[neighbour] && similarity >= truth.lowestOfTop50) top50Hits++;
    }
    const figures: PeerFigures = {};
    if (truth.size > 0) figures.recall = Math.min(hits, truth.size) / truth.size;
    if (neighbours.length > 0) {
      figures.precision = hits / neighbours.length;
      figures.inTop50 = top50Hits / neighbours.length;
      figures.similarity = similaritySum / neighbours.length;
      figures.deadNeighbours = offline / neighbours.length;
    }
    if (threshold !== undefined && truth.aboveThreshold > 0) {
      const qualifies = (id: number): boolean =>
        online[id] && id !== peer && (this.similarity(peer, id) ?? -Infinity) > threshold;
      figures.thresholdRecall = [...new Set(found)].filter(qualifies).length / truth.aboveThreshold;
    }
    return figures;
  }

  /** Undefined for a peer that is no user: it is nobody's true neighbour, whatever ratings it shows. */
  private similarity(peer: number, other: number): number | undefined {
    return other < this.server.profiles.length ? this.server.similarity(peer, other) : undefined;
  }

  private truthOf(peer: number): Truth {
    const truth = this.truths.get(peer) ?? this.search(peer);
    this.truths.set(peer, truth);
    return truth;
  }

  private search(peer: number): Truth {
    const { server, online } = this;
    const threshold = this.thresholdOf(peer);
    const best = server.neighbours(peer, online, Math.max(server.k, WIDER_TOP));
    const lowestOf = (count: number): number => best[Math.min(count, best.length) - 1]?.similarity ?? Infinity;
    return {
      size: Math.min(server.k, best.length),
      lowest: lowestOf(server.k),
      lowestOfTop50: lowestOf(WIDER_TOP),
      aboveThreshold: threshold === undefined ? 0 : server.countAbove(peer, threshold, online),
    };
  }
}
