import { z } from 'zod';
import { traceSchema } from '../../data/settings.js';
import { count, MAX_ROUNDS } from '../../foundation/fields.js';
import { MAX_PODS } from '../../foundation/pods.js';
import { duration, inSeconds, MAX_EVENTS, moment, startFields, type Timed } from '../times.js';

const meanRounds = z.number().min(1).max(MAX_ROUNDS);
const downtimeSeconds = inSeconds('downtimeRounds');

const kill = z.strictObject({
  ...startFields,
  pods: z
    .union([count(1, MAX_PODS), z.array(count(0, MAX_PODS - 1)).min(1)])
    .default(1)
    .describe('How many pods the seed picks, or a list of pod numbers'),
  downtimeRounds: duration.nullable().default(null).describe('By default, churn.downtimeRounds'),
  downtimeSeconds,
});

const exit = z.strictObject({
  ...startFields,
  share: z.number().gt(0).max(1),
  downtimeRounds: duration.nullable().default(null).describe('By default they never return'),
  downtimeSeconds,
});

const crowd = z.strictObject({ ...startFields, round: moment.gt(1).optional(), share: z.number().gt(0).lt(1) });

export const churnSchema = z.strictObject({
  kills: z.array(kill).max(MAX_EVENTS).default([]).describe('Pods that are killed; their peers lose their state'),
  downtimeRounds: duration.default(5).describe("How long a killed pod's peers stay offline, whoever killed it"),
  downtimeSeconds,
  sessions: z
    .strictObject({
      distribution: z.enum(['weibull', 'exponential']).default('weibull'),
      shape: z.number().min(0.2).max(10).default(0.5).describe("Weibull's shape; below 1, most sessions are short"),
      meanUpRounds: meanRounds.default(40),
      meanDownRounds: meanRounds.default(10),
      untilRound: moment.nullable().default(null).describe('From this round on, all are up'),
      meanUpSeconds: inSeconds('meanUpRounds'),
      meanDownSeconds: inSeconds('meanDownRounds'),
      untilSecond: inSeconds('untilRound'),
    })
    .nullable()
    .default(null)
    .describe('Every peer goes up and down on its own, from a stationary start'),
  exits: z.array(exit).max(MAX_EVENTS).default([]).describe('A share of all peers leaves at once'),
  crowds: z
    .array(crowd)
    .max(MAX_EVENTS)
    .default([])
    .describe('A share of all peers stays away until a round, then joins at once'),
  ...traceSchema.shape,
  loseState: z.boolean().default(false).describe('Whether a peer that is down by schedule returns as a newcomer'),
});

export type ChurnSettings = Omit<z.output<typeof churnSchema>, 'kills' | 'exits' | 'crowds'> & {
  kills: Timed<z.output<typeof kill>>[];
  exits: Timed<z.output<typeof exit>>[];
  crowds: Timed<z.output<typeof crowd>>[];
};
