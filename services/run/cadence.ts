import type { Experiment } from '../scenario/schema.js';
import type { BackendName } from './result.js';

const CALM_EVALUATIONS = 10;
const WATCHED_EVALUATIONS = 300;

/**
 * Whether a round is evaluated. `auto` depends on the settings and never on a clock, so that a seed repeats. It looks
 * often where recovery is measured or a pod may die, and seldom in a calm simulation.
 */
export function isEvaluated(round: number, experiment: Experiment, on: BackendName): boolean {
  const { rounds, evaluateEvery, churn, network } = experiment;
  if (round === rounds) return true;
  if (evaluateEvery !== 'auto') return round % evaluateEvery === 0;
  const events = [churn.kills, churn.exits, churn.crowds, network.partitions].flat();
  const isCalm = on === 'sim' && events.length === 0 && churn.sessions === null && churn.trace === null;
  return round === 1 || round % Math.ceil(rounds / (isCalm ? CALM_EVALUATIONS : WATCHED_EVALUATIONS)) === 0;
}
