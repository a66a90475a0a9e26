import { z } from 'zod';
import { dataSchema, edgeListSchema } from '../data/settings.js';
import { count, MAX_PEERS, round } from '../foundation/fields.js';
import { MAX_PODS } from '../foundation/pods.js';
import type { Choice, Setting } from '../foundation/setting.js';
import type { Kind } from '../host/plugins/registry.js';
import type { ProtocolSettings } from '../host/role.js';
import { type ChurnSettings, churnSchema } from './churn/settings.js';
import { type NetworkSection, networkSchema } from './network.js';
import { type RoleSettings, rolesSchema } from './roles.js';

const auto = z.literal('auto');

const topology = z.strictObject({
  kind: z.enum(['plod', 'random', 'small-world', 'edge-list']).default('plod'),
  meanDegree: z.number().min(2).max(200).default(7).describe('Links per peer at the start'),
  alpha: z.number().gt(0).max(2).default(0.5).describe("PLOD's exponent; a higher one makes larger hubs"),
  rewire: z.number().min(0).max(1).default(0.1).describe("The share of a small world's ring edges that are redrawn"),
  ...edgeListSchema.shape,
});

const evaluation = z.strictObject({
  sample: z
    .union([auto, z.literal('all'), count(2, MAX_PEERS)])
    .default('auto')
    .describe('How many peers are evaluated; auto is all of up to 8,000, else a seeded 1,000'),
  listLength: count(1, 1000).default(10).describe('The N of precision, recall and nDCG at N'),
  rankEvery: z
    .union([auto, round])
    .default('auto')
    .describe('How often lists are measured; auto is in up to five rounds, the last among them'),
  relevantRating: z
    .number()
    .nullable()
    .default(null)
    .describe('A test rating this high is relevant; by default, three quarters of the way up the scale'),
  allProfiles: z.boolean().default(false).describe("Also report the predictor's MAE when a peer holds every profile"),
});

export const commonProtocolSettings = {
  k: { default: 30, min: 1, max: 1000, integer: true, description: 'How many neighbours a peer wants' },
  ttl: { default: 2, min: 1, max: 30, integer: true, description: 'How many hops a broadcast travels' },
} satisfies Record<string, Setting<number>>;

/** The keys beside `name` depend on what it names, so `resolveExperiment` checks them. */
const choice = (name: string) => z.looseObject({ name: z.string().default(name) }).prefault({});

/** The one definition of an experiment, for the CLI, the orchestrator, the JSON Schema and the chart. */
export const experimentSchema = z.strictObject({
  name: z.string().max(100).default('experiment').describe('A label for results and reports'),
  seed: count(0, 2 ** 32 - 1).default(1),
  rounds: round.default(30),
  evaluateEvery: z
    .union([auto, round])
    .default('auto')
    .describe('auto is as often as stays cheap; the last round is always evaluated'),
  pods: count(1, MAX_PODS).default(4).describe("How many pods host the peers; on a cluster, the release's own count"),
  schedule: z
    .enum(['rounds', 'clocks'])
    .default('rounds')
    .describe('In rounds, all peers wait for each other; on clocks, each acts on its own timer'),
  roundSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(0)
    .describe('On clocks, how often a peer acts, and 0 means 5; in rounds, the least time a round takes, for watching'),
  searchesInFlight: z
    .union([auto, count(1, MAX_PEERS)])
    .default('auto')
    .describe('How many peers act at once; on a real clock, auto follows the load'),
  deadlineSeconds: z
    .number()
    .min(1)
    .max(3600)
    .default(30)
    .describe('The run fails if the searches in flight outlast their timeouts by this long'),
  audit: z
    .boolean()
    .default(true)
    .describe('Whether a plug-in fails when it uses a profile that no message brought it'),
  data: dataSchema.prefault({}),
  topology: topology.prefault({}),
  similarity: choice('auto'),
  protocol: choice('community'),
  predictor: choice('resnick'),
  ranker: choice('mixture'),
  roles: rolesSchema,
  network: networkSchema.prefault({}),
  churn: churnSchema.prefault({}),
  evaluation: evaluation.prefault({}),
});

/** An experiment with every default filled in. */
export type Experiment = Omit<z.output<typeof experimentSchema>, Kind | 'roles' | 'churn' | 'network'> & {
  protocol: ProtocolSettings;
  roles: Record<string, RoleSettings>;
  churn: ChurnSettings;
  network: NetworkSection;
  similarity: Choice;
  predictor: Choice;
  ranker: Choice;
};
