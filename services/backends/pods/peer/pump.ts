import type { Cancel, Clock } from '../../../foundation/clock.js';
import type { Host } from '../../../host/host.js';
import { type Guard, unguarded } from '../../../host/plugins/guard.js';
import { LEASE_MS } from '../control/messages.js';

/** Between slices, batches leave and arrive, and heartbeats and probes are heard. */
const EVENTS_PER_SLICE = 4096;

/**
 * Drives a host in real time, for as long as the orchestrator keeps asking. When its lease runs out, the host and its
 * time stand still: an outage of the control plane then expires no peer's timer, and a forsaken run does no work.
 * After a fault it does nothing more, and `rest` throws it.
 */
export class Pump {
  private fault: { error: unknown } | undefined;
  private next: { cancel: Cancel; isDue: boolean } | undefined;
  private wake: (() => void) | undefined;
  private leaseEndsMs = 0;
  /** What was skipped, less what was stood still. */
  private aheadMs = 0;

  constructor(
    private readonly host: Pick<Host, 'advance' | 'nextDueMs' | 'pendingMessages'>,
    private readonly clock: Clock,
    private readonly guard: Guard,
    private readonly afterSlice: () => void,
  ) {}

  get isBusy(): boolean {
    return this.next?.isDue === true || this.host.pendingMessages > 0;
  }

  /** The host's time. */
  nowMs(): number {
    return Math.min(this.realMs(), this.leaseEndsMs) + this.aheadMs;
  }

  /** Renews the lease, and moves the host's time on by `skipMs`. */
  allow(skipMs = 0, leaseMs = LEASE_MS): void {
    const lapsedMs = Math.max(0, this.realMs() - this.leaseEndsMs);
    this.aheadMs += skipMs - lapsedMs;
    this.leaseEndsMs = this.realMs() + leaseMs;
    if (lapsedMs > 0) this.schedule(0);
  }

  /** Gives the host work, and sees that all it causes gets done. */
  feed(task: () => void): void {
    this.attempt(() => {
      // Brings the host's time up to now, which is where a delay starts.
      this.host.advance(this.nowMs(), 1);
      task();
    });
    this.schedule(0);
  }

  /** Resolves when no message is left and no timer is due within the time given, or after that time. */
  async rest(withinMs: number): Promise<void> {
    this.allow();
    const untilMs = this.nowMs() + withinMs;
    await this.until(() => !this.isBusy && this.host.nextDueMs() > untilMs, withinMs);
    this.allow();
  }

  /** Resolves when the host has got so far, or after the time given, which must be within the lease. */
  async until(isDone: () => boolean, withinMs: number): Promise<void> {
    const untilMs = this.nowMs() + withinMs;
    while (this.fault === undefined && this.nowMs() < untilMs && !isDone()) {
      await new Promise<void>((resolve) => {
        const cancel = this.clock.after(untilMs - this.nowMs(), resolve);
        this.wake = () => resolve(cancel());
      });
    }
    if (this.fault) throw this.fault.error;
  }

  stop(): void {
    this.fault ??= { error: new Error('the run is over') };
    this.next?.cancel();
  }

  private realMs(): number {
    return Math.floor(this.clock.nowMs());
  }

  private schedule(waitMs: number): void {
    if (this.next?.isDue) return;
    this.next?.cancel();
    this.next = { cancel: this.clock.after(waitMs, () => this.slice()), isDue: waitMs <= 0 };
  }

  private slice(): void {
    this.next = undefined;
    this.attempt(() => this.host.advance(this.nowMs(), EVENTS_PER_SLICE));
    this.attempt(this.afterSlice, unguarded);
    const isHalted = this.fault !== undefined || this.realMs() > this.leaseEndsMs;
    const waitMs = isHalted ? Infinity : this.host.nextDueMs() - this.nowMs();
    if (waitMs < Infinity) this.schedule(waitMs);
    if (waitMs > 0) this.wake?.();
  }

  private attempt(task: () => void, guard = this.guard): void {
    if (this.fault) return;
    try {
      guard(task);
    } catch (error) {
      this.fault = { error };
    }
  }
}
