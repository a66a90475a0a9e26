import { execFile } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { InputError, protocols, run, sweep } from '../../services/index.js';
import { scratch } from '../support/cli.js';
import { needsNats } from '../support/nats.js';

const SMALL = { rounds: 3, pods: 1, data: { users: 30, ratingsPerUser: 30 }, protocol: { k: 5 } };
const FLAT = { ...SMALL, predictor: { name: 'flat' } };
const LIBRARY = JSON.stringify(pathToFileURL(packagePath('dist', 'index.js')));

const flat = (rate = () => 3) => ({
  kind: 'predictor',
  name: 'flat',
  uses: 'neighbours',
  predict: (_, items) => items.map(rate),
});

function flatFile(folder, rating = '3', imports = '') {
  const source = `${imports} export default { kind: 'predictor', name: 'flat', uses: 'neighbours',
    predict: (_, items) => items.map(() => ${rating}) };`;
  writeFileSync(join(folder, 'flat.mjs'), source);
  return join(folder, 'flat.mjs');
}

const node = (script, cwd) => promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd });

describe('the process that uses the library', () => {
  test.for(['sim', 'local'])('is left silent, unchanged and free to exit by a run on %s', async (on, context) => {
    if (on === 'local') await needsNats(context);
    const cwd = scratch();
    const noisy = flatFile(scratch(), `(console.log('out'), console.error('err'), 3)`);
    const script = `
      import { cachedDataVersionTag } from 'node:v8';
      const state = () => [cachedDataVersionTag(), process.exitCode, process.eventNames().map(String)].join();
      const before = state();
      const { sweep } = await import(${LIBRARY});
      const { status } = await sweep(${JSON.stringify(FLAT)}, ${JSON.stringify({ on, plugins: [noisy] })});
      console.log(status, state() === before);`;
    expect(await node(script, cwd)).toEqual({ stdout: 'complete true\n', stderr: '' });
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('loads neither plotting, Kubernetes nor Prometheus for a simulation', async () => {
    const script = `
      import { Session } from 'node:inspector';
      await (await import(${LIBRARY})).sweep(${JSON.stringify(SMALL)});
      const session = new Session();
      session.connect();
      session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
      session.post('Debugger.enable');`;
    const { stdout } = await node(script);
    expect(stdout).toContain('node_modules/zod');
    expect(stdout).not.toMatch(/node_modules\/(vega|@kubernetes|prom-client|pino)/);
  });
});

test("a strict program compiles against the package's types, without those of Node", async () => {
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', 'sweep.mts', 'types.mts'];
  const tsc = packagePath('node_modules', '.bin', 'tsc');
  const compiled = promisify(execFile)(tsc, options, { cwd: packagePath('test', 'package') });
  expect((await compiled.catch((failure) => failure)).stdout).toBe('');
  await compiled;
});

describe('run', () => {
  test('gives a value, closure and all, the same rounds as its file, and reports each', async () => {
    let calls = 0;
    const heard = [];
    const counting = flat(() => {
      calls++;
      return 3;
    });
    const byValue = await run(FLAT, { plugins: [counting], onRound: (round) => heard.push(round) });
    const printed = [];
    const plugins = [flatFile(scratch(), `(console.log('hi'), 3)`)];
    const byPath = await run(FLAT, { plugins, onOutput: (text) => printed.push(text) });
    expect(calls).toBeGreaterThan(0);
    expect([byValue.rounds, heard]).toEqual([byPath.rounds, byPath.rounds]);
    expect(printed.join('').match(/hi/g)).toHaveLength(calls);
  });

  test('takes a document as it was when it was called', async () => {
    const document = structuredClone(FLAT);
    const running = run(document, { plugins: [flat()] });
    document.protocol.k = 9;
    expect((await running).experiment.protocol.k).toBe(5);
  });

  test('takes a ready-made experiment with changes, and a built-in under another name', async () => {
    const set = { 'data.users': 30, 'protocol.name': 'mine' };
    const { status, experiment } = await run('churn', { set, plugins: [{ ...protocols.topk, name: 'mine' }] });
    expect([status, experiment.name, experiment.protocol.name]).toEqual(['complete', 'churn', 'mine']);
  });

  test.each([
    ['in a worker', []],
    ['in this thread', [flat()]],
  ])('%s stops at its signal, with the rounds so far', async (_, plugins) => {
    const stop = new AbortController();
    const onRound = ({ round }) => round === 2 && stop.abort();
    const { status, rounds } = await run({ ...SMALL, rounds: 1000 }, { plugins, signal: stop.signal, onRound });
    expect([status, rounds.length]).toEqual(['interrupted', 2]);
  });

  test('stops, and rejects, when a callback throws', async () => {
    const onRound = () => JSON.parse('not JSON');
    await expect(run({ ...SMALL, roundSeconds: 600 }, { plugins: [flat()], onRound })).rejects.toThrow(SyntaxError);
  });

  test.each([
    ['throws', () => JSON.parse('not JSON'), /SyntaxError.*library\.test\.ts/s, 30],
    ['never returns', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0), /timed out/, 1],
  ])('fails when a value %s', async (_, rate, cause, deadlineSeconds) => {
    const { status, error } = await run({ ...FLAT, deadlineSeconds }, { plugins: [flat(rate)] });
    expect([status, error]).toEqual(['failed', expect.stringMatching(cause)]);
  });

  test.each([
    [{ round: 3 }, {}, /round: unknown setting/],
    [{ sweep: { seeds: 2 } }, {}, /call sweep\(\)/],
    [{ protocol: protocols.topk }, {}, /pass a plug-in in `plugins`/],
    [null, {}, /expected an experiment/],
    [{ data: { source: 'missing.csv' } }, {}, /missing\.csv/],
    [{}, { backend: 'local' }, /run\(\) has no option "backend"; it takes on, /],
    [{}, { on: 'cloud' }, /choose sim, local, cluster/],
    [{}, { on: 'local', plugins: [flat()] }, /only in the simulator/],
    [{}, { on: 'cluster', plugins: [flat()] }, /only in the simulator/],
    [{}, { plugins: [{ name: 'half' }] }, /plugins: a value is no protocol/],
  ])('refuses bad input by its cause (%#)', async (document, options, cause) => {
    const error = await run(document, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(cause);
  });
});

describe('sweep', () => {
  const TWO_SEEDS = { ...FLAT, sweep: { seeds: 2 } };

  test('averages the same runs in memory as in a folder', async () => {
    const out = join(scratch(), 'out');
    const inMemory = await sweep(TWO_SEEDS, { plugins: [flat()] });
    await sweep(TWO_SEEDS, { plugins: [flat()], out });
    const [first, second] = inMemory.results.map(({ final }) => final.mae);
    expect(inMemory.points[0].metrics.mae.mean).toBeCloseTo((first + second) / 2, 12);
    expect(inMemory).toMatchObject(JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8')));
  });

  test('says before its first run that implicit feedback has no use for overlapCap', async () => {
    const said = [];
    const stop = new AbortController();
    const vary = { 'data.feedback': ['ratings', 'implicit'], 'similarity.overlapCap': [1, 50] };
    const options = { signal: stop.signal, onStart: () => stop.abort(), onNotice: (line) => said.push(line) };
    await sweep({ ...SMALL, sweep: { vary } }, options);
    expect(said).toEqual([expect.stringMatching(/overlapCap has no effect where the feedback is implicit/)]);
  });

  test('that is stopped before it starts writes nothing', async () => {
    const out = scratch();
    const { status } = await sweep(TWO_SEEDS, { plugins: [flat()], out, signal: AbortSignal.abort() });
    expect([status, readdirSync(out)]).toEqual(['interrupted', []]);
  });

  test('with values resumes only under the same pluginVersion', async () => {
    const [unlabelled, out] = [join(scratch(), 'a'), join(scratch(), 'b')];
    const again = (options) => sweep(TWO_SEEDS, { plugins: [flat()], ...options });
    await again({ out: unlabelled });
    await expect(again({ out: unlabelled })).rejects.toThrow(/pluginVersion/);

    const stop = new AbortController();
    const half = await again({ out, pluginVersion: 'a', signal: stop.signal, onResult: () => stop.abort() });
    expect(half).toMatchObject({ status: 'interrupted', runs: { finished: 1 } });
    await expect(again({ out, pluginVersion: 'b' })).rejects.toThrow(/pluginVersion/);
    const made = [];
    await again({ out, pluginVersion: 'a', onResult: ({ experiment }) => made.push(experiment.seed) });
    expect(made).toEqual([2]);
  });

  test('neither goes on nor resumes once a file that a plug-in imports has changed', async () => {
    const folder = scratch();
    writeFileSync(join(folder, 'rating.cjs'), 'module.exports = 3');
    const options = { plugins: [flatFile(folder, 'rating', `import rating from './rating.cjs';`)], out: folder };
    const onResult = () => appendFileSync(join(folder, 'rating.cjs'), '.5');
    await expect(sweep(TWO_SEEDS, { ...options, jobs: 1, onResult })).rejects.toThrow(/changed while the sweep ran/);
    expect(['runs', 'unfinished'].map((name) => readdirSync(join(folder, name)).length)).toEqual([1, 1]);
    await expect(sweep(TWO_SEEDS, options)).rejects.toThrow(/plug-in's code has changed/);
  });
});
