import { z } from 'zod';
import { count, path } from '../foundation/fields.js';
import { duration, inSeconds, MAX_EVENTS, startFields, type Timed } from './times.js';

const kbps = z.number().min(8).max(100_000_000);
const classes = z
  .array(z.strictObject({ share: z.number().gt(0).max(1), kbps }))
  .min(1)
  .max(100)
  .refine(
    (mix) => Math.abs(mix.reduce((sum, { share }) => sum + share, 0) - 1) < 0.011,
    'expected shares that add up to 1',
  );
const rate = z.union([kbps, classes]).nullable().default(null);

const partition = z.strictObject({
  ...startFields,
  rounds: duration.optional().describe('How long it lasts before it heals'),
  seconds: inSeconds('rounds'),
  share: z.number().gt(0).lt(1).default(0.5).describe('The share of peers cut off from the rest'),
});

export const networkSchema = z.strictObject({
  latencyMs: count(0, 2000).default(0).describe('A delay is latencyMs ± jitterMs, uniform'),
  jitterMs: count(0, 2000).default(0),
  latencyMatrix: path
    .nullable()
    .default(null)
    .describe('A file of round trips in ms between sites, or synthetic; half of one is added to a delay'),
  uploadKbps: rate.describe("Each peer's uplink in kilobits a second, or a mix of classes; by default no limit"),
  downloadKbps: rate.describe('The same for downlinks'),
  queueKb: count(0, 10_000).default(256).describe('The kilobytes that may wait for a limited link; more are dropped'),
  timeoutMs: count(1, 600_000)
    .default(1000)
    .describe('The least that a peer waits for each hop of a reply; it waits longer once it has measured slow ones'),
  loss: z.number().min(0).max(1).default(0).describe('The chance that a message is lost'),
  partitions: z.array(partition).max(MAX_EVENTS).default([]),
});

export type NetworkSection = Omit<z.output<typeof networkSchema>, 'partitions'> & {
  partitions: (Timed<z.output<typeof partition>> & { rounds: number })[];
};
