/** When things happen. All is counted in rounds, where round 1 starts at 1; on clocks, times may be fractions or seconds. */
import { z } from 'zod';
import { MAX_ROUNDS } from '../foundation/fields.js';
import { InputError } from '../foundation/input-error.js';

export const MAX_EVENTS = 1000;
const DEFAULT_PERIOD_SECONDS = 5;
const MIN_PERIOD_SECONDS = 0.05;

export const moment = z
  .number()
  .min(1)
  .max(MAX_ROUNDS + 1);
export const duration = z.number().gt(0).max(MAX_ROUNDS);
export const inSeconds = (key: string): z.ZodOptional<z.ZodNumber> =>
  z.number().min(0).optional().describe(`On clocks: in place of ${key}`);

/** One of the two must be given. */
export const startFields = {
  round: moment.optional(),
  second: inSeconds('round, the time since the start'),
};

export type Timed<Event> = Event & { round: number };

/** Each key in seconds, and the key in rounds that it sets. */
const MOMENTS = { second: 'round', untilSecond: 'untilRound' };
const DURATIONS = { seconds: 'rounds', downtimeSeconds: 'downtimeRounds' };
const MEANS = { meanUpSeconds: 'meanUpRounds', meanDownSeconds: 'meanDownRounds' };

type Section = Record<string, unknown>;

interface Times {
  schedule: 'rounds' | 'clocks';
  rounds: number;
  roundSeconds: number;
  churn: Section & Record<'kills' | 'exits' | 'crowds', Section[]> & { sessions: Section | null };
  network: { partitions: Section[] };
}

/** Rewrites an experiment's seconds as rounds, and refuses times that its schedule cannot keep. */
export function settleTimes(experiment: Times): void {
  const { churn, network } = experiment;
  const isOnClocks = experiment.schedule === 'clocks';
  if (isOnClocks) experiment.roundSeconds ||= DEFAULT_PERIOD_SECONDS;
  const lists = {
    'churn.kills': churn.kills,
    'churn.exits': churn.exits,
    'churn.crowds': churn.crowds,
    'network.partitions': network.partitions,
  };
  const events = Object.entries(lists).flatMap(([key, list]) =>
    list.map((event, at) => [`${key}.${at}`, event] as const),
  );
  const faults = [...events, ['churn', churn] as const, ['churn.sessions', churn.sessions ?? {}] as const].flatMap(
    ([where, section]) =>
      [...(isOnClocks ? convert(section, experiment) : lockstepFaults(section))].map((fault) => `${where}.${fault}`),
  );
  if (faults.length === 0) {
    for (const [where, { round, rounds }] of events) {
      if (round === undefined) faults.push(`${where}.round: it is missing`);
      if (where.startsWith('network') && rounds === undefined) faults.push(`${where}.rounds: it is missing`);
    }
  }
  if (isOnClocks && experiment.roundSeconds < MIN_PERIOD_SECONDS) {
    faults.push(`roundSeconds: on clocks it must be at least ${MIN_PERIOD_SECONDS}`);
  }
  if (faults.length > 0) throw new InputError(faults.join('\n'));
}

function* convert(section: Section, { rounds, roundSeconds }: Times): Generator<string> {
  for (const [secondsKey, roundsKey] of Object.entries({ ...MOMENTS, ...DURATIONS, ...MEANS })) {
    const seconds = section[secondsKey];
    if (typeof seconds !== 'number') continue;
    // The other keys in rounds have defaults, which cannot be told from a value that was given.
    if (/^rounds?$/.test(roundsKey) && section[roundsKey] !== undefined)
      yield `${secondsKey}: give it or ${roundsKey}, not both`;
    if (secondsKey === 'second' && seconds >= rounds * roundSeconds)
      yield `second (${seconds}) comes after the last round, which ends at ${rounds * roundSeconds} s`;
    if (secondsKey in DURATIONS && seconds === 0) yield `${secondsKey}: it must be above 0`;
    if (secondsKey in MEANS && seconds < roundSeconds)
      yield `${secondsKey}: it must be at least roundSeconds (${roundSeconds})`;
    section[roundsKey] = Number((seconds / roundSeconds + (secondsKey in MOMENTS ? 1 : 0)).toFixed(9));
    delete section[secondsKey];
  }
}

function* lockstepFaults(section: Section): Generator<string> {
  for (const key of Object.keys({ ...MOMENTS, ...DURATIONS, ...MEANS })) {
    if (section[key] !== undefined) yield `${key}: seconds need schedule: clocks`;
  }
  for (const key of Object.values({ ...MOMENTS, ...DURATIONS })) {
    if (!Number.isInteger(section[key] ?? 0)) yield `${key}: a fraction of a round needs schedule: clocks`;
  }
}

/** How often a peer on clocks acts. */
export function periodMsOf({ roundSeconds }: { roundSeconds: number }): number {
  return Math.round(1000 * roundSeconds);
}

/** The key that an event on clocks has beside its round. */
export function secondOf(
  at: number,
  { schedule, roundSeconds }: Pick<Times, 'schedule' | 'roundSeconds'>,
): { second?: number } {
  return schedule === 'clocks' ? { second: Math.round((at - 1) * periodMsOf({ roundSeconds })) / 1000 } : {};
}
