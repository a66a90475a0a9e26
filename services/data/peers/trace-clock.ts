/** The one place where a trace's rounds or times become the run's rounds. */
import { InputError } from '../../foundation/input-error.js';
import type { TraceSettings } from '../settings.js';
import { LEAST_UNIX_TIME, timeIn } from '../table/cells.js';
import type { TraceRows } from './trace-rows.js';

/** A file of events with no header is in rounds. Past this many, it may as well be in seconds. */
const MOST_ROUNDS_ON_TRUST = 1000;
/** Scaling must not move a change that falls on the start of a round off it. */
const ROUNDING_SLACK = 1e-9;

export interface TraceClock {
  /** When a change applies: on clocks at its exact time, and else before the first round that starts at or after it. */
  readonly roundOf: (at: number) => number;
  readonly isScaled: boolean;
  readonly description: string;
}

export function traceClock(
  path: string,
  rows: TraceRows,
  settings: TraceSettings,
  rounds: number,
  isOnClocks: boolean,
): TraceClock {
  const after = (elapsed: number): number => {
    const whole = Math.ceil(elapsed - ROUNDING_SLACK);
    return 1 + Math.max(0, isOnClocks && whole - elapsed > ROUNDING_SLACK ? elapsed : whole);
  };
  if (rows.changes.length === 0) throw new InputError(`${path}: has no session`);
  if (unitOf(path, rows, settings, rounds) === 'rounds') {
    const odd = rows.changes.find(({ at }) => !Number.isInteger(at));
    if (odd && !isOnClocks)
      throw new InputError(`${path}: the round "${odd.at}" is not whole; if it is a time, set churn.traceUnit: time`);
    return { roundOf: (at) => after(at - 1), isScaled: false, description: 'in rounds (churn.traceUnit: rounds)' };
  }
  const { from, length } = windowOf(path, rows, settings, rounds);
  const [to, perRound] = [(from + length).toFixed(3), (length / rounds).toPrecision(4)].map(Number);
  return {
    roundOf: (at) => after(((at - from) * rounds) / length),
    isScaled: true,
    description: `in time (churn.traceUnit: time); ${from} to ${to} is scaled onto the run, at ${perRound} a round (churn.traceWindow)`,
  };
}

function unitOf(
  path: string,
  rows: TraceRows,
  { traceUnit, traceWindow }: TraceSettings,
  rounds: number,
): 'rounds' | 'time' {
  if (traceWindow && traceUnit === 'rounds')
    throw new InputError('churn.traceWindow scales time, but churn.traceUnit is rounds');
  if (traceUnit !== 'auto') return traceUnit;
  if (traceWindow) return 'time';
  const { changes, unit, sessions, namesTime } = rows;
  const [first, last] = [changes[0].at, changes[changes.length - 1].at];
  if (unit === 'time' || (!unit && (last > LEAST_UNIX_TIME || changes.some(({ at }) => !Number.isInteger(at)))))
    return 'time';
  if (last <= rounds + 1) return 'rounds';
  if (!unit && (namesTime || sessions !== undefined)) return 'time';
  if (first <= rounds && (unit || last <= MOST_ROUNDS_ON_TRUST)) return 'rounds';
  throw new InputError(
    `${path}: runs from ${first} to ${last}, and the run has ${rounds} rounds; set churn.traceUnit to time, which is scaled onto the run, or to rounds`,
  );
}

function windowOf(
  path: string,
  { changes }: TraceRows,
  { traceWindow }: TraceSettings,
  rounds: number,
): { from: number; length: number } {
  const [first, last] = [changes[0], changes[changes.length - 1]];
  const from = timeIn(String(traceWindow?.from ?? first.at));
  // A round sees the trace as it stands at the round's start, so a last arrival needs one round after it.
  const stretch = last.up && rounds > 1 ? rounds / (rounds - 1) : 1;
  const length = traceWindow?.to == null ? (last.at - from) * stretch || 1 : timeIn(String(traceWindow.to)) - from;
  if (!(length > 0 && from <= last.at && from + length > first.at)) {
    throw new InputError(
      `churn.traceWindow needs two numbers or dates, in order, that overlap ${path}, which runs from ${first.at} to ${last.at}`,
    );
  }
  return { from, length };
}
