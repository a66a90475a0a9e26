import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { kindred, scratch, settings, startKindred } from '../support/cli.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const sweep = (out, more) => ['run', '--out', out, ...settings({ rounds: 2, 'protocol.k': 5, ...more })];

/** A predictor whose behaviour with `trap: true` the environment decides, so that the settings stay the same. */
function folderWithPlugin() {
  const cwd = scratch();
  const plugin = `export default {
    kind: 'predictor', name: 'flat', uses: 'neighbours', settings: { trap: { default: false, description: '' } },
    predict(knowledge, items, { trap }) {
      if (trap && process.env.TRAP === 'throw') throw new Error('the trap was sprung');
      if (trap && process.env.TRAP === 'wait') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return items.map(() => 3);
    },
  };`;
  writeFileSync(join(cwd, 'flat.mjs'), plugin);
  return cwd;
}

const withTrap = (out) => [
  ...sweep(out, {
    'data.users': 40,
    'predictor.name': 'flat',
    sweep: { vary: { 'predictor.trap': [false, true] }, seeds: 2 },
  }),
  ...['--plugin', 'flat.mjs', '--json'],
];

test('a sweep killed halfway and resumed equals one that ran through, and repeats no run', async () => {
  const cwd = folderWithPlugin();
  const killed = startKindred(withTrap('resumed'), { cwd, env: { TRAP: 'wait' } });
  await killed.said(/\[2\/4\]/);
  killed.child.kill('SIGKILL');
  expect((await killed.done).stderr).toContain('repeat the command with --out resumed');
  const runs = join(cwd, 'resumed', 'runs');
  const finished = readdirSync(runs).map((name) => [name, read(runs, name)]);
  expect(finished).toHaveLength(2);

  const resumed = await kindred(withTrap('resumed'), { cwd });
  const whole = await kindred([...withTrap('whole'), '--jobs', '1'], { cwd });
  expect([resumed.code, whole.code]).toEqual([0, 0]);
  expect(resumed.stderr.match(/^\[\d\/4\]/gm)).toEqual(['[3/4]', '[4/4]']);
  for (const [name, text] of finished) expect(read(runs, name)).toBe(text);
  expect(resumed.stdout).toBe(whole.stdout);
  expect(JSON.parse(whole.stdout).points).toMatchObject(
    [false, true].map((trap) => ({
      settings: { 'predictor.trap': trap },
      seeds: [1, 2],
      metrics: { mae: { count: 2 } },
    })),
  );
  for (const file of ['rounds.csv', 'summary.csv', 'summary.json', 'mae.svg', 'overlay-after.svg']) {
    expect(read(cwd, 'resumed', file)).toBe(read(cwd, 'whole', file));
  }
});

test.each([
  ['failed', 'throw'],
  ['interrupted', 'wait'],
])('a sweep that ends as %s exits 1, keeps its finished runs and says how to go on', async (status, TRAP) => {
  const cwd = folderWithPlugin();
  const run = startKindred(withTrap('out'), { cwd, env: { TRAP } });
  await run.said(/\[2\/4\]/);
  if (status === 'interrupted') run.child.kill('SIGINT');
  const { code, stdout, stderr } = await run.done;
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ status, runs: { planned: 4, finished: 2 } });
  expect(stderr).toContain(`Sweep ${status}: 2 of 4 runs finished. To resume`);
  expect(readdirSync(join(cwd, 'out', 'runs'))).toHaveLength(2);
});

