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

/** A binary heap of timers. Nearly all are cancelled, so those stay in it until they are due or none is live. */
export class TimerQueue {
  private live = 0;
  private heap: PendingTimer[] = [];
  private added = 0;

  add(timer: PendingTimer, dueMs: number): void {
    const { heap } = this;
    timer.dueMs = dueMs;
    timer.order = this.added++;
    timer.isLive = true;
    let place = heap.length;
    while (place > 0 && earlier(timer, heap[(place - 1) >> 1])) {
      heap[place] = heap[(place - 1) >> 1];
      place = (place - 1) >> 1;
    }
    heap[place] = timer;
    this.live++;
  }

  nextDueMs(): number {
    return this.live === 0 ? Infinity : this.heap[0].dueMs;
  }

  /** Removes the earliest timer, which may have been cancelled. */
  takeFirst(): PendingTimer {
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
    this.heap = [];
    this.added = 0;
  }
}
