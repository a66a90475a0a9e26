import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Answer, Question, RoundReport } from '../../../host/contract.js';
import { Host } from '../../../host/host.js';
import type { Guard } from '../../../host/plugins/guard.js';
import type { Registry } from '../../../host/plugins/registry.js';
import { type Activity, type Heartbeat, type Load, REAL_PATIENCE, type Step } from '../control/messages.js';
import type { Batch } from './mesh-service.js';
import { type Backlog, searchSeconds } from './metrics.js';
import { Pump } from './pump.js';
import { Switchboard } from './switchboard.js';

/** A pod that is still busy after this long says so, well inside a request's timeout. */
const SETTLE_MS = 250;
const QUESTIONS_PER_TURN = 16;

export interface PodContext {
  readonly self: Pick<Heartbeat, 'pod' | 'incarnation'>;
  readonly token: string;
  readonly registry: Registry;
  readonly guard: Guard;
}

/** One partition's life in a pod. */
export class Session implements Backlog {
  private readonly host: Host;
  private readonly switchboard: Switchboard;
  private readonly pump: Pump;
  private readonly guard: Guard;
  private skippedMs = 0;
  private epochStart = performance.eventLoopUtilization();

  constructor(
    readonly run: string,
    { settingsJson, residents, tracked, podOf }: Load,
    { self, token, registry, guard }: PodContext,
  ) {
    const switchboard = new Switchboard(run, self, podOf, token);
    this.host = new Host({ settings: JSON.parse(settingsJson), residents, tracked }, registry, {
      patience: REAL_PATIENCE,
      clock: this.clock,
      remote: switchboard,
      onSearch: (durationMs) => searchSeconds.observe(durationMs / 1000),
    });
    this.switchboard = switchboard;
    this.guard = guard;
    this.pump = new Pump(this.host, this.clock, guard, () => switchboard.flush());
  }

  get queuedBytes(): number {
    return this.switchboard.queuedBytes;
  }

  get pendingMessages(): number {
    return this.host.pendingMessages;
  }

  receive(batch: Batch): void {
    if (!this.switchboard.admit(batch)) return;
    const { envelopes, eventSeeds } = batch;
    this.pump.feed(() => {
      for (let i = 0; i < envelopes.length; i++) this.host.accept(envelopes[i], eventSeeds[i]);
    });
  }

  step({ epoch, roster, start, actors, skipMs }: Step): Promise<Activity> {
    const { host } = this;
    const early = this.switchboard.openEpoch(epoch, roster);
    this.epochStart = performance.eventLoopUtilization();
    this.skippedMs += skipMs;
    this.pump.feed(() => {
      if (skipMs > 0) return;
      host.endSearches();
      if (start) host.beginRound(start);
      host.startSearches(actors);
    });
    for (const batch of early) this.receive(batch);
    return this.settle();
  }

  async settle(): Promise<Activity> {
    await this.pump.rest(SETTLE_MS);
    return {
      hasMessages: this.pump.isBusy,
      nextTimerMs: this.host.nextDueMs() - this.clock(),
      sentTo: this.switchboard.sentTo.slice(),
      receivedFrom: this.switchboard.receivedFrom.slice(),
      busyMs: performance.eventLoopUtilization(this.epochStart).active,
    };
  }

  endRound(): RoundReport {
    this.switchboard.closeEpoch();
    return this.guard(() => {
      this.host.endSearches();
      return this.host.endRound();
    });
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (let first = 0; first < questions.length; first += QUESTIONS_PER_TURN) {
      answers.push(...this.guard(() => this.host.ask(questions.slice(first, first + QUESTIONS_PER_TURN))));
      await nextTurn();
    }
    return answers;
  }

  close(): void {
    this.pump.stop();
    this.switchboard.close();
  }

  private readonly clock = (): number => Math.floor(performance.now()) + this.skippedMs;
}