test('a finished sweep is left as it is, and other settings, data or code are refused', async () => {
  const cwd = folderWithPlugin();
  const ratings = Array.from(
    { length: 200 },
    (_, row) => `${row % 20},${Math.floor(row / 20)},${1 + (((row * row) % 7) % 5)}\n`,
  );
  writeFileSync(join(cwd, 'ratings.csv'), ['user,item,rating\n', ...ratings].join(''));
  const again = (more = {}) =>
    kindred([...sweep('out', { 'data.source': 'ratings.csv', 'sweep.seeds': 1, ...more }), '--plugin', 'flat.mjs'], {
      cwd,
    });
  const refusal = (cause) => ({ code: 2, stderr: expect.stringMatching(cause) });
  const written = () => readdirSync(join(cwd, 'out')).map((name) => [name, statSync(join(cwd, 'out', name)).mtimeMs]);

  expect((await again()).code).toBe(0);
  const before = written();
  expect(await again()).toMatchObject({ code: 0, stderr: expect.stringContaining('1 already finished') });
  expect(await again({ rounds: 3 })).toMatchObject(refusal(/another sweep/));
  appendFileSync(join(cwd, 'flat.mjs'), '// edited');
  expect(await again()).toMatchObject(refusal(/plug-in's code has changed/));
  appendFileSync(join(cwd, 'ratings.csv'), '0,99,5\n');
  expect(await again()).toMatchObject(refusal(/data has changed/));
  expect(written()).toEqual(before);
});

test.each([
  [{ 'protocol.ttl': [1, 0] }, /protocol\.ttl=0/],
  [{ 'data.source': ['synthetic', 'missing.csv'] }, /missing\.csv/],
])('a bad last point in %j is refused before the first one runs', async (vary, cause) => {
  const { code, stderr, cwd } = await kindred(sweep('out', { sweep: { vary } }));
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toMatch(cause);
});

test('a setting varied to no effect is named in the terminal, the summary and the report, declared or not', async () => {
  const cwd = folderWithPlugin();
  const vary = { 'predictor.trap': [false, true], 'topology.rewire': [0.1, 0.2] };
  const experiment = { 'data.users': 20, rounds: 1, 'predictor.name': 'flat', sweep: { vary } };
  const { stderr } = await kindred([...sweep('out', experiment), '--plugin', 'flat.mjs'], { cwd });
  const { notices } = JSON.parse(read(cwd, 'out', 'summary.json'));
  for (const text of [stderr, notices.join('\n'), read(cwd, 'out', 'report.html')]) {
    expect(text).toContain('Varying topology.rewire has no effect');
    expect(text).toContain('Varying predictor.trap changed nothing');
  }
});

test("the paper command draws the paper's figures and quotes its own runs", async () => {
  const tiny = settings({ 'data.source': 'synthetic', 'data.users': 60, rounds: 3 });
  const { code, stdout, cwd } = await kindred(['paper', '--seeds', '1', '--out', 'out', ...tiny]);
  expect(code).toBe(0);
  const { points } = JSON.parse(read(cwd, 'out', 'summary.json'));
  const maeOf = (name) => points.find(({ label }) => label === name).metrics.mae.mean.toFixed(4);
  expect(stdout.replace(/\s+/g, ' ')).toContain(
    `${maeOf('Community')} for the community and ${maeOf('Gnutella')} for Gnutella`,
  );
  expect(stdout.match(/The paper: /g)).toHaveLength(8);
  expect(read(cwd, 'out', 'report.html')).not.toMatch(/NaN|undefined/);
  for (const figure of [1, 2, 3]) expect(read(cwd, 'out', `figure-5-${figure}.svg`)).toContain('Synthetic data');
});

test('a sweep folder of 0.1.0 opens with all its runs', async () => {
  const cwd = scratch();
  const stored = JSON.parse(read(packagePath('test/fixtures/result-v1.json')));
  const manifest = { name: 'old', kindred: '0.1.0', on: 'sim', plugins: [], runs: [] };
  mkdirSync(join(cwd, 'old', 'runs'), { recursive: true });
  writeFileSync(join(cwd, 'old', 'sweep.json'), JSON.stringify(manifest));
  for (const seed of [1, 2]) {
    const result = JSON.stringify({ ...stored, experiment: { ...stored.experiment, seed } });
    writeFileSync(join(cwd, 'old', 'runs', `000${seed}-old-seed-${seed}.json`), result);
  }
  const { code, stdout } = await kindred(['report', 'old', '--out', 'out'], { cwd });
  expect([code, stdout]).toEqual([0, expect.stringContaining('2 runs')]);
  expect(stdout).toContain(stored.final.mae.toFixed(4));
});
