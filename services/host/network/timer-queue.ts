import type { Timer } from '../../protocols/plugin.js';
import type { HostedPeer } from '../hosted-peer.js';

export interface TimerOwner {
  /** Hears of the first `cancel()`, also of one that comes after the timer has fired. */
  onCancel(timer: PendingTimer): void;
}

export class PendingTimer implements Timer {
  dueMs = 0;
  order = 0;
  /** Whether it is in the queue and yet to fire. */
  isLive = false;
  readonly #owner: TimerOwner;

  constructor(
    owner: TimerOwner,
    readonly peer: HostedPeer,
    readonly eventSeed: number,
    readonly setAtMs: number,
    /** How far away the reply is; undefined for a timer that awaits none. */
    readonly hops: number | undefined,
    /** Undefined once it is cancelled. */
    public callback: (() => void) | undefined,
  ) {
    this.#owner = owner;
  }

  cancel(): void {
    if (this.callback === undefined) return;
    this.callback = undefined;
    this.#owner.onCancel(this);
  }
}

function earlier(a: PendingTimer, b: PendingTimer): boolean {
  return a.dueMs < b.dueMs || (a.dueMs === b.dueMs && a.order < b.order);
}

/**
 * A binary heap of timers. Nearly all are cancelled, so they are sorted into it only once one of them might be due, and
 * those that are in it stay until they are due or none is live.
 */
export class TimerQueue {
  private live = 0;
  private heap: PendingTimer[] = [];
  private unsorted: PendingTimer[] = [];
  private earliestUnsortedMs = Infinity;
  private added = 0;

  add(timer: PendingTimer, dueMs: number): void {
    timer.dueMs = dueMs;
    timer.order = this.added++;
    timer.isLive = true;
    this.unsorted.push(timer);
    if (dueMs < this.earliestUnsortedMs) this.earliestUnsortedMs = dueMs;
    this.live++;
  }

  /** No timer is due before this, but the one that is due then may have been cancelled. */
  nextDueMs(): number {
    return this.heap.length === 0 ? this.earliestUnsortedMs : Math.min(this.heap[0].dueMs, this.earliestUnsortedMs);
  }

  /** Removes the earliest timer, which may have been cancelled. */
  takeFirst(): PendingTimer {
    if (this.earliestUnsortedMs === this.nextDueMs()) this.sort();
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop() as PendingTimer;
    if (heap.length === 0) return first;
    let place = 0;
    for (let child = 1; child < heap.length; child = 2 * place + 1) {
      if (child + 1 < heap.length && earlier(heap[child + 1], heap[child])) child++;
      if (!earlier(heap[child], last)) break;
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = last;
    return first;
  }

  /** Call when a timer fires or is cancelled. */
  release(timer: PendingTimer): void {
    if (!timer.isLive) return;
    timer.isLive = false;
    if (--this.live > 0) return;
    if (this.heap.length > 0) this.heap = [];
    this.unsorted = [];
    this.earliestUnsortedMs = Infinity;
    this.added = 0;
  }

  /** The earliest goes in even if it is cancelled, since `nextDueMs` has promised it. */
  private sort(): void {
    const { heap } = this;
    for (const timer of this.unsorted) {
      if (!timer.isLive && timer.dueMs > this.earliestUnsortedMs) continue;
      let place = heap.length;
      while (place > 0 && earlier(timer, heap[(place - 1) >> 1])) {
        heap[place] = heap[(place - 1) >> 1];
        place = (place - 1) >> 1;
      }
      heap[place] = timer;
    }
    this.unsorted = [];
    this.earliestUnsortedMs = Infinity;
  }
}
