import { stat } from 'node:fs/promises';
import { textChunks } from '../foundation/text-file.js';
import { withRatingFiles } from './files/locate.js';
import type { Inputs } from './inputs.js';
import { MAX_FILE_BYTES } from './limits.js';
import { type DataSettings, DEFAULT_SYNTHETIC_USERS } from './settings.js';

export interface DataSize {
  /** 0 if only reading the source can tell. */
  readonly users: number;
  /** Those users' training and test ratings. */
  readonly ratings: number;
  /** All that are read from files, sampled or not. */
  readonly ratingsRead: number;
  /** Once the data has been read. */
  readonly items?: number;
  /** The figures of a latency matrix, once it has been read. */
  readonly roundTrips?: number;
}

const MOVIELENS: Record<string, { users: number; ratings: number } | undefined> = {
  'ml-100k': { users: 943, ratings: 100_000 },
  'ml-1m': { users: 6040, ratings: 1_000_209 },
  'ml-10m': { users: 69_878, ratings: 10_000_054 },
};

export function sizeOf({ dataset: { train, test, itemIds, synthetic }, roundTripsMs }: Inputs): DataSize {
  const ratings = [train, test].flat().reduce((sum, { items }) => sum + items.length, 0);
  const ratingsRead = synthetic ? 0 : ratings;
  return { users: train.length, items: itemIds.length, ratings, ratingsRead, roundTrips: roundTripsMs?.length };
}

/** What can be known within moments, and no more than is likely. A fault in the source is left for its reader. */
export async function expectedSize(data: DataSettings): Promise<DataSize> {
  if (data.source === 'synthetic') {
    const users = data.users ?? DEFAULT_SYNTHETIC_USERS;
    return { users, ratings: users * data.ratingsPerUser, ratingsRead: 0 };
  }
  const named = MOVIELENS[data.source];
  if (named) {
    const users = Math.min(named.users, data.users ?? Infinity);
    return { users, ratings: (named.ratings * users) / named.users, ratingsRead: named.ratings };
  }
  const ratingsRead = await rowsIn(data).catch(() => 0);
  return { users: 0, ratings: data.users === null ? ratingsRead : 0, ratingsRead };
}

/** From the file's size and its first rows. A compressed file has more, and a pipe can be read only once. */
async function rowsIn({ source: path, encoding }: DataSettings): Promise<number> {
  const status = await stat(path);
  if (!status.isFile() && !status.isDirectory()) return 0;
  return withRatingFiles(path, { name: encoding }, async ({ ratings }) => {
    for await (const head of textChunks(ratings, MAX_FILE_BYTES)) {
      return Math.round((ratings.size * (head.match(/[^\r\n][\r\n]/g)?.length ?? 0)) / Math.max(1, head.length));
    }
    return 0;
  });
}
