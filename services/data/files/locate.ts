import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { InputError } from '../../foundation/input-error.js';
import { type Encoding, type TextFile, unreadableFile } from '../../foundation/text-file.js';
import { diskFolder, type Folder, openFolder } from './folder.js';

/** MovieLens's three layouts, and that of HetRec's Last.fm. `parts` matches the ratings files that go with the titles. */
const LAYOUTS = [
  { ratings: 'u.data', parts: /^u(\.data|\w\.(base|test))$/, titles: 'u.item' },
  { ratings: 'ratings.dat', parts: /^(ratings.*\.dat|r\w\.(train|test))$/, titles: 'movies.dat' },
  { ratings: 'ratings.csv', parts: /^(ratings|train).*\.csv$/, titles: 'movies.csv' },
  { ratings: 'user_artists.dat', parts: /^user_artists\.dat$/, titles: 'artists.dat' },
];
/** ML-10M's movies.dat is UTF-8, where ML-1M's is Latin-1. Only ML-10M has this file or folder. */
const ML_10M = { file: 'tags.dat', folder: /ml-10m[^/\\]*[/\\][^/\\]*$/i };
const TABLE_NAME = /^(?!readme|licen[cs]e).*\.(csv|tsv|txt|dat|data|base|inter|jsonl|ndjson)$/;
const MAX_NAMES_SHOWN = 5;

export interface RatingFiles {
  readonly ratings: TextFile;
  readonly titles?: TextFile;
}

/** Finds the ratings and titles at a path, which may be a file, a folder or a zip, and keeps them open for `use`. */
export async function withRatingFiles<T>(
  path: string,
  encoding: Encoding,
  use: (files: RatingFiles) => Promise<T>,
): Promise<T> {
  const status = await stat(path).catch((error: unknown) => {
    throw unreadableFile(path, error);
  });
  if (!status.isDirectory() && !/\.zip$/i.test(path)) {
    const companions = [...LAYOUTS.map(({ titles }) => titles), ML_10M.file];
    const beside = companions.filter((name) => existsSync(join(dirname(path), name)));
    return use(await filesFor(diskFolder(dirname(path), beside), basename(path), encoding));
  }
  const folder = status.isDirectory() ? await openFolder(path) : await (await import('./zip.js')).openZip(path);
  try {
    return await use(await filesFor(folder, ratingsName(folder), encoding));
  } finally {
    folder.close();
  }
}

function lowerName(name: string): string {
  return posix.basename(name).toLowerCase().replace(/\.gz$/, '');
}

/** The one ratings file in a folder: by a MovieLens name, else as the only table. */
export function ratingsName({ path, names }: Folder): string {
  // macOS adds a hidden twin of each file to a zip.
  const visible = names.filter((name) => !lowerName(name).startsWith('.'));
  const known = visible.filter((name) => LAYOUTS.some(({ ratings }) => ratings === lowerName(name)));
  const tables = visible.filter(
    (name) => TABLE_NAME.test(lowerName(name)) && !LAYOUTS.some(({ titles }) => titles === lowerName(name)),
  );
  const atTop = known.filter((name) => !name.includes('/'));
  const candidates = [atTop, known, tables].find((list) => list.length > 0) ?? [];
  if (candidates.length === 1) return candidates[0];
  if (candidates.length === 0) {
    throw new InputError(`${path}: holds no ${LAYOUTS.map(({ ratings }) => ratings).join(', ')} or other table`);
  }
  const shown = candidates.slice(0, MAX_NAMES_SHOWN).join(', ');
  throw new InputError(`${path}: holds several files that may be the ratings (${shown}); name one, unpacked`);
}

async function filesFor(folder: Folder, name: string, encoding: Encoding): Promise<RatingFiles> {
  const ratings = { ...(await folder.file(name)), encoding };
  const beside = (wanted?: string): string | undefined =>
    folder.names.find((other) => posix.dirname(other) === posix.dirname(name) && lowerName(other) === wanted);
  const wanted = LAYOUTS.find(({ parts }) => parts.test(lowerName(name)))?.titles;
  const titlesName = beside(wanted);
  if (!titlesName) return { ratings };
  const isUtf8 =
    wanted === 'movies.csv' ||
    wanted === 'artists.dat' ||
    beside(ML_10M.file) !== undefined ||
    ML_10M.folder.test(ratings.path);
  return {
    ratings,
    titles: {
      ...(await folder.file(titlesName)),
      encoding: isUtf8 ? (wanted === 'movies.csv' ? encoding : undefined) : { name: 'latin1' },
    },
  };
}
