import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isSection } from '../foundation/dotted-keys.js';
import { InputError } from '../foundation/input-error.js';
import { readTextFile } from '../foundation/text-file.js';
import { FORMAT_VERSION, type Result } from '../run/result.js';
import { upgradeResult } from '../run/upgrade.js';
import { picturedRun } from './overlay/figures.js';

export const RESULT_FILE = 'result.json';
export const RUNS_FOLDER = 'runs';
const MAX_RESULT_BYTES = 500_000_000;

const [number, text, object] = [z.number(), z.string(), z.looseObject];
const all = (type: z.ZodType, ...keys: string[]): z.ZodRawShape => Object.fromEntries(keys.map((key) => [key, type]));
const links = z.array(z.tuple([number, number, number])).nullable();
const figures = z.object({}).catchall(number.nullable());
const round = z
  .object({
    ...all(number, 'round', 'online', 'timeouts', 'messages', 'bytes', 'peakMessages', 'peakBytes'),
    counters: z.record(text, number).optional(),
    ledger: object({ complete: z.boolean(), sent: number, droppedBy: z.record(text, number) }),
  })
  .catchall(number.nullable());

/** Only what a report reads, so that results stay readable as settings and metrics come and go. */
const resultShape = object({
  formatVersion: z.int().min(1),
  status: z.enum(['complete', 'interrupted', 'failed']),
  experiment: object({
    name: text,
    ...all(number, 'seed', 'rounds'),
    ...all(object({ name: text }), 'protocol', 'predictor'),
    data: object({ source: text }),
    topology: object({ kind: text }),
    network: object({ latencyMatrix: text.nullish() }),
    evaluation: object({ listLength: number }),
  }),
  environment: object({ on: z.enum(['sim', 'local', 'cluster']), startedAt: text, cores: number }),
  data: object({
    ...all(text, 'name', 'digest'),
    ...all(number, 'users', 'items', 'ratings', 'testRatings'),
    scale: object(all(number, 'min', 'max')).nullish(),
  }).nullable(),
  topology: object({ degrees: z.array(z.tuple([number, number])), before: links, after: links }).nullable(),
  reference: figures,
  rounds: z.array(round),
  final: round.nullable(),
  events: z.array(
    object({
      kind: text,
      ...all(number, 'round', 'peers'),
      recovery: z.union([text, object(all(number, 'rounds', 'messages'))]),
    }),
  ),
  notices: z.array(text).optional(),
  incidents: z.array(object({ round: number, text })).optional(),
  breakdown: object({
    byRatings: z.array(figures.extend(all(number, 'minRatings', 'maxRatings'))),
    byRole: z.array(figures.extend({ role: text })),
  }).optional(),
  testbed: object({ warnings: z.array(text) }),
  timing: object({ totalSeconds: number }),
});

async function readResult(file: string): Promise<Result> {
  const refuse = (cause: string): InputError => new InputError(`${file}: is no Kindred result (${cause})`);
  const document: unknown = await readTextFile(file, MAX_RESULT_BYTES)
    .then(JSON.parse)
    .catch((error: unknown) => {
      throw error instanceof SyntaxError ? refuse('it is not JSON, or is cut short') : error;
    });
  if (!isSection(document) || !('formatVersion' in document)) throw refuse('it has no formatVersion');
  if (Number(document.formatVersion) > FORMAT_VERSION) {
    throw new InputError(
      `${file}: has formatVersion ${document.formatVersion}, and this Kindred reads up to ${FORMAT_VERSION}; upgrade Kindred`,
    );
  }
  const [issue] = resultShape.safeParse(document).error?.issues ?? [];
  if (issue) throw refuse(`${issue.path.join('.')}: ${issue.message}`);
  return upgradeResult(document as unknown as Result);
}

/** Only one overlay is drawn, so the others are let go: a large sweep's would not fit in memory. */
export async function readResults(files: readonly string[]): Promise<Result[]> {
  const results: Result[] = [];
  for (const file of files) {
    results.push(await readResult(file));
    const pictured = picturedRun(results);
    for (const result of results) {
      if (result !== pictured && result.topology) Object.assign(result.topology, { before: null, after: null });
    }
  }
  return results;
}

function filesOfFolder(folder: string): string[] {
  if (existsSync(join(folder, RESULT_FILE))) return [join(folder, RESULT_FILE)];
  const runs = join(folder, RUNS_FOLDER);
  const names = existsSync(runs) ? readdirSync(runs).sort() : [];
  return names.filter((name) => /^[^.].*\.json$/.test(name)).map((name) => join(runs, name));
}

/** The results in files, in the folders of runs and sweeps, and in folders of those. Each counts once. */
export function findResultFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!existsSync(path)) throw new InputError(`${path}: no such file or folder`);
    if (!statSync(path).isDirectory()) return [path];
    const own = filesOfFolder(path);
    const found =
      own.length > 0
        ? own
        : readdirSync(path)
            .sort()
            .flatMap((name) => filesOfFolder(join(path, name)));
    if (found.length === 0) throw new InputError(`${path}: holds no ${RESULT_FILE} and no finished run of a sweep`);
    return found;
  });
  return [...new Map(files.map((file) => [realpathSync(file), file])).values()];
}
