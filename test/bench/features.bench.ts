import { join } from 'node:path';
import { it } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { scratch, settings } from '../support/cli.js';
import { report, timeCommand, timeRun } from './measure.js';

const ROUNDS = 10;
const CASES = [
  ...new Registry().all('protocol').map(({ name }) => [name, { 'protocol.name': name }, []]),
  ['referral with ridge', { 'protocol.name': 'referral', 'predictor.name': 'ridge' }, []],
  [
    'the plug-in introductions',
    { 'protocol.name': 'introductions' },
    ['--plugin', packagePath('deploy/plugins/introductions.mjs')],
  ],
  ['referral on clocks', { 'protocol.name': 'referral', schedule: 'clocks' }, []],
  ['referral with --export', { 'protocol.name': 'referral' }, ['--export']],
  ['referral with cosine', { 'protocol.name': 'referral', 'similarity.name': 'cosine' }, []],
  ['referral under churn', { 'protocol.name': 'referral', 'churn.sessions': {} }, []],
  ['referral --on local', { 'protocol.name': 'referral' }, ['--on', 'local']],
];

it.each([300, 5000])('features at %i synthetic peers', async (users) => {
  const size = { 'data.users': users, rounds: ROUNDS };
  for (const [name, changes, args] of CASES)
    report(`${name}, ${users}`, (await timeRun({ ...size, ...changes }, ...args)).figures);

  const referral = settings({ ...size, 'protocol.name': 'referral' });
  const out = join(scratch(), 'sweep');
  const commands = {
    recommend: ['recommend', '--user', '1', ...referral],
    'sweep of 4 seeds': ['run', ...referral, '--set', 'sweep.seeds=4', '--out', out],
    'report of it': ['report', out],
  };
  for (const [name, args] of Object.entries(commands)) {
    const { seconds, peakMB } = await timeCommand(args);
    report(`${name}, ${users}`, { seconds, peakMB });
  }
});
