import { mix, toUnit } from '../../foundation/random.js';
import type { NetworkSettings } from '../contract.js';

/** How much longer than the links alone explain a reply may take before its sender counts as silent. */
export interface Patience {
  readonly floorMs: number;
  readonly perHopMs: number;
}

export function replyTimeoutMs({ latencyMs, jitterMs }: NetworkSettings, patience: Patience, hops: number): number {
  return patience.floorMs + hops * (2 * (latencyMs + jitterMs) + patience.perHopMs);
}

/**
 * Latency, loss and partitions. A message's fate follows from its event seed, which is derived from that of the
 * message that caused it, so it is the same however many searches run at once.
 */
export class LinkConditions {
  readonly maxDelayMs: number;
  private readonly minDelayMs: number;
  private readonly distinctDelays: number;
  private readonly loss: number;
  /** Each peer's side of a split network; empty when it is whole. */
  sides: readonly number[] = [];

  constructor({ latencyMs, jitterMs, loss }: NetworkSettings) {
    this.minDelayMs = latencyMs - jitterMs;
    this.maxDelayMs = latencyMs + jitterMs;
    this.distinctDelays = 2 * jitterMs + 1;
    this.loss = loss;
  }

  delayMs(eventSeed: number): number {
    return this.minDelayMs + ((toUnit(eventSeed) * this.distinctDelays) | 0);
  }

  loses(eventSeed: number): boolean {
    return this.loss > 0 && toUnit(mix(eventSeed, 0)) < this.loss;
  }

  separates(from: number, to: number): boolean {
    return this.sides.length > 0 && this.sides[from] !== this.sides[to];
  }
}
