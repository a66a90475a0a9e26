import type { HostedPeer } from '../hosted-peer.js';
import { DISTINCT_TURNS, isSameTurn } from './event-seed.js';

const ABANDONED_MS = 120_000;

interface Search {
  readonly eventSeed: number;
  readonly startedMs: number;
  /** Of its last answer; −1 before the first. */
  answeredMs: number;
  /** The longest that queues could have held up an answer at any time since its start. */
  queuedMs: number;
}

/** Times each search from its start to its last answer, also when it outlasts the start of the peer's next. */
export class SearchLog {
  /** Oldest first. */
  private readonly open = new Map<HostedPeer, Search[]>();

  start(peer: HostedPeer, eventSeed: number, nowMs: number): void {
    const earlier = this.open.get(peer)?.slice(1 - DISTINCT_TURNS) ?? [];
    this.open.set(peer, [...earlier, { eventSeed, startedMs: nowMs, answeredMs: -1, queuedMs: 0 }]);
  }

  /** An answer that no turn of the peer's own caused counts for its latest search. */
  answer(peer: HostedPeer, eventSeed: number, nowMs: number): void {
    const searches = this.open.get(peer);
    const search = searches?.findLast((each) => isSameTurn(each.eventSeed, eventSeed)) ?? searches?.at(-1);
    if (search) search.answeredMs = nowMs;
  }

  /** Ends all searches, and returns how long the answered ones took. */
  closeAll(): number[] {
    const durations = durationsOf([...this.open.values()].flat());
    this.open.clear();
    return durations;
  }

  /**
   * The same for those whose answers have stopped for longer than the peer would wait for one, plus `queuedMs`. A run's
   * last round cannot wait for queues, and one congested peer must not leave the whole run untimed.
   */
  closeQuiet(nowMs: number, queuedMs: number, isLastRound: boolean): number[] {
    const closed: Search[] = [];
    for (const [peer, searches] of this.open) {
      const left: Search[] = [];
      for (const [place, search] of searches.entries()) {
        search.queuedMs = isLastRound ? 0 : Math.max(search.queuedMs, queuedMs);
        const quietMs = nowMs - Math.max(search.startedMs, search.answeredMs);
        const isOver = quietMs > search.queuedMs + (search.answeredMs < 0 ? ABANDONED_MS : peer.longestWaitMs);
        // The peer's next turn could not be told from the oldest.
        (isOver || searches.length - place >= DISTINCT_TURNS ? closed : left).push(search);
      }
      if (peer.online) this.open.set(peer, left);
      else this.open.delete(peer);
    }
    return durationsOf(closed);
  }
}

function durationsOf(searches: readonly Search[]): number[] {
  return searches.filter(({ answeredMs }) => answeredMs >= 0).map((search) => search.answeredMs - search.startedMs);
}
