import { z } from 'zod';
import { assign, flatten, type Section, settingText } from '../foundation/dotted-keys.js';
import { InputError } from '../foundation/input-error.js';
import { range } from '../foundation/range.js';
import { whole } from '../report/format.js';
import { parseOrRefuse } from '../scenario/refusal.js';
import { type Experiment, experimentSchema } from '../scenario/schema.js';

export const MAX_RUNS = 2000;
const SEEDS_ADVICE = 'list the seeds in sweep.seeds, which averages over them';

const settings = z.record(z.string(), z.unknown());
const seed = experimentSchema.shape.seed.unwrap();

/** The keys that an experiment file has beside those of one experiment. */
export const sweepKeys = {
  sweep: z
    .strictObject({
      vary: settings.default({}).describe('A list of values for each dotted key; every combination is run'),
      variants: z
        .record(z.string(), settings.nullable())
        .default({})
        .describe('Named sets of changed settings, each run with every combination; null leaves one out'),
      seeds: z
        .union([z.int().min(1).max(MAX_RUNS), z.array(seed).min(1)])
        .default(1)
        .describe('How many seeds, counting up from `seed`, or a list of them'),
    })
    .nullable()
    .default(null)
    .describe(`Runs the experiment with several settings and seeds, up to ${whole(MAX_RUNS)} runs`),
};

type Sweep = NonNullable<z.output<typeof sweepKeys.sweep>>;
type Change = readonly [key: string, value: unknown];

export interface PlannedRun {
  /** Its variant and varied values, for messages and its file's name. */
  readonly label: string;
  readonly experiment: Experiment;
}

export interface Plan {
  readonly name: string;
  /** Point by point, and within a point seed by seed. */
  readonly runs: readonly PlannedRun[];
}

/** Checks every point of a document's sweep. `setKeys` came from the command line, and must not be lost silently. */
export async function planSweep(
  { sweep: section, ...base }: Section,
  resolve: (document: Section) => Promise<Experiment>,
  setKeys: readonly string[] = [],
): Promise<Plan> {
  const sweep = parseOrRefuse(z.object(sweepKeys), { sweep: section }).sweep as Sweep;
  const [variants, axes] = [variantsOf(sweep), axesOf(sweep)];
  const seedCount = Array.isArray(sweep.seeds) ? sweep.seeds.length : sweep.seeds;
  const size = axes.reduce((product, axis) => product * axis.length, variants.length * seedCount);
  if (size > MAX_RUNS) throw new InputError(`sweep: ${whole(size)} runs are above the limit of ${whole(MAX_RUNS)}`);
  const combinations = axes.reduce<Change[][]>(
    (all, axis) => all.flatMap((rest) => axis.map((change) => [...rest, change])),
    [[]],
  );
  const points = variants.flatMap(({ name, changes }) =>
    combinations.map((combination) => {
      const varied = flatten(Object.fromEntries(combination));
      const clash = changes.find(([key]) => varied.some(([other]) => other === key));
      if (clash) throw new InputError(`sweep.variants.${name}.${clash[0]}: sweep.vary sets it too; keep one of them`);
      const parts = combination.map(([key, value]) => `${key}=${settingText(value)}`);
      return { label: [name ?? [], parts].flat().join(', '), changes: [...changes, ...varied] };
    }),
  );
  refuseLostSettings(sweep, points, setKeys);

  const runs: PlannedRun[] = [];
  const labels = new Map<string, string>();
  for (const { label, changes } of points) {
    const experiment = await resolvePoint(base, label, changes, resolve);
    const twin = labels.get(JSON.stringify(experiment));
    if (twin !== undefined) throw new InputError(`sweep: "${twin}" and "${label}" are the same experiment`);
    labels.set(JSON.stringify(experiment), label);
    for (const seed of seedsOf(sweep, experiment.seed))
      runs.push({ label: label || experiment.name, experiment: { ...experiment, seed } });
  }
  return { name: typeof base.name === 'string' ? base.name : 'sweep', runs };
}

/** A variant's name becomes its experiments' name, so each result says what it is. */
function variantsOf({ variants }: Sweep): { name?: string; changes: Change[] }[] {
  const named = Object.entries(variants).flatMap(([name, changes]) =>
    changes === null ? [] : [{ name, changes: flatten({ name, ...changes }) }],
  );
  const seeded = named.find(({ changes }) => changes.some(([key]) => key === 'seed'));
  if (seeded) throw new InputError(`sweep.variants.${seeded.name}.seed: ${SEEDS_ADVICE}`);
  const empty = Object.keys(variants).length > 0 && named.length === 0;
  if (empty) throw new InputError('sweep.variants: all are left out; write {} for one that changes nothing');
  return named.length > 0 ? named : [{ changes: [] }];
}

function axesOf({ vary }: Sweep): Change[][] {
  const axes = flatten(vary).filter(([, values]) => values !== null);
  return axes.map(([key, values], at) => {
    const refuse = (cause: string): InputError => new InputError(`sweep.vary.${key}: ${cause}`);
    if (!Array.isArray(values) || values.length === 0) throw refuse('expected a list of values, such as [1, 2, 3]');
    if (axes.findIndex(([other]) => other === key) < at) throw refuse('is varied twice');
    if (key === 'seed') throw refuse(SEEDS_ADVICE);
    return values.map((value): Change => [key, value]);
  });
}

function seedsOf({ seeds }: Sweep, first: number): number[] {
  const list = Array.isArray(seeds) ? seeds : range(seeds).map((offset) => (first + offset) % 2 ** 32);
  if (new Set(list).size < list.length) throw new InputError('sweep.seeds: a seed is listed twice');
  return list;
}

function refuseLostSettings(sweep: Sweep, points: readonly { changes: Change[] }[], setKeys: readonly string[]): void {
  const isReplaced = (key: string): boolean =>
    key === 'seed'
      ? Array.isArray(sweep.seeds)
      : points.every(({ changes }) => changes.some(([changed]) => `${key}.`.startsWith(`${changed}.`)));
  // The sweep itself still takes the name.
  const lost = setKeys.find((key) => key !== 'name' && isReplaced(key));
  if (lost) {
    throw new InputError(
      `--set ${lost}: the sweep replaces it in every run; change the sweep, or leave it out with --set sweep=null`,
    );
  }
}

async function resolvePoint(
  base: Section,
  label: string,
  changes: readonly Change[],
  resolve: (document: Section) => Promise<Experiment>,
): Promise<Experiment> {
  try {
    const document = structuredClone(base);
    for (const [key, value] of changes) assign(document, key, value);
    return await resolve(document);
  } catch (error) {
    if (!(error instanceof InputError) || label === '') throw error;
    throw new InputError(`${error.message}\nThis is in the sweep's point "${label}".`);
  }
}
