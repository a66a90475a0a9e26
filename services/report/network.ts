/** What a run's schedule and links were, and the figures that only some of those give a meaning. */
import type { DropReason, Rate } from '../host/contract.js';
import { keepsRealTime, lateRoundsOf } from '../run/cadence.js';
import type { Result, Round } from '../run/result.js';
import { distinct, duration, percent, whole } from './format.js';
import { METRICS, type Metric } from './metrics.js';

const DROPS: Record<DropReason, [label: string, meaning: string]> = {
  uplink: ['Dropped at uplinks', "messages that did not fit into their sender's queue"],
  downlink: ['Dropped at downlinks', "messages that did not fit into their receiver's queue"],
  loss: ['Lost', 'messages that network.loss took'],
  partition: ['Cut off', 'messages that met a partition'],
  offline: ['Sent to the offline', 'messages whose receiver was down'],
  overflow: ['Dropped by the testbed', 'messages that a pod had no room for'],
};

export function isOnClocks({ experiment }: Pick<Result, 'experiment'>): boolean {
  return experiment.schedule === 'clocks';
}

/** Since the start, at a round's end. Rounds in lockstep have no length. */
export function secondAt(run: Pick<Result, 'experiment'>, round: number): number | null {
  return isOnClocks(run) ? Number((round * run.experiment.roundSeconds).toFixed(3)) : null;
}

/** Without any, a search takes no time, or only the processor's. */
export function hasDelays({ experiment: { network } }: Pick<Result, 'experiment'>): boolean {
  return Boolean(network.latencyMs || network.latencyMatrix || network.uploadKbps || network.downloadKbps);
}

export function hasSyntheticDelays({ experiment }: Result): boolean {
  return experiment.network.latencyMatrix === 'synthetic';
}

export function dropsIn({ ledger }: Round, reason: string): number {
  return ledger.droppedBy[reason] ?? 0;
}

/** Those for which some message of these runs was dropped. */
export function dropReasonsOf(runs: readonly Result[]): DropReason[] {
  return (Object.keys(DROPS) as DropReason[]).filter((reason) =>
    runs.some(({ rounds }) => rounds.some((round) => dropsIn(round, reason) > 0)),
  );
}

function total({ rounds }: Result, count: (round: Round) => number): number {
  return rounds.reduce((sum, round) => sum + count(round), 0);
}

function highest({ rounds }: Result, key: 'peakQueueMs' | 'lagMs'): number | null {
  return rounds.reduce<number | null>(
    (most, round) => (round[key] === null ? most : Math.max(most ?? 0, round[key])),
    null,
  );
}

function meanQueueMs(run: Result): number | null {
  const passed = (round: Round): number => (round.queueMs === null ? 0 : round.ledger.sent - dropsIn(round, 'uplink'));
  const count = total(run, passed);
  return count > 0 ? total(run, (round) => (round.queueMs ?? 0) * passed(round)) / count : null;
}

/** In the last round. */
export const SEARCH_LATENCY = [METRICS.searchP50Ms, METRICS.searchP90Ms, METRICS.searchP99Ms, METRICS.searchMs].map(
  (metric): Metric<Result> => ({
    ...metric,
    measure: (run) => (hasDelays(run) && run.final ? metric.measure(run.final) : null),
  }),
);

/** Over the whole run. A figure is null where it does not apply, and none is given that is 0 for all. */
export function linkMetrics(runs: readonly Result[]): Metric<Result>[] {
  const timeouts = (run: Result): number => total(run, (round) => round.timeouts);
  const drops = dropReasonsOf(runs).map((reason): Metric<Result> => {
    const [label, meaning] = DROPS[reason];
    const measure = (run: Result): number => total(run, (round) => dropsIn(round, reason)) / (run.final?.messages || 1);
    return { label, meaning, measure, format: (share) => (share > 0 && share < 0.0005 ? '< 0.1%' : percent(share)) };
  });
  return [
    { label: 'Queueing', meaning: "a message's mean wait for busy links", format: duration, measure: meanQueueMs },
    {
      label: 'Longest wait',
      meaning: 'of one message for one link',
      format: duration,
      measure: (run) => highest(run, 'peakQueueMs'),
    },
    ...drops,
    {
      label: 'Timeouts',
      meaning: 'waits for a reply that ran out',
      format: whole,
      measure: (run) => (runs.some(timeouts) ? timeouts(run) : null),
    },
    {
      label: 'In flight',
      meaning: 'messages still on their way at the end',
      format: whole,
      measure: (run) => (isOnClocks(run) ? (run.final?.ledger.inFlight ?? null) : null),
    },
    {
      label: 'Behind real time',
      meaning: 'the furthest that a pod fell behind; latencies may be that much too long',
      format: duration,
      measure: (run) => highest(run, 'lagMs'),
    },
    {
      label: 'Late rounds',
      meaning: 'left unevaluated, as the peers had moved on',
      format: whole,
      measure: (run) => (keepsRealTime(run.experiment, run.environment.on) ? lateRoundsOf(run) : null),
    },
  ];
}

function rateText(rate: Rate | undefined, links: string): string | undefined {
  if (!rate) return undefined;
  const classes =
    typeof rate === 'number' ? [whole(rate)] : rate.map((it) => `${whole(it.kbps)} (${whole(100 * it.share)}%)`);
  return `${links} of ${new Intl.ListFormat('en').format(classes)} kbit/s`;
}

function delayText({ experiment: { network } }: Result): string | undefined {
  const { latencyMatrix, latencyMs, jitterMs } = network;
  const parts = [
    latencyMatrix === 'synthetic' ? 'a synthetic wide-area world' : latencyMatrix?.split(/[/\\]/).at(-1),
    latencyMs > 0 && `${latencyMs}${jitterMs > 0 ? ` ± ${jitterMs}` : ''} ms`,
  ].filter(Boolean);
  return parts.length > 0 ? `delays ${latencyMatrix ? 'from' : 'of'} ${parts.join(' plus ')}` : undefined;
}

const ASPECTS: Record<string, (run: Result) => string | undefined> = {
  schedules: (run) => {
    const { roundSeconds, rounds } = run.experiment;
    return isOnClocks(run)
      ? `peers on their own clocks, acting every ${roundSeconds} s for ${secondAt(run, rounds)} s`
      : undefined;
  },
  delays: delayText,
  uplinks: ({ experiment }) => rateText(experiment.network.uploadKbps, 'uplinks'),
  downlinks: ({ experiment }) => rateText(experiment.network.downloadKbps, 'downlinks'),
  losses: ({ experiment: { network } }) =>
    network.loss > 0 ? `${Number((100 * network.loss).toPrecision(3))}% loss` : undefined,
};

/** A sentence on the schedule and the links; none for lockstep on a perfect network. */
export function networkSentences(runs: readonly Result[]): string[] {
  const parts = Object.entries(ASPECTS).flatMap(([aspect, describe]) => {
    const [text, ...others] = distinct(runs.map(describe));
    return others.length > 0 ? `${aspect} that differ between points` : (text ?? []);
  });
  if (parts.length === 0) return [];
  return [`Network: ${[...(runs.some(isOnClocks) ? [] : ['rounds in lockstep']), ...parts].join('; ')}.`];
}
