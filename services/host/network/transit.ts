import type { Message } from '../../protocols/plugin.js';
import type { HostSettings } from '../contract.js';
import { AccessLinks, DROPPED } from './access-links.js';
import type { Ledger } from './ledger.js';
import { LinkConditions } from './link-conditions.js';
import { MessageQueue, type Recipient } from './message-queue.js';

export interface Destination extends Recipient {
  isOnline(peer: number): boolean;
}

/** A message's way: through its sender's uplink, across the network, and through its receiver's downlink. */
export class Transit {
  readonly conditions: LinkConditions;
  /** Until they reach the receiver's downlink. */
  readonly crossing = new MessageQueue();
  private readonly entering = new MessageQueue();
  private readonly uplinks: AccessLinks | undefined;
  /** Whether nothing but a partition can hold a message up or lose it, which keeps the commonest path short. */
  private readonly isClear: boolean;
  /** Takes the messages that have crossed. */
  private readonly farEnd: Recipient;

  constructor(
    settings: HostSettings,
    private readonly ledger: Ledger,
    private readonly destination: Destination,
  ) {
    const { uploadKbps, downloadKbps, loss, roundTripsMs } = settings.network;
    this.isClear = uploadKbps === null && loss === 0 && roundTripsMs.length === 0;
    this.conditions = new LinkConditions(settings);
    this.uplinks = uploadKbps === null ? undefined : new AccessLinks('uplink', uploadKbps, settings, ledger);
    this.farEnd =
      downloadKbps === null ? destination : this.through(new AccessLinks('downlink', downloadKbps, settings, ledger));
  }

  get nowMs(): number {
    return this.crossing.nowMs;
  }

  get pending(): number {
    return this.crossing.pending + this.entering.pending;
  }

  /** Sends a message on its way. Returns the whole milliseconds until it has crossed, or DROPPED. */
  launch(from: number, to: number, bytes: number, eventSeed: number): number {
    const { conditions } = this;
    if (this.isClear && conditions.sides.length === 0) return conditions.ownDelayMs(eventSeed);
    return this.launchAgainstOdds(from, to, bytes, eventSeed);
  }

  private launchAgainstOdds(from: number, to: number, bytes: number, eventSeed: number): number {
    const { conditions, uplinks } = this;
    const leftMs = uplinks === undefined ? 0 : uplinks.pass(from, bytes, this.nowMs);
    if (leftMs === DROPPED) return DROPPED;
    const isCutOff = conditions.separates(from, to);
    if (!isCutOff && !conditions.loses(eventSeed)) return (leftMs + conditions.delayMs(from, to, eventSeed) + 0.5) | 0;
    this.ledger.countDropped(isCutOff ? 'partition' : 'loss');
    return DROPPED;
  }

  nextDueMs(): number {
    return Math.min(this.crossing.nextDueMs(), this.entering.nextDueMs());
  }

  /** Moves on to a time no later than `nextDueMs`. */
  moveTo(timeMs: number): void {
    this.crossing.moveTo(timeMs);
    this.entering.moveTo(timeMs);
  }

  /** Moves up to `limit` messages that are due now one stage on, and returns how many. */
  deliverDue(limit: number): number {
    return this.entering.deliverDue(this.destination, limit) || this.crossing.deliverDue(this.farEnd, limit);
  }

  private through(downlinks: AccessLinks): Recipient {
    return {
      deliver: (from, to, message: Message, bytes, eventSeed) => {
        const enteredMs = this.destination.isOnline(to) ? downlinks.pass(to, bytes, this.nowMs) : 0;
        if (enteredMs !== DROPPED) this.entering.push(Math.round(enteredMs), from, to, message, bytes, eventSeed);
      },
    };
  }
}
