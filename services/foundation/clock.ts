export type Cancel = () => void;

/** Time as the control plane sees it, so that tests can run it on a virtual clock. */
export interface Clock {
  nowMs(): number;
  /** How much of that time this process has spent working. */
  busyMs(): number;
  /** With no delay, the task runs once waiting I/O has had its turn. */
  after(delayMs: number, task: () => void): Cancel;
}

export const realClock: Clock = {
  nowMs: () => performance.now(),
  busyMs: () => performance.eventLoopUtilization().active,
  after(delayMs, task) {
    if (delayMs > 0) {
      const timeout = setTimeout(task, delayMs);
      return () => clearTimeout(timeout);
    }
    const immediate = setImmediate(task);
    return () => clearImmediate(immediate);
  },
};

/** Rejects as soon as the signal is aborted. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      cancel();
      reject(signal?.reason);
    };
    const cancel = clock.after(delayMs, () => resolve(signal?.removeEventListener('abort', abort)));
    signal?.addEventListener('abort', abort, { once: true });
  });
}
