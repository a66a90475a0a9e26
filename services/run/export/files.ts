import { existsSync } from 'node:fs';
import { appendFile, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '../../foundation/input-error.js';
import type { Result } from '../result.js';

export const EXPORT_FILES = [
  'train.csv',
  'test.csv',
  'predictions.csv',
  'lists.csv',
  'peers.csv',
  'overlay.csv',
] as const;
export type ExportFile = (typeof EXPORT_FILES)[number];

/** The next rows of a file. An export is a series of these, so that nobody holds a whole file. */
export interface ExportPage {
  readonly file: ExportFile;
  readonly text: string;
}

export type ExportSink = (pages: AsyncIterable<ExportPage>) => Promise<void>;

export function folderSink(folder: string): ExportSink {
  return async (pages) => {
    for await (const { file, text } of pages) {
      // A page may have come from a release.
      if (!EXPORT_FILES.includes(file)) throw new Error(`an export has no file ${JSON.stringify(file)}`);
      await appendFile(join(folder, file), text);
    }
  };
}

/**
 * Gives a run a hidden folder to export to, and moves the files into `folder` if the run completes. So an export is
 * there whole or not at all, however its run is stopped. Without a `folder` it only makes the run.
 */
export async function exportingTo<Outcome extends { readonly result: Result }>(
  folder: string | undefined,
  run: (hidden: string | undefined) => Promise<Outcome>,
): Promise<Outcome> {
  if (folder === undefined) return run(undefined);
  const hidden = await makeHiddenFolder(folder);
  try {
    const outcome = await run(hidden);
    if (outcome.result.status !== 'complete') return outcome;
    // One that has appeared since the start is not overwritten either.
    const home = takenIn(folder) ? await mkdtemp(join(folder, 'export-')) : folder;
    for (const file of EXPORT_FILES) await rename(join(hidden, file), join(home, file));
    return outcome;
  } finally {
    await rm(hidden, { recursive: true, force: true, maxRetries: 3 });
  }
}

function takenIn(folder: string): ExportFile | undefined {
  return EXPORT_FILES.find((file) => existsSync(join(folder, file)));
}

async function makeHiddenFolder(folder: string): Promise<string> {
  if (typeof folder !== 'string' || folder === '') throw new InputError('export: give the name of a folder');
  const taken = takenIn(folder);
  if (taken) {
    throw new InputError(
      `export: ${folder} already holds ${taken}, and nothing is ever overwritten; name another folder`,
    );
  }
  try {
    await mkdir(folder, { recursive: true });
    return await mkdtemp(resolve(folder, '.partial-export-'));
  } catch (error) {
    throw new InputError(`export: cannot write in ${folder} (${(error as NodeJS.ErrnoException).code})`);
  }
}
