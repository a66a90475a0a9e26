import { mix } from '../../foundation/random.js';
import { BestFirst } from '../../recommender/best-first.js';
import type { Peer } from '../plugin.js';

const CAPACITY = 30;
/** Passing queries are noted only while there are fewer hosts than this, which spares a calm run the work. */
const FEW = 12;
const OVERHEARD_IN_A_ROUND = 16;
const SHARED = 4;

/** Peers that a link could be opened to. What a round brings is added at its end, in an order that timing cannot change. */
export class HostCache {
  private overheard = new BestFirst(OVERHEARD_IN_A_ROUND);
  private told: number[] = [];

  constructor(
    private readonly peer: Pick<Peer, 'id' | 'round'>,
    /** The latest heard of first. */
    public hosts: readonly number[],
  ) {}

  /** Notes the asker of a passing query. A hash picks among them, since the first to arrive differ from run to run. */
  overhear(id: number): void {
    const { peer, overheard } = this;
    if (this.hosts.length >= FEW || overheard.ids.includes(id)) return;
    overheard.offer(id, mix(mix(peer.id, peer.round), id) >>> 2);
  }

  learn(hosts: readonly number[]): void {
    this.told.push(...hosts);
  }

  /** A few of the hosts and links, for another peer to try. */
  shareWith(asker: number, links: readonly number[]): number[] {
    const known = [...this.hosts, ...links].filter((id) => id !== asker);
    const start = (mix(asker, this.peer.round) >>> 2) % known.length;
    return [...known.slice(start), ...known.slice(0, start)].slice(0, SHARED);
  }

  /** A host that was `tried` is a link now, or not worth another try. */
  endRound(links: readonly number[], tried: readonly number[]): void {
    if (this.overheard.ids.length + this.told.length + tried.length === 0) return;
    const hosts = new Set([...this.overheard.ids, ...this.told.sort((a, b) => a - b), ...this.hosts]);
    for (const id of [this.peer.id, ...links, ...tried]) hosts.delete(id);
    this.hosts = [...hosts].slice(0, CAPACITY);
    this.forgetNews();
  }

  forgetNews(): void {
    this.overheard = new BestFirst(OVERHEARD_IN_A_ROUND);
    this.told = [];
  }
}
