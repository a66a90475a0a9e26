import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import { type DataSize, sizeOf } from '../data/expected-size.js';
import { readInputs } from '../data/read-inputs.js';
import { inputsKey } from '../data/settings.js';
import { digestOf } from '../foundation/digest.js';
import { packageVersion } from '../foundation/package.js';
import type { Plan } from './plan.js';

/** Everything that a sweep's results depend on. It resumes only while all of this is the same. */
export const manifestSchema = z.object({
  name: z.string(),
  kindred: z.string(),
  on: z.string(),
  /** SHA-256 of each plug-in with all that it imports; on a cluster, after the release's version. */
  plugins: z.array(z.string()),
  /** Stands for the plug-ins that were passed as values: the caller's label, or else one that never recurs. */
  values: z.string().optional(),
  /** For each run, SHA-256 of its settings, of its ratings, and of its other files, such as an edge list. */
  runs: z.array(
    z.object({ settings: z.string(), ratings: z.string(), files: z.string(), isImplicit: z.boolean().optional() }),
  ),
});

export type Manifest = z.output<typeof manifestSchema>;

/**
 * Reads each run's inputs, so a bad file is refused, and a download made once, before anything starts. It is cut short
 * if the signal aborts. It also gives the size of each run's data.
 */
export async function manifestOf(
  plan: Plan,
  setup: Pick<Manifest, 'on' | 'plugins' | 'values'>,
  notify: (line: string) => void,
  signal?: AbortSignal,
): Promise<{ manifest: Manifest; sizes: DataSize[] }> {
  const digests = new Map<string, Omit<Manifest['runs'][number], 'settings'> & { size: DataSize }>();
  const sizes: DataSize[] = [];
  const runs: Manifest['runs'] = [];
  for (const { experiment } of plan.runs) {
    await nextTurn();
    if (signal?.aborted) break;
    const key = inputsKey(experiment);
    let digest = digests.get(key);
    if (digest === undefined) {
      const inputs = await readInputs(experiment, notify);
      const { dataset, notices: _, ...files } = inputs;
      const isImplicit = dataset.feedback === 'implicit';
      digest = { ratings: dataset.digest, files: digestOf(JSON.stringify(files)), isImplicit, size: sizeOf(inputs) };
      digests.set(key, digest);
    }
    const { size, ...hashes } = digest;
    sizes.push(size);
    runs.push({ settings: digestOf(JSON.stringify(experiment)), ...hashes });
  }
  return { manifest: { name: plan.name, kindred: packageVersion(), ...setup, runs }, sizes };
}

export function codeOf({ on }: Manifest): string {
  return on === 'cluster' ? "the release's version or a plug-in's code" : "a plug-in's code";
}

/** Why a saved sweep cannot go on as the current one, if it cannot. */
export function obstacleToResuming(saved: Manifest, current: Manifest): string | undefined {
  const differ = (part: (manifest: Manifest) => unknown): boolean =>
    JSON.stringify(part(saved)) !== JSON.stringify(part(current));
  if (differ(({ kindred }) => kindred)) return `its runs were made by Kindred ${saved.kindred}`;
  if (differ(({ on }) => on)) return `its runs were made with --on ${saved.on}`;
  if (differ(({ runs }) => runs.map(({ settings }) => settings)))
    return 'it holds another sweep, with other settings or seeds';
  if (differ(({ runs }) => runs)) return 'the data has changed since its runs were made';
  if (differ(({ plugins }) => plugins)) return `${codeOf(saved)} has changed since its runs were made`;
  if (differ(({ values }) => values))
    return 'plug-ins passed as values cannot be compared, unless both calls give the same `pluginVersion`';
  return undefined;
}
