import { z } from 'zod';
import { count, MAX_PEERS, path, round } from '../foundation/fields.js';

export const dataSchema = z.strictObject({
  source: path
    .default('synthetic')
    .describe('synthetic, ml-100k, ml-1m, ml-10m, ml-latest-small, or a file, folder or zip'),
  test: path.nullable().default(null).describe('A ready-made test file; else trainFraction splits the source'),
  feedback: z
    .enum(['auto', 'ratings', 'implicit'])
    .default('auto')
    .describe('implicit counts each row as a like, whatever its value; auto decides only where there is no doubt'),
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

export type DataSettings = z.output<typeof dataSchema>;

/** The settings of an experiment that decide what is read. */
export interface InputSettings {
  readonly seed: number;
  readonly rounds: number;
  readonly data: DataSettings;
  readonly topology: { readonly file: string | null };
  readonly churn: { readonly trace: string | null };
}
