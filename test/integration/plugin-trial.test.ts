import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { scratch } from '../support/cli.js';

// The built module, since it starts a thread on itself.
const { faultOfPlugins } = await import(packagePath('dist', 'orchestrator', 'plugin-trial.js'));
const GOOD = packagePath('deploy', 'plugins', 'introductions.mjs');

it.each([
  ['export default {', /SyntaxError/],
  ['process.exit(3)', /never finished loading/],
  ['await new Promise(() => {})', /never finished loading/],
  ['Promise.reject(new Error("later")); export default []', /later/],
])('the orchestrator outlives the plug-in %j, and names its file', async (source, cause) => {
  const file = join(scratch(), 'broken.mjs');
  writeFileSync(file, source);
  const fault = await faultOfPlugins([GOOD, file]);
  expect([fault, fault]).toEqual([expect.stringContaining(`plug-in ${file}: `), expect.stringMatching(cause)]);
});
