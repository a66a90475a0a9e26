import { once } from 'node:events';
import { readFile, realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import pMap from 'p-map';
import { digestOf } from '../../foundation/digest.js';
import { startThread } from '../../foundation/thread.js';

const FILES_AT_ONCE = 16;

/** Gives a digest for each plug-in, of its file and all that it imports, as those files are at the time. */
export type Fingerprint = () => Promise<string[]>;

/** Finds the plug-ins' imports once. A new import needs a change in a file that is already known. */
export async function fingerprintOf(pluginPaths: readonly string[]): Promise<Fingerprint> {
  const plugins = await pMap(pluginPaths, traceImports, { concurrency: 1 });
  return async () => (await Promise.all(plugins.map(digestFiles))).sort();
}

interface Trace {
  readonly entry: string;
  readonly files: readonly string[];
}

/** In a thread of its own, since this one may have loaded some of the modules already, or others. */
async function traceImports(path: string): Promise<Trace> {
  const entry = await realpath(path);
  const thread = startThread('host/plugins/trace-imports.js', { workerData: entry });
  const [files] = await once(thread, 'message').finally(() => thread.terminate());
  return { entry, files };
}

/** Names start from the plug-in, so that a study's folder can be moved. */
async function digestFiles({ entry, files }: Trace): Promise<string> {
  const describe = async (file: string): Promise<string> =>
    `${relative(entry, file)} ${await readFile(file).then(digestOf, () => 'unreadable')}`;
  return digestOf((await pMap(files, describe, { concurrency: FILES_AT_ONCE })).sort().join('\n'));
}
