import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { HostSettings, Rate } from '../contract.js';
import type { Ledger } from './ledger.js';

export const DROPPED = -1;

/** Each peer's uplink, or each peer's downlink: a queue that drains at the peer's rate, and drops what does not fit. */
export class AccessLinks {
  /** By peer, with one more place that guests share. */
  private readonly bytesPerMs: Float64Array;
  private readonly freeAtMs: Float64Array;
  private readonly queueBytes: number;

  constructor(
    private readonly direction: 'uplink' | 'downlink',
    rate: NonNullable<Rate>,
    { seed, population, network }: Pick<HostSettings, 'seed' | 'population' | 'network'>,
    private readonly ledger: Ledger,
  ) {
    this.queueBytes = 1000 * network.queueKb;
    this.freeAtMs = new Float64Array(population + 1);
    this.bytesPerMs = new Float64Array(population + 1);
    // Both directions deal from one order, so the first class of uplinks goes with the first class of downlinks.
    const order = new Random(seed, 'rates').shuffled(range(population));
    let sharesBefore = 0;
    for (const { share, kbps } of typeof rate === 'number' ? [{ share: 1, kbps: rate }] : rate) {
      for (const peer of order.slice(Math.round(sharesBefore * population))) this.bytesPerMs[peer] = kbps / 8;
      sharesBefore += share;
    }
    this.bytesPerMs[population] = this.bytesPerMs[0];
  }

  /** How long until the message's last byte has passed, or DROPPED. An idle link takes a message of any size. */
  pass(peer: number, bytes: number, nowMs: number): number {
    const { ledger, freeAtMs } = this;
    const link = Math.min(peer, freeAtMs.length - 1);
    const bytesPerMs = this.bytesPerMs[link];
    const waitMs = Math.max(0, freeAtMs[link] - nowMs);
    if (waitMs > 0 && waitMs * bytesPerMs + bytes > this.queueBytes) {
      ledger.countDropped(this.direction);
      return DROPPED;
    }
    ledger.counts.queueMs += waitMs;
    ledger.peaks.queueMs = Math.max(ledger.peaks.queueMs, waitMs);
    const passedMs = waitMs + bytes / bytesPerMs;
    freeAtMs[link] = nowMs + passedMs;
    return passedMs;
  }
}
