import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../foundation/input-error.js';
import { cachePath } from '../../foundation/package.js';
import { MAX_DOWNLOAD_BYTES } from '../limits.js';
import { type DownloadLimits, download } from './download.js';
import { ratingsName } from './locate.js';
import type { Archive } from './movielens.js';
import { openZip } from './zip.js';

const LIMITS: DownloadLimits = { silenceMs: 20_000, totalMs: 30 * 60_000, maxBytes: MAX_DOWNLOAD_BYTES };

/** The path of an archive in the cache, after downloading it if it is missing or damaged. */
export async function cachedArchive(
  archive: Archive,
  notify: (line: string) => void,
  limits: DownloadLimits = LIMITS,
): Promise<string> {
  const { name, md5, urls } = archive;
  // Without a checksum, another address may hold another edition.
  const path = cachePath(md5 ? `${name}.zip` : `${name}-${md5Of(urls.join()).slice(0, 8)}.zip`);
  if (await isSound(path, md5)) return path;
  await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
    throw new InputError(`cannot keep ${name} in the cache (${messageOf(error)}); set KINDRED_CACHE to another folder`);
  });

  const failures: string[] = [];
  for (const url of urls) {
    // A query may hold a token.
    const { origin, pathname } = new URL(url);
    notify(`Downloading ${name} from ${origin}${pathname}`);
    try {
      await store(await download(url, limits), path, md5);
      notify(`Kept as ${path}. MovieLens is by GroupLens, for research use; its README in the zip has the terms.`);
      return path;
    } catch (error) {
      failures.push(`  ${origin}${pathname}: ${messageOf(error)}`);
    }
  }
  const advice = `Get ${name}.zip another way and use --set data.source=PATH (the zip or its folder), or set data.url.`;
  throw new InputError([`Could not download ${name}:`, ...failures, advice].join('\n'));
}

function md5Of(content: Buffer | string): string {
  return createHash('md5').update(content).digest('hex');
}

function isSound(path: string, md5: string | null): Promise<boolean> {
  return verify(path, md5).then(
    () => true,
    () => false,
  );
}

async function verify(path: string, md5: string | null): Promise<void> {
  const actual = md5 && md5Of(await readFile(path));
  if (actual !== md5) throw new Error(`its MD5 is ${actual}, not ${md5}`);
  const zip = await openZip(path, 'the download');
  try {
    ratingsName(zip);
  } finally {
    zip.close();
  }
}

/** Only a verified file takes the cached name, and in one step, so that runs side by side never see half of it. */
async function store(content: Buffer, path: string, md5: string | null): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, content);
    await verify(draft, md5);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
