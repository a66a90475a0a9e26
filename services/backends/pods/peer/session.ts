import { type Clock, sleep } from '../../../foundation/clock.js';
import type { Answer, HostSettings, Question, RoundReport } from '../../../host/contract.js';
import { Host } from '../../../host/host.js';
import type { Guard } from '../../../host/plugins/guard.js';
import type { Registry } from '../../../host/plugins/registry.js';
import {
  type Activity,
  CLOCKS_LEASE_MS,
  type Heartbeat,
  type Load,
  REAL_PATIENCE,
  type Reply,
  type Standing,
  type Step,
  type Wind,
} from '../control/messages.js';
import type { Dial } from './link.js';
import type { MemoryWatch } from './memory-watch.js';
import type { Batch } from './mesh-service.js';
import { type Backlog, searchSeconds } from './metrics.js';
import { Pump } from './pump.js';
import { Switchboard } from './switchboard.js';

/** A pod that is still busy after this long says so, well inside a request's timeout. */
const SETTLE_MS = 250;
const QUESTIONS_PER_TURN = 4;

export interface PodContext {
  readonly self: Pick<Heartbeat, 'pod' | 'incarnation'>;
  readonly clock: Clock;
  readonly dial: Dial;
  readonly memory: MemoryWatch;
  readonly registry: Registry;
  readonly guard: Guard;
}

/** One partition's life in a pod. */
export class Session implements Backlog {
  private readonly host: Host;
  private readonly switchboard: Switchboard;
  private readonly pump: Pump;
  private readonly guard: Guard;
  private readonly clock: Clock;
  private readonly periodMs: number;
  private lastStep: Pick<Standing, 'epoch' | 'skipMs' | 'roster'> = { epoch: 0, skipMs: 0, roster: [] };
  private round: { number: number; acted: number[]; report?: RoundReport } = { number: 0, acted: [] };
  private busyBeforeEpochMs = 0;

  constructor(
    readonly run: string,
    { settingsJson, residents, tracked, podOf, pods }: Load,
    { self, clock, dial, memory, registry, guard }: PodContext,
  ) {
    const switchboard = new Switchboard(run, self, { pods, podOf }, dial);
    const settings: HostSettings = JSON.parse(settingsJson);
    this.periodMs = settings.clocks?.periodMs ?? 0;
    this.host = new Host({ settings, residents, tracked }, registry, {
      patience: settings.clocks ? undefined : REAL_PATIENCE,
      clock: () => this.pump.nowMs(),
      remote: switchboard,
      onSearch: (durationMs) => searchSeconds.observe(durationMs / 1000),
    });
    this.switchboard = switchboard;
    this.guard = guard;
    this.clock = clock;
    this.pump = new Pump(this.host, clock, guard, () => {
      switchboard.flush();
      memory.check(this.host.pendingMessages);
    });
  }

  get queuedBytes(): number {
    return this.switchboard.queuedBytes;
  }

  get pendingMessages(): number {
    return this.host.pendingMessages;
  }

  get standing(): Standing {
    const { number, acted, report } = this.round;
    return { ...this.lastStep, round: number, acted, hasEnded: report !== undefined, runMs: this.host.runMs };
  }

  receive(batch: Batch): void {
    if (!this.switchboard.admit(batch)) return;
    const { envelopes, eventSeeds, delaysMs } = batch;
    this.pump.feed(() => {
      for (let i = 0; i < envelopes.length; i++) this.host.accept(envelopes[i], eventSeeds[i], delaysMs[i]);
    });
  }

  /** An orchestrator that takes the run over repeats the last step, for the pods that missed it. */
  step({ epoch, roster, start, actors, skipMs }: Step): Promise<Activity> {
    if (epoch === this.lastStep.epoch) return this.settle();
    if (start) this.round = { number: start.round, acted: [] };
    for (const actor of actors) this.round.acted.push(actor);
    const { host } = this;
    const early = this.openEpoch({ epoch, roster, skipMs }, false);
    this.pump.allow(skipMs);
    this.pump.feed(() => {
      if (skipMs > 0) return;
      if (start) host.beginRound(start);
      else host.endSearches();
      host.startSearches(actors);
    });
    for (const batch of early) this.receive(batch);
    return this.settle();
  }

  async settle(): Promise<Activity> {
    await this.pump.rest(SETTLE_MS);
    return this.activity();
  }

  /** An orchestrator that takes the run over repeats the last round's, which changes nothing but the epoch. */
  wind({ epoch, roster, start, runMs }: Wind): Standing {
    const { host } = this;
    const early = epoch === this.lastStep.epoch ? [] : this.openEpoch({ epoch, roster, skipMs: 0 }, true);
    this.round = { number: start.round, acted: [] };
    for (const round of host.closedRounds.keys()) if (round < start.round) host.closedRounds.delete(round);
    this.pump.allow();
    this.pump.feed(() => host.runClocks(start, runMs));
    this.leaseThrough(start.round);
    for (const batch of early) this.receive(batch);
    return this.standing;
  }

  async collect(round: number): Promise<Reply> {
    const { closedRounds } = this.host;
    this.leaseThrough(round);
    await this.pump.until(() => closedRounds.has(round), SETTLE_MS);
    return { report: closedRounds.get(round), activity: this.activity(), standing: this.standing };
  }

  /** The report is kept, in case the orchestrator dies before it has stored the round. */
  endRound(): RoundReport {
    this.switchboard.closeEpoch();
    this.round.report ??= this.guard(() => {
      this.host.endSearches();
      return this.host.endRound();
    });
    return this.round.report;
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (let first = 0; first < questions.length; first += QUESTIONS_PER_TURN) {
      answers.push(...this.guard(() => this.host.ask(questions.slice(first, first + QUESTIONS_PER_TURN))));
      await sleep(this.clock, 0);
    }
    return answers;
  }

  close(): void {
    this.pump.stop();
    this.switchboard.close();
  }

  private leaseThrough(round: number): void {
    this.pump.allow(0, Math.max(2 * SETTLE_MS, round * this.periodMs + CLOCKS_LEASE_MS - this.host.runMs));
  }

  private openEpoch({ epoch, roster, skipMs }: Omit<Step, 'actors'>, overlaps: boolean): Batch[] {
    this.lastStep = { epoch, skipMs, roster: roster.length > 0 ? roster.map(({ pod }) => pod) : this.lastStep.roster };
    this.busyBeforeEpochMs = this.clock.busyMs();
    return this.switchboard.openEpoch(epoch, roster, overlaps);
  }

  private activity(): Activity {
    return {
      hasMessages: this.pump.isBusy,
      nextTimerMs: this.host.nextDueMs() - this.pump.nowMs(),
      sentTo: this.switchboard.sentTo.slice(),
      receivedFrom: this.switchboard.receivedFrom.slice(),
      busyMs: this.clock.busyMs() - this.busyBeforeEpochMs,
    };
  }
}
