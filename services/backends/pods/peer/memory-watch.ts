import { getHeapStatistics } from 'node:v8';
import { formatMib, OutOfMemoryError } from '../../../foundation/memory.js';

/** A small message takes under half of this while it waits. */
const BYTES_PER_PENDING_MESSAGE = 256;
const CHECK_EVERY_MS = 100;

export interface MemoryWatch {
  /** Throws an `OutOfMemoryError` while the pod can still say why, which it cannot once it has been killed. */
  check(pendingMessages: number): void;
  /** Hands the memory of a run that has ended back to the machine. */
  reclaim(): void;
}

function pendingThatFit(limitBytes: number): number {
  return Math.floor(Math.min(limitBytes, getHeapStatistics().heap_size_limit) / BYTES_PER_PENDING_MESSAGE);
}

export function watchMemory(limitBytes: number, maxPending = pendingThatFit(limitBytes)): MemoryWatch {
  // Pods start with --expose-gc: an idle V8 keeps its garbage for as long as it likes.
  const reclaim = (): void => void globalThis.gc?.();
  const isOver = (): boolean => process.memoryUsage.rss() > limitBytes;
  let checkedAtMs = 0;
  return {
    reclaim,
    check(pendingMessages) {
      if (pendingMessages > maxPending) {
        throw new OutOfMemoryError(
          `has over ${maxPending.toLocaleString('en-US')} messages pending, all that its memory holds. ` +
            "Either the protocol's messages multiply without end, or searchesInFlight is too high",
        );
      }
      if (performance.now() - checkedAtMs < CHECK_EVERY_MS) return;
      checkedAtMs = performance.now();
      if (isOver()) reclaim();
      if (isOver()) throw new OutOfMemoryError(`ran out of memory, at its limit of ${formatMib(limitBytes)}`);
    },
  };
}
