import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readDraft } from '../../services/cli/request.js';
import { InputError } from '../../services/foundation/input-error.js';
import { packagePath } from '../../services/foundation/package.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { planSweep } from '../../services/sweep/plan.js';
import { scratch } from '../support/cli.js';

const resolve = async (document) => resolveExperiment(document, new Registry());
const readExperimentDocument = async (file, options) => (await readDraft(file, options)).single;
const withSet = (...set) => readExperimentDocument(undefined, { set });

function saved(text, folder = scratch()) {
  writeFileSync(join(folder, 'e.yaml'), text);
  return join(folder, 'e.yaml');
}

describe('an experiment file', () => {
  test.each([
    ['YAML', 'rounds: 3\nprotocol:\n  k: 5\n'],
    ['a byte-order mark and CRLF', '\ufeffrounds: 3\r\nprotocol:\r\n  k: 5\r\n'],
    ['no-break spaces', 'rounds:\u00a03\nprotocol:\n\u00a0\u00a0k: 5'],
    ['JSON with tabs and $schema', '{\n\t"$schema": "x.json",\n\t"rounds": 3,\n\t"protocol": {"k": 5},\n}'],
    ['a section that is commented out', '---\nrounds: 3\nchurn:\n#  loseState: true\nprotocol: {k: 5}'],
  ])('may be saved with %s', async (_, text) => {
    expect(await readExperimentDocument(saved(text), {})).toEqual({ rounds: 3, protocol: { k: 5 } });
  });

  test.each([
    ['rounds: 3\nrounds: 4', /e\.yaml:2: .*unique/],
    ['data:\n\tusers: 4', /e\.yaml:2: .*Tabs/],
    ['rounds: 3\n---\nrounds: 4', /e\.yaml:2: .*second document/],
    ['name: !!js/function "() => 1"', /e\.yaml:1: .*tag/],
    ['rounds:3', /e\.yaml: expected settings/],
    ['\n', /e\.yaml: is empty/],
    ['data: &self {users: *self}', /alias of itself/],
    ['__proto__: {rounds: 1}', /__proto__: no setting/],
    ['sweep: {seeds: 2}', /--set sweep=null/],
  ])('%j is refused with its cause', async (text, cause) => {
    const error = await readExperimentDocument(saved(text), {}).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(cause);
  });

  test('a refused setting is given its line, unless the command line set it', async () => {
    const file = saved('rounds: 3\nchurn:\n  kills:\n    - round: 1\n      pod: 2\n');
    const draft = await readDraft(file, { set: ['rounds=0'] });
    const { message } = await draft.check(() => resolve(draft.document)).catch((thrown) => thrown);
    expect(message).toMatch(/^rounds: /m);
    expect(message).toContain(`${file}:5: churn.kills.0.pod: unknown setting`);
  });

  test('its paths start from its folder, and those of --set from the working directory', async () => {
    const folder = join(scratch(), 'study');
    mkdirSync(folder);
    const text = `
      data: {source: r.csv, test: t.csv}
      topology: {file: ../edges.txt}
      churn: {trace: /abs/trace.csv}
      sweep: {vary: {data.source: [synthetic, ml-1m, ./ml-1m]}, variants: {a: {data: {test: u.csv}}}}`;
    const { document } = await readDraft(saved(text, folder), { set: ['data.test=here.csv'] });
    expect(document).toEqual({
      data: { source: join(folder, 'r.csv'), test: 'here.csv' },
      topology: { file: join(folder, '../edges.txt') },
      churn: { trace: '/abs/trace.csv' },
      sweep: {
        vary: { 'data.source': ['synthetic', 'ml-1m', join(folder, 'ml-1m')] },
        variants: { a: { data: { test: join(folder, 'u.csv') } } },
      },
    });
  });
});

describe('--set', () => {
  test('takes dotted keys, list indices and YAML values, in order', async () => {
    const set = ['churn.kills.0.round=2', 'churn.kills[1]={round: 5}', 'churn.kills.1.pods=[0, 1]', 'name=a=b'];
    expect(await withSet(...set, 'seed=1', 'seed=2')).toEqual({
      churn: { kills: [{ round: 2 }, { round: 5, pods: [0, 1] }] },
      name: 'a=b',
      seed: 2,
    });
  });

  test("that names another part drops the file's settings which only the old one had", async () => {
    const file = saved('protocol: {name: community, k: 7, leads: 3}\nsimilarity: {name: pearson, overlapCap: 9}');
    const resolved = async (...set) => {
      const draft = await readDraft(file, { set });
      return draft.resolve(draft.single, { resolve, registry: new Registry() });
    };
    const { protocol, similarity } = await resolved('protocol.name=topk', 'similarity.name=cosine');
    expect([protocol.k, protocol.leads, similarity.overlapCap]).toEqual([7, undefined, 9]);
    await expect(resolved('protocol.name=topk', 'protocol.leads=3')).rejects.toThrow(/protocol\.leads: unknown/);
  });

  test('takes a dash in a list, whose quotes the shell has stripped', async () => {
    const { document } = await readDraft(undefined, { set: ['data.columns=[-,user, item, -, -,rating,-]'] });
    expect(document.data.columns).toEqual(['-', 'user', 'item', '-', '-', 'rating', '-']);
  });

  test('replaces a dotted key of a sweep', async () => {
    const file = saved('sweep: {vary: {protocol.ttl: [1]}}');
    const { document } = await readDraft(file, { set: ['sweep.vary.protocol.ttl=[2, 3]'] });
    expect(document.sweep).toEqual({ vary: { 'protocol.ttl': [2, 3] } });
  });

  test.each([
    [['rounds'], /expected KEY=VALUE/],
    [['name=[a'], /not YAML/],
    [['rounds=3', 'rounds.x=1'], /rounds is 3, so there is nothing to set below it/],
    [['churn.kills.4.round=1'], /index from 0 to 0/],
    [['churn.kills=[]', 'churn.kills.length=9'], /is a list/],
    [['__proto__.polluted=1'], /no setting has such a name/],
    [['constructor.prototype.polluted=1'], /no setting has such a name/],
  ])('refuses %j', async (set, cause) => {
    await expect(withSet(...set)).rejects.toThrow(cause);
    expect({}.polluted).toBeUndefined();
  });
});

describe('ready-made experiments', () => {
  const names = readdirSync(packagePath('deploy/experiments')).map((file) => parse(file).name);

  test.each(names)('%s is valid, and downloads only if its name says so', async (name) => {
    const { document } = await readDraft(name, {});
    const { runs } = await planSweep({ sweep: {}, ...document }, resolve);
    const sources = new Set(runs.map(({ experiment }) => experiment.data.source));
    expect([...sources]).toEqual([name === 'movielens' ? 'ml-100k' : 'synthetic']);
  });

  test('the comparison has every built-in protocol', async () => {
    const { runs } = await planSweep((await readDraft('protocols', {})).document, resolve);
    expect(new Set(runs.map(({ experiment }) => experiment.protocol.name))).toEqual(
      new Set(new Registry().all('protocol').map(({ name }) => name)),
    );
  });

  test('an unknown name lists them', async () => {
    await expect(readDraft('chrun', {})).rejects.toThrow(names.join(', '));
  });
});
