import { type Clock, sleep } from '../../../foundation/clock.js';
import type { RoundReport, RoundStart } from '../../../host/contract.js';
import type { Experiment } from '../../../scenario/schema.js';
import { periodMsOf } from '../../../scenario/times.js';
import { type Activity, CLOCKS_LEASE_MS, type Reply, type Standing } from '../control/messages.js';
import { type Epochs, UNREACHABLE } from './epochs.js';
import type { Membership } from './membership.js';

/** A message that has not reached its pod after this long was lost with a stream. */
const TRANSIT_LIMIT_MS = 5000;
/** Less than this is the time that a command takes. */
const NOTICED_MS = 1000;

export interface FreeRound {
  readonly reports: RoundReport[];
  readonly lostInTransit: number;
  /** How long the peers stood still for want of a word from the orchestrator. */
  readonly stoodStillMs: number;
  /** How late the pods heard of the round's changes. */
  readonly lateChangesMs: number;
}

/**
 * Follows pods whose peers run on their own clocks. Each pod keeps the run's time and ends its rounds by itself, so none
 * waits for another or for the orchestrator. This only hands out each round's changes and collects its reports, late if
 * need be. Pods that hear nothing stop a lease past their last round, all at the same time of the run.
 */
export class FreeRun {
  private readonly periodMs: number;
  private epoch = -1;
  /** The pods' time, as it was last heard, and the time at which their lease ends. */
  private heard: { runMs: number; atMs: number; untilMs: number } | undefined;
  private counted: { epoch: number; atMs: number; activities: ReadonlyMap<number, Activity>; lost: number } | undefined;

  constructor(
    private readonly membership: Pick<Membership, 'tell'>,
    private readonly epochs: Epochs,
    private readonly experiment: Experiment,
    private readonly clock: Clock,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.periodMs = periodMsOf(experiment);
  }

  /** Takes the run's time from pods that an earlier orchestrator wound up. */
  continueFrom(standings: readonly Standing[], round: number): void {
    this.hear(standings, round);
  }

  /** Call when no pod is left that knows the run's time, or when their clocks are stopped. */
  forgetTime(): void {
    this.heard = undefined;
  }

  msSince(round: number): number {
    return round === this.experiment.rounds ? 0 : Math.max(0, this.runMs() - round * this.periodMs);
  }

  async play(start: RoundStart, startOf: (pod: number) => RoundStart): Promise<FreeRound> {
    const { round } = start;
    const { epochs, heard } = this;
    const isNew = epochs.hasNews || epochs.latest !== this.epoch;
    const { epoch, roster } = isNew ? epochs.open() : { epoch: this.epoch, roster: [] };
    const [runMs, unleashedMs] = [this.runMs(), heard ? heard.runMs + this.clock.nowMs() - heard.atMs : 0];
    this.epoch = epoch;
    const replies = await this.membership.tell((pod) => ({
      wind: { epoch, roster, start: startOf(pod), runMs: Math.round(runMs) },
    }));
    this.hear(
      [...replies.values()].flatMap(({ standing }) => standing ?? []),
      round,
    );
    const firstChange = start.changes.find(({ leaving, joining }) => leaving.length + joining.length > 0);
    const lateMs = firstChange ? this.runMs() - (round - 1) * this.periodMs - firstChange.atMs : 0;
    if (replies.size > 0) await sleep(this.clock, round * this.periodMs - this.runMs(), this.signal);
    const collected = await this.collect(round);
    return {
      reports: [...collected.values()].map(({ report }) => report as RoundReport),
      lostInTransit: this.newlyLost(new Map([...collected].map(([pod, { activity }]) => [pod, activity as Activity]))),
      stoodStillMs: unleashedMs - runMs > NOTICED_MS ? unleashedMs - runMs : 0,
      lateChangesMs: lateMs > Math.max(NOTICED_MS, this.periodMs) ? lateMs : 0,
    };
  }

  private runMs(): number {
    const { heard } = this;
    return heard ? Math.min(heard.untilMs, heard.runMs + this.clock.nowMs() - heard.atMs) : 0;
  }

  private hear(standings: readonly Standing[], round: number): void {
    if (standings.length === 0) return;
    const runMs = Math.max(...standings.map((standing) => standing.runMs));
    this.heard = { runMs, atMs: this.clock.nowMs(), untilMs: Math.max(runMs, round * this.periodMs + CLOCKS_LEASE_MS) };
  }

  /** A pod answers within a moment, and is asked again until it has got to the round's end. */
  private async collect(round: number): Promise<Map<number, Reply>> {
    const { deadlineSeconds } = this.experiment;
    for (;;) {
      const replies = await this.membership.tell(() => ({ collect: { round } }));
      const slow = [...replies].filter(([, { report }]) => !report);
      if (slow.length === 0) return replies;
      const stuck = slow.find(
        ([, { standing }]) => (standing?.runMs ?? 0) > round * this.periodMs + 1000 * deadlineSeconds,
      );
      if (stuck) {
        throw new Error(
          `timed out: pod ${stuck[0]} fell more than deadlineSeconds (${deadlineSeconds}) behind real time; raise roundSeconds, or add pods`,
        );
      }
    }
  }

  /** Counts run on within an epoch, so what one pod had sent a while ago, the other must have by now. */
  private newlyLost(activities: ReadonlyMap<number, Activity>): number {
    const { counted, epoch } = this;
    const atMs = this.clock.nowMs();
    if (counted?.epoch === epoch && atMs - counted.atMs < TRANSIT_LIMIT_MS) return 0;
    const earlier = counted?.epoch === epoch ? counted : { activities: new Map<number, Activity>(), lost: 0 };
    let [lost, received] = [0, 0];
    for (const [from, { sentTo }] of earlier.activities) {
      for (const [to, { receivedFrom }] of activities.has(from) ? activities : []) {
        lost += Math.max(0, (sentTo[to] ?? 0) - (receivedFrom[from] ?? 0));
        received += receivedFrom[from] ?? 0;
      }
    }
    if (lost > 0 && received === 0) throw new Error(UNREACHABLE);
    this.counted = { epoch, atMs, activities, lost };
    return Math.max(0, lost - earlier.lost);
  }
}
