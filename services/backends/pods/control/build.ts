import { readFileSync } from 'node:fs';
import { digestOf } from '../../../foundation/digest.js';
import { packageVersion } from '../../../foundation/package.js';

/** Names the code that a process runs, so that a pod left over from before an upgrade takes no part in a run. */
export function buildOf(pluginPaths: readonly string[]): string {
  return [packageVersion(), ...pluginPaths.map((path) => digestOf(readFileSync(path)).slice(0, 12))].join(' ');
}
