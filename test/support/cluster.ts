import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { settings, startKindred } from './cli.js';

export const CHART = packagePath('helm', 'kindred');
export const namespace = `kindred-test-${randomBytes(3).toString('hex')}`;
/** The cluster's own overrides, such as its images. */
const values = process.env.KINDRED_TEST_VALUES ? ['--values', process.env.KINDRED_TEST_VALUES] : [];

/** Takes SIGNAL POD --namespace NAME. A container's first process ignores SIGSTOP sent from inside. */
export const SIGNAL_COMMAND = process.env.KINDRED_TEST_SIGNAL?.split(' ');

async function command(program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: 2 ** 26 });
  return stdout.trim();
}

export const kubectl = (...args) => command('kubectl', '--namespace', namespace, ...args);
export const helm = (...args) => command('helm', '--namespace', namespace, ...args);
export const signal = (name, pod) => command(...SIGNAL_COMMAND, name, pod, '--namespace', namespace);
export const deleteNamespace = () => kubectl('delete', 'namespace', namespace, '--wait=false');
export const eventually = (check, seconds = 60) => vi.waitFor(check, { timeout: 1000 * seconds, interval: 500 });

export async function createNamespace() {
  await kubectl('create', 'namespace', namespace);
  await kubectl('label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=restricted');
}

/** A release in the test's namespace. Its name must contain "kindred", so that it prefixes its resources as it is. */
export function releaseNamed(name) {
  const flags = ['--release', name, '--namespace', namespace];
  const forward = async (target, port) => {
    const child = spawn('kubectl', ['--namespace', namespace, 'port-forward', target, `:${port}`]);
    onTestFinished(() => void child.kill());
    return new Promise((resolve, reject) => {
      child.stdout.on('data', (text) => resolve(/127\.0\.0\.1:\d+/.exec(text)?.[0]));
      child.on('exit', () => reject(new Error(`could not forward to ${target}`)));
    });
  };
  const startCli = (...args) => startKindred([...args, ...flags]);
  const cli = (...args) => startCli(...args).done;
  const start = (experiment, ...args) => startCli('run', '--on', 'cluster', '--json', ...settings(experiment), ...args);
  const apply = (chart, ...args) => helm('upgrade', '--install', name, chart, ...values, ...args);
  return {
    forward,
    cli,
    start,
    startCli,
    apply,
    deploy: (chart, ...args) => apply(chart, '--wait', '--timeout', '5m', ...args),
    run: (experiment) => resultOf(start(experiment)),
    runs: async () => JSON.parse((await cli('runs', 'list', '--json')).stdout),
    fetch: async (id) => JSON.parse((await cli('runs', 'fetch', id, '--json')).stdout),
    secret: async () => JSON.parse(await kubectl('get', 'secret', `${name}-credentials`, '-o', 'json')).data,
    async peerUids() {
      const selector = `app.kubernetes.io/instance=${name},app.kubernetes.io/component=peer`;
      const { items } = JSON.parse(await kubectl('get', 'pods', '--selector', selector, '-o', 'json'));
      return Object.fromEntries(items.map(({ metadata }) => [metadata.name, metadata.uid]));
    },
    /** The series of a PromQL query, each as its numbers since a time, or else as its number now. */
    async prometheus() {
      const address = await forward(`service/${name}-prometheus`, 9090);
      return async (query, sinceMs) => {
        const range = sinceMs && { start: sinceMs / 1000, end: Date.now() / 1000, step: 1 };
        const url = `http://${address}/api/v1/query${range ? '_range' : ''}?${new URLSearchParams({ query, ...range })}`;
        const { data, error } = await (await fetch(url)).json();
        if (error) throw new Error(`${query}: ${error}`);
        return data.result.map(({ value, values }) => (range ? values.map(([, v]) => Number(v)) : Number(value[1])));
      };
    },
  };
}

/** The result that a CLI started with `--json` prints, with its run's id and the exit code. */
export async function resultOf({ done }) {
  const { stdout, stderr, code } = await done;
  if (stdout === '') throw new Error(`kindred printed no result:\n${stderr}`);
  return { ...JSON.parse(stdout), code, id: /submitted run ([\w-]+)/.exec(stderr)?.[1] };
}
