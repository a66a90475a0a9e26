import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { total } from '../../support/agreement.js';
import { CHART, createNamespace, eventually, helm, kubectl, namespace, releaseNamed } from '../../support/cluster.js';
import { medians, report } from '../measure.js';

const SOAK_MINUTES = 20;
const release = releaseNamed('kindred');
const secondsSince = (startedMs) => (Date.now() - startedMs) / 1000;
const memoryOf = (component) => `sum(process_resident_memory_bytes{component="${component}"}) / 1e6`;

async function uninstall() {
  await helm('uninstall', 'kindred', '--wait', '--ignore-not-found');
  await kubectl('delete', 'pvc,pod', '--all');
}

async function timeRelease(name, pods, experiment) {
  await release.deploy(CHART, '--set', `peer.replicas=${pods},demo.enabled=false`);
  const query = await release.prometheus();
  report(name, await medians(() => timeRun(experiment, query)));
}

async function timeRun(experiment, query) {
  const startedMs = Date.now();
  const result = await release.run(experiment);
  const seconds = secondsSince(startedMs);
  expect(result.status).toBe('complete');
  const peak = async (expression) => Math.max(...(await query(expression, startedMs)).flat());
  return {
    seconds,
    recall: result.final.recall,
    timeouts: total(result, 'timeouts'),
    allPeerPodsMB: await peak(memoryOf('peer')),
    largestPeerPodMB: await peak('max(process_resident_memory_bytes{component="peer"}) / 1e6'),
    orchestratorMB: await peak(memoryOf('orchestrator')),
  };
}

beforeAll(createNamespace);
afterEach(uninstall);
afterAll(() => kubectl('delete', 'namespace', namespace, '--wait=false'));

it('install', async () => {
  const measure = async () => {
    await uninstall();
    const startedMs = Date.now();
    await release.deploy(CHART);
    const query = await release.prometheus();
    await eventually(async () => expect(await query('kindred_mae')).toHaveLength(1));
    return { seconds: secondsSince(startedMs) };
  };
  report('from helm install to a first MAE in Prometheus', await medians(measure));
});

it('dense', () =>
  timeRelease('10,000 synthetic peers on 8 pods', 8, { 'data.users': 10_000, 'protocol.name': 'referral' }));

it('sparse', () => timeRelease('40 pods of one synthetic peer', 40, { 'data.users': 40, 'protocol.name': 'referral' }));

it.runIf(process.env.KINDRED_SOAK)('soak', async () => {
  await release.deploy(CHART);
  const query = await release.prometheus();
  const nats = await release.forward('kindred-nats-0', 8222);
  const chaos = release.cli('chaos', '--every', '30', '--times', `${2 * SOAK_MINUTES}`, '--seed', '1');
  for (let minute = 2; minute <= SOAK_MINUTES; minute += 2) {
    await sleep(120_000);
    const peak = async (expression) => (await query(`max_over_time((${expression})[2m:2s])`))[0];
    report(`minute ${minute}`, {
      peersMB: await peak(memoryOf('peer')),
      orchestratorMB: await peak(memoryOf('orchestrator')),
      jetStreamKB: (await (await fetch(`http://${nats}/jsz`)).json()).storage / 1000,
      natsMB: (await (await fetch(`http://${nats}/varz`)).json()).mem / 1e6,
      activeSeries: await peak('count({job="kindred"})'),
    });
  }
  expect((await chaos).code).toBe(0);
  expect((await release.runs()).map(({ state }) => state)).toEqual(['running']);
});
