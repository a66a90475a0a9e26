import { mix, Random, toUnit } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { HostSettings } from '../contract.js';

/**
 * Latency, loss and partitions. A message's fate follows from its event seed, which is derived from that of the
 * message that caused it, so it is the same however many searches run at once.
 */
export class LinkConditions {
  /** Each peer's side of a split network; empty when it is whole. */
  sides: readonly number[] = [];
  private readonly minDelayMs: number;
  private readonly distinctDelays: number;
  private readonly loss: number;
  private readonly sites: number;
  private readonly oneWayMs: Float32Array;
  /** By peer. Sites fill evenly, and guests share those of the first peers. */
  private readonly siteOf: Uint16Array;

  constructor({ seed, population, network }: Pick<HostSettings, 'seed' | 'population' | 'network'>) {
    const { latencyMs, jitterMs, loss, roundTripsMs } = network;
    const sites = Math.sqrt(roundTripsMs.length);
    this.minDelayMs = latencyMs - jitterMs;
    this.distinctDelays = 2 * jitterMs + 1;
    this.loss = loss;
    this.sites = sites;
    this.oneWayMs = Float32Array.from(roundTripsMs, (roundTripMs) => roundTripMs / 2);
    const places = sites === 0 ? [] : new Random(seed, 'sites').shuffled(range(Math.max(sites, population)));
    this.siteOf = Uint16Array.from(places, (place) => place % sites);
  }

  /** The part of a delay that does not depend on the sites. */
  ownDelayMs(eventSeed: number): number {
    return this.minDelayMs + (Math.imul(eventSeed >>> 16, this.distinctDelays) >>> 16);
  }

  delayMs(from: number, to: number, eventSeed: number): number {
    const { sites, siteOf } = this;
    const ownMs = this.ownDelayMs(eventSeed);
    return sites === 0
      ? ownMs
      : ownMs + this.oneWayMs[sites * siteOf[from % siteOf.length] + siteOf[to % siteOf.length]];
  }

  loses(eventSeed: number): boolean {
    return this.loss > 0 && toUnit(mix(eventSeed, 0)) < this.loss;
  }

  separates(from: number, to: number): boolean {
    return this.sides.length > 0 && this.sides[from] !== this.sides[to];
  }
}
