import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../foundation/input-error.js';
import { checkOutputFolder, jsonText, makeOutputFolder, saveNewFile, slug } from '../report/output-folder.js';
import { RUNS_FOLDER, readResults } from '../report/read-results.js';
import type { Result } from '../run/result.js';
import type { SweepStore } from './execute.js';
import { type Manifest, manifestSchema, obstacleToResuming } from './manifest.js';
import { MAX_RUNS, type Plan } from './plan.js';

const MANIFEST_FILE = 'sweep.json';
const EXPORTS_FOLDER = 'exports';

function holdsSweep(out: string | undefined): out is string {
  return out !== undefined && existsSync(join(out, MANIFEST_FILE));
}

/** A sweep on disk. A run is finished once its file exists, since files appear whole. */
export class SweepFolder implements SweepStore {
  private constructor(
    readonly path: string,
    private readonly plan: Plan,
  ) {}

  /** The part of `open` that needs no data, so that it can come first. */
  static async check(out: string | undefined): Promise<void> {
    if (!holdsSweep(out)) await checkOutputFolder(out);
  }

  /** Starts a sweep in a folder without results, or takes up the same sweep again. */
  static async open(out: string | undefined, plan: Plan, manifest: Manifest): Promise<SweepFolder> {
    const path = holdsSweep(out) ? out : await makeOutputFolder(out, plan.name);
    await saveNewFile(join(path, MANIFEST_FILE), jsonText(manifest));
    const obstacle = await readFile(join(path, MANIFEST_FILE), 'utf8')
      .then((text) => obstacleToResuming(manifestSchema.parse(JSON.parse(text)), manifest))
      .catch(() => `its ${MANIFEST_FILE} cannot be read`);
    if (obstacle) throw new InputError(`--out ${path}: cannot resume, as ${obstacle}; name another folder`);
    return new SweepFolder(path, plan);
  }

  isFinished(index: number): boolean {
    return existsSync(this.fileOf(index));
  }

  finished(): Promise<Result[]> {
    const indices = [...this.plan.runs.keys()].filter((index) => this.isFinished(index));
    return readResults(indices.map((index) => this.fileOf(index)));
  }

  hasExport(index: number): boolean {
    return existsSync(this.fileOf(index, EXPORTS_FOLDER, ''));
  }

  async freeExportFolder(index: number): Promise<string> {
    const folder = this.fileOf(index, EXPORTS_FOLDER, '');
    await rm(folder, { recursive: true, force: true });
    return folder;
  }

  async ticketFor(index: number): Promise<string> {
    const file = this.ticketFileOf(index);
    await mkdir(dirname(file), { recursive: true });
    await saveNewFile(file, randomUUID());
    return readFile(file, 'utf8');
  }

  private ticketFileOf(index: number): string {
    return this.fileOf(index, 'unfinished', '.ticket');
  }

  private fileOf(index: number, subfolder = RUNS_FOLDER, suffix = '.json'): string {
    const { label, experiment } = this.plan.runs[index];
    const number = `${index + 1}`.padStart(`${MAX_RUNS}`.length, '0');
    return join(this.path, subfolder, `${number}-${slug(label)}-seed-${experiment.seed}${suffix}`);
  }

  /** A run that did not complete is kept apart, and is made again on resuming. */
  async save(index: number, result: Result): Promise<void> {
    const attempt = `-${slug(result.environment.startedAt)}.json`;
    const file = result.status === 'complete' ? this.fileOf(index) : this.fileOf(index, 'unfinished', attempt);
    await mkdir(dirname(file), { recursive: true });
    await saveNewFile(file, jsonText(result));
    // A release goes on with a run that was only stopped here.
    if (result.status !== 'interrupted') await rm(this.ticketFileOf(index), { force: true });
  }
}
