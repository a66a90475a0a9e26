import type { Timer } from '../../protocols/plugin.js';

export class PendingTimer implements Timer {
  constructor(
    private readonly queue: TimerQueue,
    readonly dueMs: number,
    readonly order: number,
    readonly peer: number,
    readonly eventSeed: number,
    public callback: (() => void) | undefined,
    readonly isTimeout: boolean,
  ) {}

  cancel(): void {
    if (this.callback === undefined) return;
    this.callback = undefined;
    this.queue.release();
  }
}

function earlier(a: PendingTimer, b: PendingTimer): boolean {
  return a.dueMs < b.dueMs || (a.dueMs === b.dueMs && a.order < b.order);
}

/** A binary heap of timers. Nearly all are cancelled, so those stay in it until they are due or none is live. */
export class TimerQueue {
  live = 0;
  private heap: PendingTimer[] = [];
  private added = 0;

  add(dueMs: number, peer: number, eventSeed: number, callback: () => void, isTimeout: boolean): PendingTimer {
    const { heap } = this;
    const timer = new PendingTimer(this, dueMs, this.added++, peer, eventSeed, callback, isTimeout);
    let place = heap.length;
    while (place > 0 && earlier(timer, heap[(place - 1) >> 1])) {
      heap[place] = heap[(place - 1) >> 1];
      place = (place - 1) >> 1;
    }
    heap[place] = timer;
    this.live++;
    return timer;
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

  release(): void {
    if (--this.live > 0) return;
    this.heap = [];
    this.added = 0;
  }
}
