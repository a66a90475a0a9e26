/** The signs that the machines, and not the experiment, may have shaped a round's numbers. */
import type { RoundReport } from '../../../host/contract.js';
import { totalsOf } from '../../../host/network/ledger.js';
import type { Experiment } from '../../../scenario/schema.js';
import { REAL_PATIENCE } from '../control/messages.js';
import type { FreeRound } from './free-run.js';
import type { WaveOutcome } from './waves.js';

const inSeconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

function* signsOfLoss(lostInTransit: number, reports: readonly RoundReport[]): Generator<string> {
  if (lostInTransit > 0) yield `${lostInTransit} messages were lost between live pods`;
  const { overflow } = totalsOf(reports).dropped;
  if (overflow > 0) yield `${overflow} messages were dropped from full queues`;
}

/** In lockstep. */
export function* signsOfOverload(
  waves: readonly WaveOutcome[],
  reports: readonly RoundReport[],
  undisturbed: boolean,
): Generator<string> {
  yield* signsOfLoss(
    waves.reduce((sum, wave) => sum + wave.lostInTransit, 0),
    reports,
  );
  const slowestMs = waves.reduce((most, wave) => Math.max(most, wave.busyMs, wave.stallMs), 0);
  // Waiting out a dead pod's silence, or an outage of NATS, is no stall.
  if (undisturbed && slowestMs > REAL_PATIENCE.floorMs && totalsOf(reports).counts.timeouts > 0) {
    yield `a pod was held up for ${inSeconds(slowestMs)}, which may have caused timeouts`;
  }
}

/** On clocks. A lag of half a timeout, at both ends of a request, is enough to make a live peer look dead. */
export function* signsOfLag(round: FreeRound, { network }: Experiment): Generator<string> {
  yield* signsOfLoss(round.lostInTransit, round.reports);
  const { lagMs } = totalsOf(round.reports).peaks;
  if (lagMs > network.timeoutMs / 2) yield `a pod fell ${inSeconds(lagMs)} behind real time`;
  if (round.stoodStillMs > 0)
    yield `the peers stood still for ${inSeconds(round.stoodStillMs)}, waiting for the orchestrator`;
  if (round.lateChangesMs > 0) yield `churn struck up to ${inSeconds(round.lateChangesMs)} late`;
}
