import { mix } from '../../foundation/random.js';
import type { Message, Timer } from '../../protocols/plugin.js';
import type { Profile, RatingScale } from '../../recommender/profile.js';
import type { Measure } from '../../recommender/similarity/similarity.js';
import type { Catalogue } from '../../wire/catalogue.js';
import { type Envelope, envelopeBytes } from '../../wire/envelope.js';
import type { DropReason, HostSettings, RoundReport, RoundStart } from '../contract.js';
import { HostedPeer, type PeerServices } from '../hosted-peer.js';
import type { Audit } from '../plugins/audit.js';
import { ProbeLog } from '../probe-log.js';
import type { Setup } from '../setup.js';
import { Ledger } from './ledger.js';
import { LinkConditions, type Patience, replyTimeoutMs } from './link-conditions.js';
import { MessageQueue, type Recipient } from './message-queue.js';
import { TimerQueue } from './timer-queue.js';

/** Stays below gRPC's limit of 4 MiB, with room for the rest of a batch. */
const MAX_PAYLOAD_BYTES = 3 * 2 ** 20;

/** How a host meets the world. The simulator's has no clock and no other hosts. */
export interface Surroundings {
  readonly patience: Patience;
  /** Real time; without it, time is virtual. */
  readonly clock?: () => number;
  readonly remote?: {
    isRemote(peer: number): boolean;
    /** Returns why the message cannot go, if it cannot. */
    forward(envelope: Envelope, eventSeed: number): DropReason | undefined;
  };
  readonly onSearch?: (durationMs: number) => void;
}

/** Carries the messages and timers of a host's peers, and counts them. */
export class Network implements PeerServices, Recipient {
  readonly itemCount: number;
  readonly scale: RatingScale;
  /** The peers that have handled something since this list was last emptied. */
  touched: HostedPeer[] = [];
  ledger: Ledger;
  private readonly conditions: LinkConditions;
  private readonly queue: MessageQueue;
  private readonly timers = new TimerQueue();
  private readonly probeLog: ProbeLog;
  private newProbes: number[] = [];
  /** The event seed of the event being handled, and how many it has caused; −1 between events, when none may send. */
  private eventSeed = 0;
  private caused = -1;
  // A broadcast sends one message many times, and it is measured and encoded once.
  private lastMessage: Message | undefined;
  private lastType = 0;
  private lastPayloadBytes = 0;
  private lastPayload: Uint8Array | undefined;

  private readonly settings: HostSettings;
  private readonly catalogue: Catalogue;
  private readonly counters: readonly string[];
  private readonly measure: Measure;
  private readonly audit: Audit | undefined;

  constructor(
    { settings, catalogue, counters, recommender, audit }: Setup,
    tracked: readonly number[],
    private readonly surroundings: Surroundings,
    /** By id. */
    private readonly peers: readonly (HostedPeer | undefined)[],
  ) {
    this.settings = settings;
    this.catalogue = catalogue;
    this.counters = counters;
    this.measure = recommender.measure;
    this.audit = audit;
    this.itemCount = settings.itemCount;
    this.scale = settings.scale;
    this.conditions = new LinkConditions(settings.network);
    this.queue = new MessageQueue(this.conditions.maxDelayMs);
    this.probeLog = new ProbeLog(tracked, settings.population);
    this.ledger = new Ledger(catalogue.kinds, this.counters);
  }

  get pendingMessages(): number {
    return this.queue.pending;
  }

  /** When the next message or timer is due; Infinity when nothing is left. */
  nextDueMs(): number {
    return Math.min(this.queue.nextDueMs(), this.timers.nextDueMs());
  }

  nowMs(): number {
    return this.surroundings.clock?.() ?? this.queue.nowMs;
  }

  beginRound({ sides }: RoundStart): void {
    this.conditions.sides = sides;
  }

  endRound(): RoundReport {
    const report = this.ledger.report(this.newProbes);
    this.ledger = new Ledger(this.catalogue.kinds, this.counters);
    this.newProbes = [];
    return report;
  }

  /** Gives a peer its turn. */
  act(peer: HostedPeer): void {
    this.enter(peer, mix(mix(this.settings.seed, HostedPeer.turnOf(peer)), peer.id));
    this.ledger.counts.searches++;
    peer.act();
    this.caused = -1;
  }

  /** Handles up to `limit` events in the order of their times, none later than `untilMs`. */
  advance(untilMs: number, limit: number): void {
    const { queue, timers } = this;
    for (let left = limit; left > 0; ) {
      const messageMs = queue.nextDueMs();
      const nextMs = Math.min(messageMs, timers.nextDueMs());
      if (nextMs === Infinity || nextMs > untilMs) {
        if (untilMs !== Infinity) queue.moveTo(untilMs);
        break;
      }
      queue.moveTo(nextMs);
      left -= messageMs === nextMs ? queue.deliverDue(this, left) : this.fireTimer();
    }
    this.caused = -1;
  }

