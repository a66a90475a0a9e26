import { opendir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { InputError } from '../../foundation/input-error.js';
import { localFile, type TextFile, unreadableFile } from '../../foundation/text-file.js';
import { formatCount } from '../../foundation/wording.js';
import { MAX_FOLDER_FILES } from '../limits.js';

/** Unpacking a zip often gives NAME/NAME/ratings.csv. */
const MAX_DEPTH = 2;

/** A folder on disk, or a zip. */
export interface Folder {
  readonly path: string;
  /** The paths of its files from its top, with forward slashes. */
  readonly names: readonly string[];
  file(name: string): Promise<TextFile>;
  close(): void;
}

export function tooManyFiles(path: string): InputError {
  return new InputError(
    `${path}: holds more than ${formatCount(MAX_FOLDER_FILES)} files; name the ratings file itself`,
  );
}

export function diskFolder(path: string, names: readonly string[]): Folder {
  return { path, names, file: (name) => localFile(join(path, name)), close: () => {} };
}

export async function openFolder(path: string): Promise<Folder> {
  const names: string[] = [];
  let seen = 0;
  const list = async (subfolder: string, depth: number): Promise<void> => {
    for await (const entry of await opendir(join(path, subfolder))) {
      if (++seen > MAX_FOLDER_FILES) throw tooManyFiles(path);
      const name = posix.join(subfolder, entry.name);
      if (!entry.isDirectory()) names.push(name);
      else if (depth < MAX_DEPTH && !entry.name.startsWith('.')) await list(name, depth + 1);
    }
  };
  await list('', 0).catch((error: unknown) => {
    throw unreadableFile(path, error);
  });
  return diskFolder(path, names.sort());
}
