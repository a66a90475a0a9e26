import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { kindred, scratch, settings, startKindred } from '../support/cli.js';

const small = ['run', ...settings({ rounds: 2, 'data.users': 40, 'protocol.k': 5 })];
const read = (...path) => readFileSync(join(...path), 'utf8');

test('a run prints its closing table and leaves its files in a new folder', async () => {
  const { code, stdout, stderr, cwd } = await kindred(small);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^round 1\/.* neighbour recall 0\./m);
  const [folder] = readdirSync(join(cwd, 'results')).map((name) => join('results', name));
  const { final } = JSON.parse(read(cwd, folder, 'result.json'));
  expect(stdout).toMatch(new RegExp(`MAE +${final.mae.toFixed(4)}.*Global MAE +${final.globalMae.toFixed(4)}`, 's'));
  expect(stdout).toContain('Synthetic data');
  expect(stdout).toContain(join(folder, 'report.html'));
  const plots = [
    ...['ndcg', 'ndcg-cost', 'ndcg-by-ratings', 'mae', 'cost', 'mae-by-ratings', 'recall', 'recall-cost'],
    ...['degrees', 'overlay-after', 'overlay-before'],
  ].map((name) => `${name}.svg`);
  const others = ['report.html', 'result.json', 'rounds.csv', 'summary.csv', 'costs.csv'];
  expect(readdirSync(join(cwd, folder))).toEqual([...plots, ...others].sort());
  for (const plot of plots) expect(read(cwd, folder, plot)).toContain('Synthetic data');
});

test('a notice shows once where both output streams go to one place', async () => {
  const source = packagePath('test', 'fixtures', 'cases', 'clean.csv');
  const args = [packagePath('dist/cli/main.js'), 'run', ...settings({ rounds: 1, 'data.source': source })];
  const { stdout } = await promisify(execFile)('sh', ['-c', '"$0" "$@" 2>&1', process.execPath, ...args], {
    cwd: scratch(),
  });
  expect(stdout.match(/240 ratings by 20 users/g)).toHaveLength(1);
});

test('--json prints the result alone, and a folder with other files will do for --out', async () => {
  const out = scratch();
  writeFileSync(join(out, 'my.yaml'), 'seed: 2');
  const { code, stdout } = await kindred([...small, '--json', '--out', out]);
  expect(code).toBe(0);
  expect(stdout).toBe(read(out, 'result.json'));
  expect(JSON.parse(stdout).status).toBe('complete');
});

test.each([
  ['.', /already holds rounds.csv/],
  ['rounds.csv/below', /is a file/],
])('--out %s is refused before the run starts', async (out, cause) => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'rounds.csv'), 'mine');
  const { code, stderr } = await kindred([...small, '--out', out], { cwd });
  expect([code, readdirSync(cwd), read(cwd, 'rounds.csv')]).toEqual([2, ['rounds.csv'], 'mine']);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toContain('round 1');
});

test('a misspelt key is refused by name and line, and nothing is written', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'my.yaml'), 'rounds: 2\nprotocol:\n  tll: 3\n');
  const { code, stdout, stderr } = await kindred(['run', 'my.yaml', '--json'], { cwd });
  expect([code, stdout, readdirSync(cwd)]).toEqual([2, '', ['my.yaml']]);
  expect(stderr).toContain('my.yaml:3: protocol.tll: unknown setting');
});

test('an interrupted run exits 1 and keeps its rounds, elsewhere if --out was taken meanwhile', async () => {
  const cwd = scratch();
  const run = startKindred([...small, ...settings({ roundSeconds: 600 }), '--out', 'out'], { cwd });
  await run.said(/round 1\//);
  mkdirSync(join(cwd, 'out'));
  writeFileSync(join(cwd, 'out', 'result.json'), 'theirs');
  run.child.kill('SIGINT');
  const { code, stderr } = await run.done;
  expect([code, read(cwd, 'out', 'result.json')]).toEqual([1, 'theirs']);
  expect(stderr).toContain('interrupted after 1 of 2 rounds');
  const folder = join(cwd, 'results', readdirSync(join(cwd, 'results'))[0]);
  expect(JSON.parse(read(folder, 'result.json'))).toMatchObject({ status: 'interrupted', final: { round: 1 } });
  expect(existsSync(join(folder, 'report.html'))).toBe(true);
});
