import type { Message, Timer } from '../../protocols/plugin.js';
import type { Profile, RatingScale } from '../../recommender/profile.js';
import type { Measure } from '../../recommender/similarity/similarity.js';
import type { Inspector } from '../../wire/carried.js';
import type { Catalogue } from '../../wire/catalogue.js';
import { addressBytes, contentBytes, type Envelope, envelopeBytes } from '../../wire/envelope.js';
import type { DropReason } from '../contract.js';
import { HostedPeer, type PeerServices } from '../hosted-peer.js';
import type { Audit } from '../plugins/audit.js';
import { ProbeLog } from '../probe-log.js';
import type { Setup } from '../setup.js';
import { DROPPED } from './access-links.js';
import { seedOfEffect, seedOfTurn } from './event-seed.js';
import { Ledger } from './ledger.js';
import { type Patience, replyTimeoutMs } from './reply-timeout.js';
import { SearchLog } from './search-log.js';
import { PendingTimer, type TimerOwner, TimerQueue } from './timer-queue.js';
import { type Destination, Transit } from './transit.js';

/** Stays below gRPC's limit of 4 MiB, with room for the rest of a batch. */
const MAX_PAYLOAD_BYTES = 3 * 2 ** 20;
const NO_PATIENCE: Patience = { floorMs: 0, perHopMs: 0 };

/** How a host meets the world. The simulator's has no clock and no other hosts. */
export interface Surroundings {
  readonly patience?: Patience;
  /** Real time; without it, time is virtual. */
  readonly clock?: () => number;
  readonly remote?: {
    isRemote(peer: number): boolean;
    /** Returns why the message cannot go, if it cannot. */
    forward(envelope: Envelope, eventSeed: number, delayMs: number): DropReason | undefined;
  };
  readonly onSearch?: (durationMs: number) => void;
}

/** Runs the turns, messages and timers of a host's peers in order of time, and counts them. */
export class Network implements PeerServices, Destination, TimerOwner {
  readonly itemCount: number;
  readonly scale: RatingScale;
  readonly ledger: Ledger;
  readonly transit: Transit;
  readonly searches = new SearchLog();
  /** The peers that have handled something since this list was last emptied. */
  touched: HostedPeer[] = [];
  private readonly seed: number;
  private readonly remote: Surroundings['remote'];
  private readonly catalogue: Catalogue;
  private readonly measure: Measure;
  private readonly audit: Audit | undefined;
  private readonly timers = new TimerQueue();
  private readonly overdue = new WeakMap<HostedPeer, PendingTimer[]>();
  private readonly probeLog: ProbeLog;
  private readonly noteProfiles: Inspector;
  /** The seed of the event being handled, and how many it has caused; −1 between events, when none may send. */
  private eventSeed = 0;
  private caused = -1;
  private isDelivering = false;
  // A broadcast sends one message many times, and it is measured and encoded once.
  private lastMessage: Message | undefined;
  private lastType = 0;
  private lastContentBytes = 0;
  private lastPayload: Uint8Array | undefined;

  constructor(
    { settings, catalogue, counters, recommender, audit }: Setup,
    tracked: readonly number[],
    private readonly surroundings: Surroundings,
    /** By id. */
    private readonly peers: readonly (HostedPeer | undefined)[],
  ) {
    this.itemCount = settings.itemCount;
    this.scale = settings.scale;
    this.seed = settings.seed;
    this.remote = surroundings.remote;
    this.catalogue = catalogue;
    this.measure = recommender.measure;
    this.audit = audit;
    this.ledger = new Ledger(catalogue.kinds, counters);
    this.transit = new Transit(settings, this.ledger, this);
    this.probeLog = new ProbeLog(tracked, settings.population, this.ledger.probes);
    this.noteProfiles = catalogue.inspector(this.probeLog);
  }

  /** When the next message or timer is due; Infinity when nothing is left. */
  nextDueMs(): number {
    return Math.min(this.transit.nextDueMs(), this.timers.nextDueMs());
  }

  nowMs(): number {
    return this.surroundings.clock?.() ?? this.transit.nowMs;
  }

  /** Gives a peer its turn. */
  act(peer: HostedPeer): void {
    this.enter(peer, seedOfTurn(this.seed, peer.id, HostedPeer.turnOf(peer)));
    this.ledger.counts.searches++;
    this.searches.start(peer, this.eventSeed, this.nowMs());
    peer.act();
    this.caused = -1;
  }

  /** The timers that came due while a peer was away fire on its return, as after a laptop's sleep. */
  wake(peer: HostedPeer): void {
    for (const timer of this.overdue.get(peer) ?? []) if (timer.callback) this.timers.add(timer, this.nowMs());
    this.overdue.delete(peer);
  }

  /** Handles up to `limit` events in the order of their times, none later than `untilMs`. Returns how many. */
  advance(untilMs: number, limit: number): number {
    const { transit, timers } = this;
    let handled = 0;
    while (handled < limit) {
      const messageMs = transit.nextDueMs();
      const nextMs = Math.min(messageMs, timers.nextDueMs());
      if (nextMs === Infinity || nextMs > untilMs) {
        if (untilMs !== Infinity && untilMs > transit.nowMs) transit.moveTo(untilMs);
        break;
      }
      transit.moveTo(nextMs);
      this.isDelivering = messageMs === nextMs;
      handled += this.isDelivering ? transit.deliverDue(limit - handled) : this.fireTimer();
    }
    this.caused = -1;
    this.isDelivering = false;
    return handled;
  }

