import { availableParallelism } from 'node:os';
import { NO_BREAKDOWN, NO_REFERENCE } from '../evaluation/quality.js';
import { InputError, messageOf, stackOf } from '../foundation/input-error.js';
import { packageVersion } from '../foundation/package.js';
import type { ChurnEvent } from '../scenario/churn/schedule.js';
import type { Experiment } from '../scenario/schema.js';
import { noticesOf } from './notices.js';
import { withRecovery } from './recovery.js';
import { type BackendName, FORMAT_VERSION, type Incident, type Result, type Round, type Status } from './result.js';
import { upgradeResult, withFormat1Recovery } from './upgrade.js';

type Summary = Omit<Result, 'rounds' | 'final' | 'events' | 'incidents'>;

/** A run is a series of these, so whatever ends it, the entries so far make a valid result. */
export interface Entry {
  /** Replaces parts of the result. */
  readonly summary?: Partial<Summary>;
  readonly round?: Round;
  readonly events?: readonly ChurnEvent[];
  readonly incidents?: readonly Incident[];
}

export function openingEntry(experiment: Experiment, on: BackendName): Entry {
  const summary: Summary = {
    formatVersion: FORMAT_VERSION,
    status: 'interrupted',
    error: 'the run had not finished',
    notices: [],
    experiment,
    environment: {
      kindred: packageVersion(),
      node: process.version,
      platform: `${process.platform} ${process.arch}`,
      cores: availableParallelism(),
      on,
      startedAt: new Date().toISOString(),
    },
    data: null,
    memoryEstimate: null,
    reference: NO_REFERENCE,
    breakdown: NO_BREAKDOWN,
    testbed: { overloaded: false, warnings: [] },
    timing: { totalSeconds: 0, protocolSeconds: 0, evaluationSeconds: 0 },
    topology: null,
  };
  return { summary };
}

export function closingEntry(status: Status, error: string | null): Entry {
  return { summary: { status, error } };
}

export function foldSummary(entries: readonly Entry[]): Summary {
  return entries.reduce((all, entry) => Object.assign(all, entry.summary), {} as Summary);
}

/** Folds a journal that starts with its opening entry. */
export function assembleResult(entries: readonly Entry[]): Result {
  const { topology, ...summary } = foldSummary(entries);
  const rounds = entries.flatMap((entry) => entry.round ?? []);
  const events = entries.flatMap((entry) => entry.events ?? []);
  const result = upgradeResult({
    ...summary,
    final: rounds.at(-1) ?? null,
    events:
      summary.formatVersion === 1
        ? withFormat1Recovery(events, rounds)
        : withRecovery(events, rounds, summary.experiment),
    incidents: entries.flatMap((entry) => entry.incidents ?? []),
    rounds,
    topology,
  });
  return { ...result, notices: [...result.notices, ...noticesOf(result)] };
}

/** The entry for a run that threw. A signal's reason says who stopped it. */
export function endingOf(error: unknown, signal: AbortSignal | undefined): Entry {
  if (signal?.aborted)
    return closingEntry('interrupted', typeof signal.reason === 'string' ? signal.reason : 'stopped by the user');
  // A plain Error is the testbed's own account of what happened; any other is a bug, and needs its stack.
  return closingEntry(
    'failed',
    error instanceof InputError || (error instanceof Error && error.name === 'Error')
      ? messageOf(error)
      : stackOf(error),
  );
}
