import type { Experiment } from '../scenario/schema.js';
import type { BackendName, Result } from './result.js';

const CALM_EVALUATIONS = 10;
const WATCHED_EVALUATIONS = 300;
/** Real pods on clocks answer while their peers run, so asking more often would itself make them late. */
const LEAST_REAL_GAP_SECONDS = 1;
/** Lists cost the most to measure, and gain the most early on. */
const RANKED_AT_SHARES_OF_RUN = [0, 0.1, 0.2, 0.5];

/**
 * Whether a round is evaluated. `auto` depends on the settings and never on a clock, so that a seed repeats. It looks
 * often where recovery is measured or a pod may die, and seldom in a calm simulation.
 */
export function isEvaluated(round: number, experiment: Experiment, on: BackendName): boolean {
  const { rounds, evaluateEvery, evaluation, churn, network } = experiment;
  if (round === rounds || (evaluation.rankEvery !== 'auto' && round % evaluation.rankEvery === 0)) return true;
  if (evaluateEvery !== 'auto') return round % evaluateEvery === 0;
  const events = [churn.kills, churn.exits, churn.crowds, network.partitions].flat();
  const isCalm = on === 'sim' && events.length === 0 && churn.sessions === null && churn.trace === null;
  const leastGap = keepsRealTime(experiment, on) ? LEAST_REAL_GAP_SECONDS / experiment.roundSeconds : 1;
  const gap = Math.max(leastGap, rounds / (isCalm ? CALM_EVALUATIONS : WATCHED_EVALUATIONS));
  return round === 1 || round % Math.ceil(gap) === 0;
}

export function keepsRealTime({ schedule }: Experiment, on: BackendName): boolean {
  return schedule === 'clocks' && on !== 'sim';
}

/** How many rounds were due for evaluation and went without, as the peers had moved on by then. */
export function lateRoundsOf({ experiment, environment: { on }, rounds }: Result): number {
  if (!keepsRealTime(experiment, on)) return 0;
  return rounds.filter(({ round, evaluatedPeers }) => evaluatedPeers === null && isEvaluated(round, experiment, on))
    .length;
}

/** Whether an evaluated round also measures lists. `auto` takes the first such round at or after each of a few marks. */
export function isRanked(round: number, experiment: Experiment, on: BackendName): boolean {
  const { rounds, evaluation } = experiment;
  if (round === rounds) return true;
  if (evaluation.rankEvery !== 'auto') return round % evaluation.rankEvery === 0;
  let previous = round - 1;
  while (previous > 0 && !isEvaluated(previous, experiment, on)) previous--;
  const marks = RANKED_AT_SHARES_OF_RUN.map((share) => Math.max(1, Math.round(share * rounds)));
  return marks.some((mark) => previous < mark && mark <= round);
}