  /** Takes a message from another host. Its delay starts now. */
  accept({ from, to, type, payload }: Envelope, eventSeed: number, delayMs: number): void {
    const decoded = this.catalogue.decode(type, payload);
    const bytes = envelopeBytes(from, to, type, payload.length);
    this.transit.crossing.push(delayMs, from, to, this.audit?.decoded(decoded) ?? decoded, bytes, eventSeed);
  }

  isOnline(peer: number): boolean {
    return this.peers[peer]?.online === true;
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
    this.noteProfiles(message, to);
    this.audit?.delivered(peer, message, bytes - envelopeBytes(from, to, 0, 0));
    this.enter(peer, eventSeed);
    peer.receive(from, message);
  }

  send(sender: HostedPeer, to: number, given: Message): void {
    const eventSeed = this.nextEventSeed();
    if (to >>> 0 !== to) throw new TypeError(`cannot send to ${to}, which is no peer id`);
    const message = this.audit === undefined ? given : this.audit.sent(sender, given);
    if (message !== this.lastMessage) this.weigh(message);
    const { transit, ledger } = this;
    const from = sender.id;
    const bytes = this.lastContentBytes + addressBytes(from, to);
    ledger.countSent(this.lastType, bytes);
    sender.loadMessages++;
    sender.loadBytes += bytes;
    const delayMs = transit.launch(from, to, bytes, eventSeed);
    if (delayMs === DROPPED) return;
    if (this.remote?.isRemote(to)) this.forward(from, to, eventSeed, delayMs);
    else transit.crossing.push(delayMs, from, to, message, bytes, eventSeed);
  }

  expectReply(peer: HostedPeer, hops: number, callback: () => void): Timer {
    const delayMs = replyTimeoutMs(peer.timeout.perHopMs, this.surroundings.patience ?? NO_PATIENCE, hops);
    return this.schedule(peer, delayMs, callback, hops);
  }

  after(peer: HostedPeer, delayMs: number, callback: () => void): Timer {
    return this.schedule(peer, delayMs, callback, undefined);
  }

  /** A wait for a direct reply that a message ends is a measurement of the round trip. */
  onCancel(timer: PendingTimer): void {
    this.timers.release(timer);
    if (timer.hops === 1 && this.isDelivering) timer.peer.timeout.measure(this.nowMs() - timer.setAtMs);
  }

  similarity(caller: HostedPeer, subject: Profile, candidate: Profile): number {
    const { audit } = this;
    if (audit === undefined) return this.compare(subject, candidate);
    return this.compare(audit.used(caller, subject, 'scores'), audit.used(caller, candidate, 'scores'));
  }

  countVisit(): void {
    this.ledger.counts.visits++;
  }

  countAnswer(peer: HostedPeer): void {
    this.searches.answer(peer, this.eventSeed, this.nowMs());
  }

  count(counter: string, amount: number): void {
    this.ledger.count(counter, amount);
  }

  /** Hands the message that was weighed last to another host. */
  private forward(from: number, to: number, eventSeed: number, delayMs: number): void {
    const type = this.lastType;
    this.lastPayload ??= this.catalogue.encode(type, this.lastMessage as Message);
    const refusal = this.remote?.forward({ from, to, type, payload: this.lastPayload }, eventSeed, delayMs);
    if (refusal === undefined) this.ledger.counts.forwarded++;
    else this.ledger.countDropped(refusal);
  }

  private compare(subject: Profile, candidate: Profile): number {
    this.probeLog.compare(subject.owner, candidate.owner);
    return this.measure.between(subject, candidate);
  }

  private schedule(peer: HostedPeer, delayMs: number, callback: () => void, hops: number | undefined): Timer {
    if (!(delayMs >= 0 && delayMs < 2 ** 30) || typeof callback !== 'function') {
      throw new TypeError('a timer takes a number that is not negative, and a function');
    }
    const timer = new PendingTimer(this, peer, this.nextEventSeed(), this.nowMs(), hops, callback);
    this.timers.add(timer, timer.setAtMs + Math.ceil(delayMs));
    return timer;
  }

  private fireTimer(): number {
    const timer = this.timers.takeFirst();
    const { callback, peer } = timer;
    if (callback === undefined) return 0;
    this.timers.release(timer);
    if (!peer.online) {
      this.overdue.set(peer, [...(this.overdue.get(peer) ?? []), timer]);
      return 0;
    }
    if (timer.hops !== undefined) this.ledger.counts.timeouts++;
    this.enter(peer, timer.eventSeed);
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
    return seedOfEffect(this.eventSeed, ++this.caused);
  }

  private weigh(message: Message): void {
    const kind = this.catalogue.kindOf(message.type);
    const payloadBytes = kind.payloadBytes(message);
    this.lastContentBytes = contentBytes(kind.number, payloadBytes);
    if (payloadBytes > MAX_PAYLOAD_BYTES) throw new RangeError(`a ${kind.name} message is over 3 MiB`);
    this.lastType = kind.number;
    this.lastMessage = message;
    this.lastPayload = undefined;
  }
}
