import { appendFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../services/host/plugins/fingerprint.js';
import { scratch } from '../support/cli.js';

const FILES = {
  'plugin.mjs': `import './lib/first.mjs'; import 'helper'; await import('./comp' + 'uted.mjs');`,
  'computed.mjs': '',
  'lib/first.mjs': `import './weights.json' with { type: 'json' }; import './old.cjs';`,
  'lib/weights.json': '[1]',
  'lib/old.cjs': `require('./table.json'); require('node:fs'); exports.later = () => require('./lazy.cjs');`,
  'lib/table.json': '[2]',
  'lib/lazy.cjs': `require('./lazier'); try { require('not-installed'); } catch {}`,
  'lib/lazier.json': '[3]',
  'node_modules/helper/index.js': `require('./deep.js');`,
  'node_modules/helper/deep.js': '',
};

function study() {
  const folder = join(scratch(), 'my study');
  for (const [name, text] of Object.entries({ ...FILES, 'unused.mjs': '' })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test("a plug-in's fingerprint changes with every file that it imports, and with no other", async () => {
  const folder = study();
  const fingerprint = await fingerprintOf([join(folder, 'plugin.mjs')]);
  const noticed = [];
  for (const name of [...Object.keys(FILES), 'unused.mjs']) {
    const [before] = await fingerprint();
    appendFileSync(join(folder, name), ' ');
    if ((await fingerprint())[0] !== before) noticed.push(name);
  }
  expect(noticed).toEqual(Object.keys(FILES));
});

test('a study that is moved keeps its fingerprint', async () => {
  const [here, there] = [study(), join(scratch(), 'moved')];
  cpSync(here, there, { recursive: true });
  const digestIn = async (folder) => (await fingerprintOf([join(folder, 'plugin.mjs')]))();
  expect(await digestIn(there)).toEqual(await digestIn(here));
});
