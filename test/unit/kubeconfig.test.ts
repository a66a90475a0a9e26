import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { loadKubeconfig } from '../../services/backends/pods/launch/kubeconfig.js';
import { scratch } from '../support/cli.js';

const configOf = (name, changes = {}) =>
  stringify({
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { server: `https://${name}.invalid` } }],
    users: [{ name, user: { token: name } }],
    ...changes,
  });

const FILES = {
  a: configOf('a'),
  b: configOf('b'),
  empty: '',
  broken: 'a: [',
  undecided: configOf('undecided', { 'current-context': '' }),
  homonym: configOf('a', { clusters: [{ name: 'a', cluster: { server: 'https://homonym.invalid' } }] }),
  pointer: 'current-context: b',
  untidy: configOf('untidy').replace('clusters:', 'clusters:\n  - { name: stale, cluster: {} }'),
  'folder/files': configOf('files', {
    users: [{ name: 'files', user: { tokenFile: 'token', 'client-key': 'key', exec: { command: './login' } } }],
  }),
  'folder/token': 'secret\n',
};

function load(names, context) {
  const folder = scratch();
  mkdirSync(join(folder, 'folder'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const KUBECONFIG = names.map((name) => name && join(folder, name)).join(delimiter);
  return Object.assign(loadKubeconfig(context, { KUBECONFIG }), { folder });
}

describe('the cluster is the one that kubectl would take', () => {
  it.each([
    [['a', 'b'], 'a'],
    [['b', 'a'], 'b'],
    [['missing', '', 'empty', 'a', 'a'], 'a'],
    [['undecided', 'b', 'a'], 'b'],
    [['a', 'homonym'], 'a'],
    [['homonym', 'a'], 'homonym'],
    [['pointer', 'a', 'b'], 'b'],
    [['untidy'], 'untidy'],
  ])('of %j', (names, server) => {
    expect(load(names).getCurrentCluster().server).toBe(`https://${server}.invalid`);
  });

  it('with --context, from any file', () => {
    expect(load(['a', 'b'], 'b').getCurrentUser().token).toBe('b');
  });

  it('with paths that start from the file that holds them', () => {
    const config = load(['a', 'folder/files'], 'files');
    const [keyFile, command] = ['key', 'login'].map((name) => join(config.folder, 'folder', name));
    expect(config.getCurrentUser()).toMatchObject({ token: 'secret', keyFile, exec: { command } });
  });

  it.each([
    [['a', 'broken'], /broken cannot be read/],
    [['empty', 'missing'], /no kubeconfig with a current context.*empty/],
    [['pointer', 'a'], /no context "b"/],
  ])('and none for %j, with the cause', (names, cause) => {
    expect(() => load(names)).toThrow(cause);
  });
});
