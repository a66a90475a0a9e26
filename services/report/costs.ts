import type { Result, Round } from '../run/result.js';
import { type Estimate, estimate } from './estimate.js';
import { finalEstimate, type Group, runsOf } from './groups.js';
import { METRICS, type Metric, populationOf, withListLength } from './metrics.js';
import { isOnClocks, secondAt } from './network.js';

const RECALL_LEVELS = [0.25, 0.5, 0.8, 0.9, 0.95];
/** How far the levels of nDCG and MAE lie on the way from the simplest yardstick to the best point. */
const GAIN_SHARES = [0.5, 0.9];
const SETTLED_SHARE = 0.99;

/** A quality that a run may reach. */
export interface Level {
  readonly label: string;
  readonly metric: Metric;
  /** Whether the short table shows it. */
  readonly isHeadline: boolean;
  isMet(value: number, run: Result): boolean;
}

export interface Cost {
  readonly quality: string;
  readonly runs: number;
  /** How many runs had it to the end. Unless all did there is no cost, as a mean of the lucky ones would flatter. */
  readonly reached: number;
  /** How many had it only for a while. */
  readonly lost: number;
  readonly rounds: Estimate | null;
  /** Only on clocks. */
  readonly seconds?: Estimate | null;
  readonly messagesPerPeer: Estimate | null;
  readonly bytesPerPeer: Estimate | null;
  /** The round before was not measured, so it may have been reached sooner. */
  readonly isUpperBound: boolean;
}

/** The qualities that the groups are compared at. */
export function levelsOf(groups: readonly Group[]): Level[] {
  const { recall, ndcgAtN, popularNdcg, mae, userMeanMae } = METRICS;
  const settled: Level = {
    label: `${100 * SETTLED_SHARE}% of its last neighbour recall`,
    metric: recall,
    isHeadline: true,
    isMet: (value, { final }) => value > 0 && value >= SETTLED_SHARE * (final?.recall ?? Infinity),
  };
  const recalls = RECALL_LEVELS.map((least) => ({
    label: `${recall.label} ≥ ${least}`,
    metric: recall,
    isHeadline: least === 0.5 || least === 0.95,
    isMet: (value: number) => value >= least,
  }));
  const gains = [...gainLevels(groups, ndcgAtN, popularNdcg, 1), ...gainLevels(groups, mae, userMeanMae, -1)];
  const headline = gains[GAIN_SHARES.length - 1];
  return [settled, ...recalls, ...gains.map((level) => ({ ...level, isHeadline: level === headline }))];
}

/** The same numbers for every group, since a yardstick of its own would go easy on a weak one. None if nothing gains. */
function gainLevels(groups: readonly Group[], metric: Metric, yardstick: Metric, better: 1 | -1): Level[] {
  const [best] = groups
    .flatMap((group) => {
      const [value, base] = [metric, yardstick].map(({ measure }) => finalEstimate(group, measure)?.mean);
      return value === undefined || base === undefined ? [] : [{ value, base }];
    })
    .sort((a, b) => better * (b.value - a.value));
  if (best === undefined || better * (best.value - best.base) <= 0) return [];
  return GAIN_SHARES.map((share) => {
    const limit = metric.format(best.base + share * (best.value - best.base));
    return {
      label: `${withListLength(metric.label, runsOf(groups))} ${better > 0 ? '≥' : '≤'} ${limit}`,
      metric,
      isHeadline: false,
      isMet: (value) => better * (value - Number(limit)) >= 0,
    };
  });
}

/**
 * What a group had spent by the round from which it kept a quality; null if that was never measured for it. A first
 * touch would not do, since a few peers find each other cheaply before a crowd arrives.
 */
export function costOf({ runs }: Group, { label, metric, isMet }: Level): Cost | null {
  const isMeasured = (round: Round): boolean => metric.measure(round) !== null;
  if (!runs.some(({ rounds }) => rounds.some(isMeasured))) return null;
  const hasIt = (run: Result, round: Round): boolean =>
    isMeasured(round) && isMet(metric.measure(round) as number, run);
  const arrivals = runs.flatMap((run) => {
    const lastShort = run.rounds.findLastIndex((round) => isMeasured(round) && !hasIt(run, round));
    const at = run.rounds.findIndex((round, at) => at > lastShort && isMeasured(round));
    const hasNoEnd = run.status === 'complete' && !isMeasured(run.final as Round);
    if (at < 0 || hasNoEnd) return [];
    return [{ ...run.rounds[at], peers: populationOf(run), isExact: at === 0 || isMeasured(run.rounds[at - 1]) }];
  });
  const counted = arrivals.length === runs.length ? arrivals : [];
  return {
    quality: label,
    runs: runs.length,
    reached: arrivals.length,
    lost: runs.filter((run) => run.rounds.some((round) => hasIt(run, round))).length - arrivals.length,
    rounds: estimate(counted.map(({ round }) => round)),
    ...(isOnClocks(runs[0]) && { seconds: estimate(counted.map(({ round }) => secondAt(runs[0], round))) }),
    messagesPerPeer: estimate(counted.map(({ messages, peers }) => messages / peers)),
    bytesPerPeer: estimate(counted.map(({ bytes, peers }) => bytes / peers)),
    isUpperBound: counted.some(({ isExact }) => !isExact),
  };
}
