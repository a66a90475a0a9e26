/** A thread that loads one plug-in, and posts the files that it is made of. Node does the resolving. */
import { existsSync, readFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { extname, isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';

const REQUIRE_CALL = /\brequire\(\s*(['"`])(.+?)\1\s*\)/g;
/** Kindred's own code, which its version stands for. */
const OWN_CODE = fileURLToPath(new URL('../..', import.meta.url));

/** A `require` in a function has not run yet, so it is found in the text. */
function requiredBy(file: string): string[] {
  if (['.json', '.node'].includes(extname(file))) return [];
  const { resolve } = createRequire(file);
  return [...readFileSync(file, 'utf8').matchAll(REQUIRE_CALL)].flatMap(([, , specifier]) => {
    try {
      return [resolve(specifier)].filter(isAbsolute);
    } catch {
      // An optional package, or only a comment.
      return [];
    }
  });
}

const files = new Set<string>([workerData]);
const session = new Session();
session.connect();
session.on('Debugger.scriptParsed', ({ params: { url, hasSourceURL } }) => {
  if (url.startsWith('file:') && !hasSourceURL) files.add(fileURLToPath(url));
});
session.post('Debugger.enable');
await import(pathToFileURL(workerData).href);
session.disconnect();

// JSON is no script, but lands in this cache whether it is imported or required.
for (const file of Object.keys(createRequire(import.meta.url).cache)) files.add(file);
for (const file of files) for (const required of existsSync(file) ? requiredBy(file) : []) files.add(required);
parentPort?.postMessage([...files].filter((file) => existsSync(file) && !file.startsWith(OWN_CODE)));
