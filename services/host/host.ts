import type { Envelope } from '../wire/envelope.js';
import { Answerer } from './answerer.js';
import type { Answer, ClockSettings, Partition, Question, RoundReport, RoundStart } from './contract.js';
import type { HostedPeer } from './hosted-peer.js';
import { Network, type Surroundings } from './network/network.js';
import type { Registry } from './plugins/registry.js';
import { Residence } from './residence.js';
import { setUp } from './setup.js';
import { Timeline } from './timeline.js';

/** A search may ask, retry and then fetch. */
export const SEARCH_PHASES = 3;
/** On clocks, what a peer keeps of a search lasts for at least this many of its longest waits. */
const SEARCH_LIFE_IN_WAITS = 1.5;

/**
 * Runs the peers of one partition. It does no I/O: its driver hands it time and messages. In lockstep the driver also
 * says who acts and when a round ends. On clocks a timeline does, and the driver only collects the rounds' reports.
 */
export class Host {
  /** On clocks, the reports of the rounds that have ended, until the driver takes them out. */
  readonly closedRounds = new Map<number, RoundReport>();
  private readonly answerer: Answerer;
  private readonly network: Network;
  private readonly residence: Residence;
  private readonly timeline: Timeline | undefined;
  private readonly peers: (HostedPeer | undefined)[];
  private actors: HostedPeer[] = [];

  constructor(
    { settings, residents, tracked }: Partition,
    registry: Registry,
    private readonly surroundings: Surroundings,
  ) {
    const setup = setUp(settings, registry);
    const { clocks, seed, population } = settings;
    this.answerer = new Answerer(setup);
    this.peers = Array.from({ length: population }, () => undefined);
    this.network = new Network(setup, tracked, surroundings, this.peers);
    this.residence = new Residence(setup, residents, this.network, this.peers);
    if (clocks === null) return;
    this.timeline = new Timeline(
      clocks,
      seed,
      residents.map(({ profile }) => profile.owner),
      {
        tick: (id) => this.tick(id, clocks),
        change: (change, round) => this.residence.apply(change, round),
        closeRound: (round) => this.closedRounds.set(round, this.closeOnClocks(round === clocks.rounds)),
      },
    );
  }

  get pendingMessages(): number {
    return this.network.transit.pending;
  }

  /** On clocks, the time since the run's start. */
  get runMs(): number {
    return this.timeline?.runMs(this.network.nowMs()) ?? 0;
  }

  nextDueMs(): number {
    return Math.min(this.network.nextDueMs(), this.timeline?.nextDueMs() ?? Infinity);
  }

  /** Handles up to `limit` events in the order of their times, none later than `untilMs`, and none past a round's end. */
  advance(untilMs: number, limit: number): void {
    const { network, timeline } = this;
    const { peaks } = network.ledger;
    if (timeline) peaks.lagMs = Math.max(peaks.lagMs, network.nowMs() - this.nextDueMs());
    for (let left = limit; left > 0; left--) {
      const dueMs = timeline?.nextDueMs() ?? Infinity;
      left -= network.advance(Math.min(untilMs, dueMs), left);
      if (left <= 0 || dueMs === Infinity || dueMs > untilMs) return;
      const closed = this.closedRounds.size;
      timeline?.fire();
      if (this.closedRounds.size > closed) return;
    }
  }

  accept(envelope: Envelope, eventSeed: number, delayMs: number): void {
    this.network.accept(envelope, eventSeed, delayMs);
  }

  /** Peers that are offline or elsewhere do not answer. */
  ask(questions: readonly Question[]): Answer[] {
    return questions.flatMap((question) => {
      const peer = this.peers[question.peer];
      return peer?.online ? [this.answerer.answer(peer, question)] : [];
    });
  }

  /** Lets the peers run on their own clocks, with this round's changes. A host that joins late starts at `runMs`. */
  runClocks(start: RoundStart, runMs: number): void {
    this.timeline?.play(start, runMs, this.network.nowMs());
  }

  /** Begins a round in lockstep. Clocks stand still meanwhile. */
  beginRound({ round, changes }: RoundStart): void {
    this.timeline?.pause(this.network.nowMs());
    for (const change of changes) this.residence.apply(change, round);
  }

  /** Lets these peers act. The searches before them must be over on every host. */
  startSearches(ids: readonly number[]): void {
    for (const id of ids) {
      const peer = this.peers[id];
      if (!peer?.online) continue;
      this.actors.push(peer);
      this.network.act(peer);
    }
  }

  /** Call when no message or timer is left on any host. */
  endSearches(): void {
    this.recordSearches(this.network.searches.closeAll());
    for (const peer of this.takeTouched()) peer.behaviour.forgetSearches?.(true);
  }

  /** Ends a round in lockstep. */
  endRound(): RoundReport {
    for (const peer of this.actors) peer.endRound();
    this.actors = [];
    return this.report();
  }

  /** A peer's round ends as its next begins. What it keeps of searches goes after they have had time to end. */
  private tick(id: number, { periodMs }: ClockSettings): void {
    const peer = this.peers[id];
    if (!peer?.online) return;
    if (peer.acted) peer.endRound();
    if (++peer.turnsSinceForgetting * periodMs >= SEARCH_LIFE_IN_WAITS * peer.longestWaitMs) {
      peer.turnsSinceForgetting = 0;
      peer.behaviour.forgetSearches?.(false);
    }
    this.network.act(peer);
  }

  private closeOnClocks(isLastRound: boolean): RoundReport {
    const { searches, ledger } = this.network;
    // A search whose answers are stuck in queues is not over, and ending it would make slow links look fast.
    this.recordSearches(searches.closeQuiet(this.network.nowMs(), 2 * ledger.peaks.queueMs, isLastRound));
    this.takeTouched();
    return this.report();
  }

  private takeTouched(): HostedPeer[] {
    const { touched } = this.network;
    for (const peer of touched) peer.touched = false;
    this.network.touched = [];
    return touched;
  }

  private recordSearches(durationsMs: readonly number[]): void {
    for (const durationMs of durationsMs) {
      this.network.ledger.searchMs.push(durationMs);
      this.surroundings.onSearch?.(durationMs);
    }
  }

  private report(): RoundReport {
    const { ledger } = this.network;
    const { peaks } = ledger;
    for (const peer of this.peers) {
      if (peer === undefined) continue;
      peaks.messages = Math.max(peaks.messages, peer.loadMessages);
      peaks.bytes = Math.max(peaks.bytes, peer.loadBytes);
      peer.loadMessages = 0;
      peer.loadBytes = 0;
    }
    ledger.counts.inFlight = this.pendingMessages;
    return ledger.close();
  }
}
