import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError } from '../../foundation/input-error.js';
import type { TextFile } from '../../foundation/text-file.js';
import { counted } from '../../foundation/wording.js';
import { withRatingFiles } from '../files/locate.js';
import { MOVIELENS_NAMES, movielensArchive } from '../files/movielens.js';
import type { Notices } from '../notices.js';
import type { DataSettings } from '../settings.js';
import { quoted } from '../table/form.js';
import type { RatingSource } from '../user-ratings.js';
import { groupByUser } from './group-by-user.js';
import { RatingRows } from './rating-rows.js';
import { readTitles } from './titles.js';

/** The ratings of a named MovieLens set, or of a file, folder or zip, with those of the test file marked. */
export async function readFileSource(data: DataSettings, notices: Notices): Promise<RatingSource> {
  if (data.test !== null && data.split === 'time') {
    throw new InputError('data.split: time has no effect beside data.test, which is already a split');
  }
  const name = basename(resolve(data.source));
  const rows = new RatingRows(data, notices);
  const encoding = { name: data.encoding, setting: 'data.encoding' };
  const titles = await withRatingFiles(await sourcePath(data, notices), encoding, async (files) => {
    await rows.read(files.ratings);
    return files.titles && titlesIfReadable(files.titles, notices);
  });
  const trainingRows = rows.ratings.length;
  if (data.test !== null) await withRatingFiles(data.test, encoding, (files) => rows.read(files.ratings));

  for (const ids of [rows.userIds, rows.itemIds]) {
    const pair = ids.lookAlikes();
    if (pair) notices.add(name, `${pair.map(quoted).join(' and ')} look alike, but count as two ${ids.label}s`);
  }

  const { ratings, overlap, belowFloor } = groupByUser(rows, trainingRows);
  if (overlap > 0 && overlap === rows.ratings.length - trainingRows) {
    throw new InputError(`${data.test}: every (user, item) pair is also in ${data.source}; train on the rest alone`);
  }
  const leftOut = (path: string, count: number, why: string): void => {
    if (count > 0) notices.add(path, `left out ${counted(count, 'row')} ${why}`);
  };
  leftOut(name, belowFloor, 'whose value is 0 or less, which is no like or play');
  leftOut(data.test ?? name, overlap, `whose (user, item) pair is also in ${name}`);
  leftOut(name, ratings.duplicates - overlap, 'whose (user, item) pair has a later row');
  return {
    name,
    synthetic: false,
    ratings,
    feedback: rows.feedback,
    titleOf: titleLookup(rows.titles, titles),
  };
}

/** A closure made beside the rows would keep them all in memory. */
function titleLookup(own: Map<string, string>, listed?: Map<string, string>): (itemId: string) => string {
  return (itemId) => own.get(itemId) ?? listed?.get(itemId) ?? '';
}

async function sourcePath({ source, url }: DataSettings, notices: Notices): Promise<string> {
  const archive = movielensArchive(source, url);
  if (archive) return (await import('../files/archive-cache.js')).cachedArchive(archive, notices.progress);
  const names = MOVIELENS_NAMES.join(', ');
  if (url !== null) throw new InputError(`data.url needs one of ${names} in data.source, which is ${source}`);
  if (/^([\w-]+|https?:.*)$/.test(source) && !existsSync(source)) {
    throw new InputError(`data.source: ${source} is no such file or folder, nor one of synthetic, ${names}`);
  }
  return source;
}

/** No result depends on titles, and nobody asked for this file, so a fault in it must not stop a run. */
async function titlesIfReadable(file: TextFile, notices: Notices): Promise<Map<string, string> | undefined> {
  try {
    return await readTitles(file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notices.add(file.path, `going on without titles: ${error.message.replace(file.path, '').replace(/^[:,] /, '')}`);
    return undefined;
  }
}
