import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { it } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { settings } from '../support/cli.js';
import { medians, report, timeCommand } from './measure.js';

/** Runs a program that has imported the library, and gives its wall time and peak memory. */
async function timeProgram(body) {
  const script = `import { protocols, recommend, run, sweep } from 'kindred';
    ${body};
    console.log(process.resourceUsage().maxRSS);`;
  const startedMs = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    cwd: packagePath(),
  });
  return { seconds: (performance.now() - startedMs) / 1000, peakMB: (Number(stdout) * 1024) / 1e6 };
}

it('library: importing it', async () => {
  report('import', await medians(() => timeProgram('')));
});

it.each([300, 5000])('library at %i synthetic peers', async (users) => {
  const set = { 'data.users': users, rounds: 10, 'protocol.name': 'referral' };
  const call = (name, more = '') => `const outcome = await ${name}({}, { set, ${more} });
    if (outcome.status && outcome.status !== 'complete') throw new Error(outcome.error)`;
  const programs = {
    run: call('run'),
    'run with a value': `set['protocol.name'] = 'mine'; ${call('run', "plugins: [{ ...protocols.referral, name: 'mine' }]")}`,
    'sweep of 4 seeds': `set['sweep.seeds'] = 4; ${call('sweep')}`,
    recommend: call('recommend', "user: '1'"),
  };
  for (const [name, body] of Object.entries(programs))
    report(`${name}, ${users}`, await timeProgram(`const set = ${JSON.stringify(set)}; ${body}`));
  const { seconds, peakMB } = await timeCommand(['run', ...settings(set)]);
  report(`kindred run, ${users}`, { seconds, peakMB });
});
