import { type Clock, sleep } from '../../../foundation/clock.js';
import type { Rate } from '../../../host/contract.js';
import { SEARCH_PHASES } from '../../../host/host.js';
import { replyTimeoutMs } from '../../../host/network/reply-timeout.js';
import { restlessness } from '../../../run/fleet.js';
import type { Experiment } from '../../../scenario/schema.js';
import { type Activity, type Command, LEASE_MS, REAL_PATIENCE, type Standing, type Step } from '../control/messages.js';
import { Epochs, UNREACHABLE } from './epochs.js';
import type { Membership } from './membership.js';

/**
 * Timers this close together fire in one skip. It is well under a hop's patience, so parents still outlast children,
 * and over a lease, so no timer that a skip is meant for can fire before the skip has reached its pod.
 */
const SKIP_WINDOW_MS = LEASE_MS + 100;
/** Counts that disagree and stand still for this long mean that messages were lost with a stream. */
const TRANSIT_LIMIT_MS = 5000;
/** What a latency matrix is taken to add to a hop, in sizing waves and their deadline. */
const WIDE_AREA_MS = { usual: 100, slowest: 2000 };
const MAX_LOSSY_WAVES = 5;
const IDLE_POLL_MS = 5;
/** A longer poll was held up by NATS or a dying pod, which is no fault of the searches. */
const LONGEST_COUNTED_POLL_MS = 1000;

export interface WaveOutcome {
  /** The longest that any pod worked on it, less what fitted into the links' delays. */
  readonly busyMs: number;
  /** The longest that a live pod kept the others waiting. */
  readonly stallMs: number;
  readonly lostInTransit: number;
}

/**
 * Messages sent but not received, between live pods. When it is 0 and no pod has a message, none can appear but by a
 * timer, even though the pods reported at different moments (Mattern's channel counting).
 */
function inTransit(activities: ReadonlyMap<number, Activity>): number {
  let gap = 0;
  for (const [from, { sentTo }] of activities) {
    for (const [to, { receivedFrom }] of activities) gap += Math.abs((sentTo[to] ?? 0) - (receivedFrom[from] ?? 0));
  }
  return gap;
}

function slowestHopMs({
  latencyMs,
  jitterMs,
  latencyMatrix,
  uploadKbps,
  downloadKbps,
  queueKb,
}: Experiment['network']): number {
  const drainMs = (rate: Rate): number =>
    (8000 * queueKb) / (typeof rate === 'number' ? rate : Math.min(...(rate ?? []).map(({ kbps }) => kbps)));
  return (
    latencyMs +
    jitterMs +
    (latencyMatrix === null ? 0 : WIDE_AREA_MS.slowest) +
    drainMs(uploadKbps) +
    drainMs(downloadKbps)
  );
}

/** Starts a wave of searches on the pods, and waits until nothing is left of it. */
export class Waves {
  readonly epochs: Epochs;
  private lossyWaves = 0;
  private readonly deadlineMs: number;

  constructor(
    private readonly membership: Pick<Membership, 'tell' | 'roster' | 'version'>,
    private readonly experiment: Experiment,
    /** How far a search of any of the run's protocols travels. */
    hops: number,
    private readonly clock: Clock,
  ) {
    const { deadlineSeconds, network } = experiment;
    this.epochs = new Epochs(membership);
    this.deadlineMs =
      1000 * deadlineSeconds +
      SEARCH_PHASES * replyTimeoutMs(Math.max(network.timeoutMs, 2 * slowestHopMs(network)), REAL_PATIENCE, hops);
  }

  /** Numbers its epochs on from those of an earlier orchestrator. */
  continueFrom({ epoch }: Standing): void {
    this.epochs.latest = epoch;
  }

  /** Sees the wave of an earlier orchestrator to its end, by repeating its last step without the actors. */
  finish({ epoch, skipMs }: Standing, startOf: (pod: number) => Step['start']): Promise<WaveOutcome> {
    const { roster } = this.membership;
    return this.awaitRest((pod) => ({ step: { epoch, roster, start: startOf(pod), actors: [], skipMs } }));
  }

