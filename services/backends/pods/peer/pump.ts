import type { Host } from '../../../host/host.js';
import type { Guard } from '../../../host/plugins/guard.js';

/** Between slices, batches leave and arrive, and heartbeats and probes are heard. */
const EVENTS_PER_SLICE = 4096;

/** Drives a host on the real clock. After a fault it does nothing more, and `rest` throws it. */
export class Pump {
  private fault: { error: unknown } | undefined;
  private immediate: NodeJS.Immediate | undefined;
  private timeout: NodeJS.Timeout | undefined;
  private wake: (() => void) | undefined;

  constructor(
    private readonly host: Host,
    private readonly clock: () => number,
    private readonly guard: Guard,
    private readonly afterSlice: () => void,
  ) {}

  /** Gives the host work, and sees that all it causes gets done. */
  feed(task: () => void): void {
    this.attempt(() => {
      // Brings the host's time up to now, which is where a delay starts.
      this.host.advance(this.clock(), 1);
      task();
    });
    this.immediate ??= setImmediate(() => this.slice());
  }

  /** Resolves when no message is left and no timer is due within the time given, or after that time. */
  async rest(withinMs: number): Promise<void> {
    const untilMs = this.clock() + withinMs;
    while (this.fault === undefined && this.clock() < untilMs && (this.isBusy || this.host.nextDueMs() <= untilMs)) {
      await new Promise<void>((resolve) => {
        const limit = setTimeout(resolve, untilMs - this.clock());
        this.wake = () => resolve(clearTimeout(limit));
      });
    }
    if (this.fault) throw this.fault.error;
  }

  get isBusy(): boolean {
    return this.immediate !== undefined || this.host.pendingMessages > 0;
  }

  stop(): void {
    this.fault ??= { error: new Error('the run is over') };
    clearTimeout(this.timeout);
  }

  private slice(): void {
    this.immediate = undefined;
    clearTimeout(this.timeout);
    this.attempt(() => this.host.advance(this.clock(), EVENTS_PER_SLICE));
    this.afterSlice();
    const waitMs = this.fault ? Infinity : this.host.nextDueMs() - this.clock();
    if (waitMs <= 0) {
      this.immediate = setImmediate(() => this.slice());
      return;
    }
    if (waitMs < Infinity) this.timeout = setTimeout(() => this.slice(), waitMs);
    this.wake?.();
  }

  private attempt(task: () => void): void {
    if (this.fault) return;
    try {
      this.guard(task);
    } catch (error) {
      this.fault = { error };
    }
  }
}
