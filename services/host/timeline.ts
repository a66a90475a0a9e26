import { mix } from '../foundation/random.js';
import type { Change, ClockSettings, RoundStart } from './contract.js';

/** What happens at the times that a timeline keeps. */
export interface TimelineListener {
  tick(peer: number): void;
  change(change: Change, round: number): void;
  closeRound(round: number): void;
}

/**
 * The times at which free-running peers act, churn strikes and rounds end, counted from the run's start. At one time a
 * round ends first, and peers act last. It stands still until it is started, and can be paused.
 */
export class Timeline {
  /** The host's time at the run's start; undefined while it stands still. */
  private originMs: number | undefined;
  private pausedAtMs: number | undefined;
  /** In order of phase. */
  private readonly peers: readonly { readonly id: number; readonly phaseMs: number }[];
  /** The round that is going, and the place in `peers` of the next to act in it. */
  private round = 0;
  private place = 0;
  private lastPlanned = 0;
  /** The latest first. */
  private planned: { readonly change: Change; readonly round: number; readonly atMs: number }[] = [];

  constructor(
    private readonly settings: ClockSettings,
    seed: number,
    ids: readonly number[],
    private readonly listener: TimelineListener,
  ) {
    const phaseOf = (id: number): number => (mix(mix(seed, -1), id) >>> 1) % settings.periodMs;
    this.peers = ids.map((id) => ({ id, phaseMs: phaseOf(id) })).sort((a, b) => a.phaseMs - b.phaseMs || a.id - b.id);
  }

  /** The run's time, given the host's. */
  runMs(hostMs: number): number {
    return this.originMs === undefined ? (this.pausedAtMs ?? 0) : hostMs - this.originMs;
  }

  /** Takes a round's changes, unless it has them already, and runs. `runMs` sets the time of one that has never run. */
  play({ round, changes }: RoundStart, runMs: number, hostMs: number): void {
    const startMs = (round - 1) * this.settings.periodMs;
    if (this.round === 0) {
      this.round = round;
      this.pausedAtMs = Math.max(startMs, runMs);
      while (this.nextBeatMs() < this.pausedAtMs) this.fire();
    }
    this.originMs ??= hostMs - (this.pausedAtMs as number);
    if (round <= this.lastPlanned) return;
    this.lastPlanned = round;
    // A change that was handed over late is due now, and the peers that it brings miss the turns that have passed.
    const notBeforeMs = this.runMs(hostMs);
    const timed = changes.map((change) => ({ change, round, atMs: Math.max(notBeforeMs, startMs + change.atMs) }));
    this.planned = timed.reverse().concat(this.planned);
  }

  pause(hostMs: number): void {
    this.pausedAtMs = this.runMs(hostMs);
    this.originMs = undefined;
  }

  /** In the host's time. */
  nextDueMs(): number {
    return this.originMs === undefined ? Infinity : this.originMs + Math.min(this.nextChangeMs(), this.nextBeatMs());
  }

  /** Makes the next thing happen. */
  fire(): void {
    const { listener, peers } = this;
    const isRoundOver = this.place === peers.length;
    const lead = this.nextBeatMs() - this.nextChangeMs();
    if (lead > 0 || (lead === 0 && !isRoundOver)) {
      const { change, round } = this.planned.pop() as Timeline['planned'][number];
      listener.change(change, round);
    } else if (isRoundOver) {
      this.place = 0;
      listener.closeRound(this.round++);
    } else {
      listener.tick(peers[this.place++].id);
    }
  }

  private nextChangeMs(): number {
    return this.planned.at(-1)?.atMs ?? Infinity;
  }

  /** Of the next turn, or else of the round's end. */
  private nextBeatMs(): number {
    const { periodMs, rounds } = this.settings;
    if (this.round > rounds) return Infinity;
    return (this.round - 1) * periodMs + (this.place < this.peers.length ? this.peers[this.place].phaseMs : periodMs);
  }
}
