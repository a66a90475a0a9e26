import { z } from 'zod';
import { count, MAX_PEERS, path, round } from '../foundation/fields.js';
import { isEncoding } from '../foundation/text-file.js';
import type { GivenColumns } from './table/form.js';

const encodingField = z
  .string()
  .refine(isEncoding, 'expected an encoding such as utf-8, windows-1252 or utf-16le')
  .default('utf-8')
  .describe("The file's text encoding, such as windows-1252 or utf-16le");

function columnsField(...labels: [string, ...string[]]): z.ZodDefault<z.ZodType<GivenColumns | null>> {
  const isDistinct = (list: string[]): boolean =>
    list.every((label, at) => label === '-' || list.indexOf(label) === at);
  const inOrder = z.array(z.enum([...labels, '-'])).refine(isDistinct, 'expected each column once');
  const byName = z
    .record(z.string(), z.string().min(1))
    .refine(
      (names) => Object.keys(names).every((key) => labels.includes(key)),
      `expected keys among ${labels.join(', ')}`,
    );
  return z
    .union([inOrder, byName])
    .nullable()
    .default(null)
    .describe('The columns in order, with "-" to skip one, or the name that the header gives to each');
}

const idsField = z
  .enum(['auto', 'users', 'own'])
  .default('auto')
  .describe("Whether the file names the data's users, or nodes of its own that the seed places on peers");

export const DEFAULT_SYNTHETIC_USERS = 1000;

export const dataSchema = z.strictObject({
  source: path
    .default('synthetic')
    .describe('synthetic, ml-100k, ml-1m, ml-10m, ml-latest-small, or a file, folder or zip'),
  test: path.nullable().default(null).describe('A ready-made test file; else trainFraction splits the source'),
  feedback: z
    .enum(['auto', 'ratings', 'implicit'])
    .default('auto')
    .describe(
      'implicit counts each pair as one like, whatever its stars or count; auto decides only where there is no doubt',
    ),
  columns: columnsField('user', 'item', 'rating', 'timestamp', 'title'),
  unrated: z
    .array(z.union([z.number(), z.string()]))
    .max(100)
    .default([])
    .describe('Values that mean "no rating", such as 99, 0, NA or ""; their rows are left out'),
  encoding: encodingField,
  trainFraction: z.number().gt(0).lt(1).default(0.8).describe("The share of each user's ratings that the peer holds"),
  split: z.enum(['random', 'time']).default('random').describe("`time` tests on each user's latest ratings"),
  users: count(2, MAX_PEERS).nullable().default(null).describe('How many users to generate (1,000) or sample (all)'),
  ratingsPerUser: count(2, 1000).default(100).describe('Mean ratings of a synthetic user, before the split'),
  url: z
    .url({ protocol: /^https?$/ })
    .nullable()
    .default(null)
    .describe('Where to download a named MovieLens archive'),
  scale: z
    .strictObject({ min: z.number(), max: z.number() })
    .nullable()
    .default(null)
    .describe('Predictions are clipped to it; by default, the range of the training ratings'),
  revealRounds: round.default(1).describe('Peers gain their training ratings evenly over this many rounds'),
});

/** The part of `topology` that says how its file is read. */
export const edgeListSchema = z.object({
  file: path.nullable().default(null).describe('For edge-list: two ids a row'),
  ids: idsField,
  columns: columnsField('source', 'target'),
  encoding: encodingField,
});

const time = z.union([z.number(), z.string()]).nullable().default(null);

/** The part of `churn` that says how its trace is read. */
export const traceSchema = z.object({
  trace: path.nullable().default(null).describe('A file of up and down events, or of sessions'),
  traceIds: idsField,
  traceUnit: z
    .enum(['auto', 'rounds', 'time'])
    .default('auto')
    .describe('Whether the trace counts rounds, or time that is scaled onto the run'),
  traceWindow: z
    .strictObject({ from: time, to: time })
    .nullable()
    .default(null)
    .describe("The stretch of the trace that the run covers, in the trace's own numbers or as dates; by default all"),
  traceColumns: columnsField('round', 'time', 'user', 'state', 'start', 'end', 'duration'),
  traceEncoding: encodingField,
});

export type EdgeListSettings = z.output<typeof edgeListSchema>;
export type TraceSettings = z.output<typeof traceSchema>;
export type DataSettings = z.output<typeof dataSchema>;

/** The settings of an experiment that decide what is read. */
export interface InputSettings {
  readonly seed: number;
  readonly rounds: number;
  readonly schedule: 'rounds' | 'clocks';
  readonly data: DataSettings;
  readonly topology: EdgeListSettings;
  readonly churn: TraceSettings;
  readonly network: { readonly latencyMatrix: string | null };
}

/** Experiments with the same key have the same inputs. */
export function inputsKey({ seed, rounds, schedule, data, topology, churn, network }: InputSettings): string {
  const trace = churn.trace && [traceSchema.parse(churn), rounds, schedule];
  return JSON.stringify([
    seed,
    { ...data, revealRounds: 1 },
    edgeListSchema.parse(topology),
    trace,
    network.latencyMatrix,
  ]);
}