  /**
   * Returns only when no live pod has a message or a timer, and none is in transit between two of them, so the next
   * wave finds no search of this one. Pods count messages for each epoch, and an epoch is opened only at such a rest or
   * with nothing left but timers, which a skip then fires on all pods together. A dead pod's counts are left out, and a
   * gap that stands still is written off as lost and fenced off with its epoch. Every poll spends some of the deadline,
   * so it always returns or throws.
   */
  run(workOf: (pod: number) => Pick<Step, 'start' | 'actors'>): Promise<WaveOutcome> {
    return this.awaitRest(this.step((pod) => ({ ...workOf(pod), skipMs: 0 })));
  }

  private async awaitRest(first: (pod: number) => Command): Promise<WaveOutcome> {
    const { clock } = this;
    let [busyMs, stallMs, lostInTransit, spentMs] = [0, 0, 0, 0];
    let standstill = { state: '', sinceMs: 0 };
    let command = first;
    while (spentMs < this.deadlineMs) {
      const polledAtMs = clock.nowMs();
      const activities = new Map(
        [...(await this.membership.tell(command))].map(([pod, reply]) => [pod, reply.activity as Activity]),
      );
      const all = [...activities.values()];
      const hasMessages = all.some((activity) => activity.hasMessages);
      const gap = inTransit(activities);
      const state = hasMessages ? '' : all.map(({ sentTo, receivedFrom }) => `${sentTo} ${receivedFrom}`).join();
      const standsStill = state !== '' && state === standstill.state;
      if (standsStill) await sleep(clock, IDLE_POLL_MS);
      const pollMs = clock.nowMs() - polledAtMs;
      spentMs += Math.min(pollMs, LONGEST_COUNTED_POLL_MS);
      stallMs = Math.max(stallMs, pollMs);
      busyMs = Math.max(busyMs, ...all.map((activity) => activity.busyMs));
      if (!standsStill) standstill = { state, sinceMs: spentMs };

      command = () => ({ settle: {} });
      if (hasMessages || (gap > 0 && spentMs - standstill.sinceMs < TRANSIT_LIMIT_MS)) continue;
      const nextTimerMs = Math.min(...all.map((activity) => activity.nextTimerMs));
      if (nextTimerMs < SKIP_WINDOW_MS) continue;
      lostInTransit += gap;
      if (nextTimerMs === Infinity)
        return this.close({ busyMs: this.beyondDelays(busyMs, spentMs), stallMs, lostInTransit });
      command = this.step(() => ({ actors: [], skipMs: nextTimerMs + SKIP_WINDOW_MS }));
      standstill = { state: '', sinceMs: spentMs };
    }
    throw new Error(restlessness(this.experiment));
  }

  private step(partOf: (pod: number) => Omit<Step, 'epoch' | 'roster'>): (pod: number) => Command {
    const { epoch, roster } = this.epochs.open();
    return (pod) => ({ step: { epoch, roster, ...partOf(pod) } });
  }

  /** Delays spread work out, and waking for each message is work too. Counting it all would shrink waves to nothing. */
  private beyondDelays(busyMs: number, waveMs: number): number {
    const { latencyMs, jitterMs, latencyMatrix } = this.experiment.network;
    const hopMs = latencyMs + jitterMs + (latencyMatrix === null ? 0 : WIDE_AREA_MS.usual);
    return Math.max(0, busyMs - Math.min(waveMs / 3, 4 * hopMs));
  }

  private close(outcome: WaveOutcome): WaveOutcome {
    this.lossyWaves = outcome.lostInTransit > 0 ? this.lossyWaves + 1 : 0;
    if (this.lossyWaves < MAX_LOSSY_WAVES) return outcome;
    throw new Error(UNREACHABLE);
  }
}