  /** Takes a message from another host. Its delay starts now. */
  accept({ from, to, type, payload }: Envelope, eventSeed: number): void {
    const bytes = envelopeBytes(from, to, type, payload.length);
    const message = this.catalogue.decode(type, payload);
    this.queue.push(
      this.conditions.delayMs(eventSeed),
      from,
      to,
      this.audit?.decoded(message) ?? message,
      bytes,
      eventSeed,
    );
  }

  deliver(from: number, to: number, message: Message, bytes: number, eventSeed: number): void {
    const peer = this.peers[to];
    if (peer === undefined || !peer.online) {
      this.ledger.countDropped('offline');
      return;
    }
    this.ledger.counts.delivered++;
    peer.loadMessages++;
    peer.loadBytes += bytes;
    this.audit?.delivered(peer, message, bytes - envelopeBytes(from, to, 0, 0));
    this.enter(peer, eventSeed);
    peer.receive(from, message);
  }

  send(sender: HostedPeer, to: number, given: Message): void {
    const eventSeed = this.nextEventSeed();
    if (to >>> 0 !== to) throw new TypeError(`cannot send to ${to}, which is no peer id`);
    const message = this.audit === undefined ? given : this.audit.sent(sender, given);
    if (message !== this.lastMessage) this.weigh(message);
    const { conditions, ledger } = this;
    const { remote } = this.surroundings;
    const from = sender.id;
    const type = this.lastType;
    const bytes = envelopeBytes(from, to, type, this.lastPayloadBytes);
    ledger.countSent(type, bytes);
    sender.loadMessages++;
    sender.loadBytes += bytes;
    if (conditions.separates(from, to)) {
      ledger.countDropped('partition');
    } else if (conditions.loses(eventSeed)) {
      ledger.countDropped('loss');
    } else if (remote === undefined || !remote.isRemote(to)) {
      this.queue.push(conditions.delayMs(eventSeed), from, to, message, bytes, eventSeed);
    } else {
      this.lastPayload ??= this.catalogue.encode(type, message);
      const refusal = remote.forward({ from, to, type, payload: this.lastPayload }, eventSeed);
      if (refusal === undefined) ledger.counts.forwarded++;
      else ledger.countDropped(refusal);
    }
  }

  expectReply(peer: number, hops: number, callback: () => void): Timer {
    const delayMs = replyTimeoutMs(this.settings.network, this.surroundings.patience, hops);
    return this.schedule(peer, delayMs, callback, true);
  }

  after(peer: number, delayMs: number, callback: () => void): Timer {
    return this.schedule(peer, delayMs, callback, false);
  }

  similarity(caller: HostedPeer, subject: Profile, candidate: Profile): number {
    const { audit } = this;
    if (audit === undefined) return this.compare(subject, candidate);
    return this.compare(audit.used(caller, subject, 'scores'), audit.used(caller, candidate, 'scores'));
  }

  countVisit(): void {
    this.ledger.counts.visits++;
  }

  count(counter: string, amount: number): void {
    this.ledger.count(counter, amount);
  }

  private compare(subject: Profile, candidate: Profile): number {
    if (this.probeLog.record(subject.owner, candidate.owner)) this.newProbes.push(subject.owner, candidate.owner);
    return this.measure.between(subject, candidate);
  }

  private schedule(peer: number, delayMs: number, callback: () => void, isTimeout: boolean): Timer {
    if (!(delayMs >= 0 && delayMs < 2 ** 30) || typeof callback !== 'function') {
      throw new TypeError('a timer takes a number that is not negative, and a function');
    }
    return this.timers.add(this.nowMs() + Math.ceil(delayMs), peer, this.nextEventSeed(), callback, isTimeout);
  }

  private fireTimer(): number {
    const timer = this.timers.takeFirst();
    const { callback } = timer;
    if (callback === undefined) return 0;
    timer.cancel();
    if (timer.isTimeout) this.ledger.counts.timeouts++;
    this.enter(this.peers[timer.peer] as HostedPeer, timer.eventSeed);
    callback();
    return 1;
  }

  private enter(peer: HostedPeer, eventSeed: number): void {
    this.eventSeed = eventSeed;
    this.caused = 0;
    if (peer.touched) return;
    peer.touched = true;
    this.touched.push(peer);
  }

  private nextEventSeed(): number {
    if (this.caused < 0) throw new TypeError('a peer may send and set timers only from act, receive or a timer');
    return mix(this.eventSeed, ++this.caused);
  }

  private weigh(message: Message): void {
    const kind = this.catalogue.kindOf(message.type);
    this.lastPayloadBytes = kind.payloadBytes(message);
    if (this.lastPayloadBytes > MAX_PAYLOAD_BYTES) throw new RangeError(`a ${kind.name} message is over 3 MiB`);
    this.lastType = kind.number;
    this.lastMessage = message;
    this.lastPayload = undefined;
  }
}
