import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { credentials, status } from '@grpc/grpc-js';
import { connect } from 'nats';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { MESH_OPTIONS, Mesh } from '../../services/backends/pods/peer/mesh-service.js';
import { expectAgreement, simulated, total } from '../support/agreement.js';
import { scratch } from '../support/cli.js';
import {
  CHART,
  createNamespace,
  deleteNamespace,
  eventually,
  helm,
  kubectl,
  namespace,
  releaseNamed,
  resultOf,
  SIGNAL_COMMAND,
  signal,
} from '../support/cluster.js';
import { u1 } from '../support/movielens.js';

const FULL_SIZE = { data: u1 ?? { source: 'synthetic' } };
const SMALL = { 'data.users': 200, rounds: 10 };
/** Slow enough for a test to act while it runs. */
const PACED = { 'data.users': 120, rounds: 16, roundSeconds: 0.5, 'churn.downtimeRounds': 2 };

const LATENCY_MS = 200;
/** Few peers and long delays, so that the machine's speed is lost in them. */
const ON_CLOCKS = {
  schedule: 'clocks',
  roundSeconds: 2,
  'data.users': 100,
  network: { latencyMs: LATENCY_MS, jitterMs: 50, uploadKbps: 2000 },
  'evaluation.rankEvery': 4,
};

const release = releaseNamed('kindred');
const deployMain = (pods) => release.deploy(CHART, '--set', `peer.replicas=${pods},experiment.data.users=200`);
const kinds = (result) => result.events.map(({ kind, planned }) => `${planned ? '' : 'unplanned '}${kind}`);
/** A finished run, which must outlive everything that the later tests do. */
let earlier = null;

async function runEarlier() {
  earlier ??= await release.run(SMALL);
}

async function expectEarlierKept() {
  const { code, id, ...result } = earlier;
  expect(await release.fetch(id)).toEqual(result);
}

async function startPaced(changes = {}) {
  const running = release.start({ ...PACED, ...changes });
  await running.said(/round 4\//);
  return running;
}

beforeAll(async () => {
  await createNamespace();
  await deployMain(8);
});
afterAll(deleteNamespace);

describe('a release in a restricted namespace', () => {
  it('shows a demo in Prometheus, serves a guest in it, and goes back to it after helm test', async () => {
    const query = await release.prometheus();
    await eventually(async () => expect((await query('kindred_mae{run="demo"}'))[0]).toBeGreaterThan(0.5));
    const file = join(scratch(), 'mine.csv');
    writeFileSync(file, Array.from({ length: 40 }, (_, item) => `${item + 1},${1 + (item % 5)}\n`).join(''));
    const guest = await release.cli('recommend', '--on', 'cluster', '--json', '--ratings', file);
    expect(JSON.parse(guest.stdout).items).toHaveLength(10);
    await helm('test', 'kindred');
    await eventually(async () => {
      const runs = await release.runs();
      expect(runs.map(({ kind, state }) => `${kind} ${state}`).slice(-2)).toEqual(['test complete', 'demo running']);
    });
  });

  it('agrees with the simulator on the paper’s system, and tells Prometheus', async () => {
    const result = await release.run(FULL_SIZE);
    expectAgreement(result, await simulated(FULL_SIZE));
    expect(result).toMatchObject({ code: 0, experiment: { pods: 8 }, environment: { on: 'cluster' } });
    expect(total(result, 'timeouts')).toBe(0);
    const query = await release.prometheus();
    const { mae, recall, messages, bytes } = result.final;
    const expected = { mae, recall, messages_total: messages, message_bytes_total: bytes };
    for (const [name, value] of Object.entries(expected)) {
      await eventually(async () => expect(await query(`sum(kindred_${name}{run="${result.id}"})`)).toEqual([value]));
    }
    expect((await release.runs()).filter(({ state }) => state === 'running')).toEqual([]);
  });

  it('recommends for a user, and for someone who joins with their own ratings', async () => {
    const ask = async (...args) =>
      JSON.parse((await release.cli('recommend', '--on', 'cluster', '--json', ...args)).stdout);
    const forUser = await ask('--user', '1');
    expect(forUser.items).toHaveLength(10);
    const file = join(scratch(), 'mine.csv');
    writeFileSync(file, forUser.items.map(({ item }, place) => `${item},${1 + (place % 5)}\n`).join(''));
    const forGuest = await ask('--ratings', file);
    expect(forGuest.items).toHaveLength(10);
    expect(forGuest.items.filter(({ item }) => forUser.items.some((rated) => rated.item === item))).toEqual([]);
    expect(await ask('--user', '1', '--user', '2')).toMatchObject([forUser, { items: expect.any(Array) }]);
  });

  it.each(['referral', 'vicinity', 'random'])('agrees with the simulator on %s', async (name) => {
    const experiment = { ...SMALL, 'protocol.name': name, 'predictor.name': 'ridge' };
    const result = await release.run(experiment);
    expectAgreement(result, await simulated(experiment));
    expect(total(result, 'timeouts')).toBe(0);
  });

  it('heals after 2 of 8 pods are deleted, with the dip in Prometheus', async () => {
    const [startedMs, uidsBefore] = [Date.now(), await release.peerUids()];
    const calm = { 'data.users': 300, rounds: 26, roundSeconds: 0.8 };
    const result = await release.run({ ...calm, 'churn.kills': [{ round: 10, pods: 2, downtimeRounds: 5 }] });
    expect(result.status).toBe('complete');
    expect(result.events).toMatchObject([
      { round: 10, kind: 'pod-kill' },
      { round: 15, kind: 'pod-return' },
    ]);
    const replaced = Object.entries(await release.peerUids()).filter(([name, uid]) => uid !== uidsBefore[name]);
    expect(replaced.map(([name]) => name)).toEqual(result.events[0].pods.map((pod) => `kindred-peer-${pod}`));
    expect(result.final.recall).toBeGreaterThan((await simulated(calm)).final.recall - 0.07);

    const query = await release.prometheus();
    const [online] = await query(`kindred_peers_online{run="${result.id}"}`, startedMs);
    const { users } = result.data;
    expect([online[0], Math.min(...online), online.at(-1)]).toEqual([users, users - result.events[0].peers, users]);
  });
});

describe('on clocks', () => {
  it('a run agrees with the simulator, in search latency too', async ({ skip }) => {
    const experiment = { ...ON_CLOCKS, rounds: 8 };
    const real = await release.run(experiment);
    const simulation = await simulated({ ...experiment, pods: 8 });
    expect([real.status, real.error]).toEqual(['complete', null]);
    skip(total(real, 'lagMs') / experiment.rounds > LATENCY_MS, 'this machine could not keep real time');
    expect(Math.abs(real.final.mae - simulation.final.mae)).toBeLessThan(0.01);
    expect(Math.abs(real.final.recall - simulation.final.recall)).toBeLessThan(0.05);
    expect(Math.abs(total(real, 'searchP50Ms') / total(simulation, 'searchP50Ms') - 1)).toBeLessThan(0.15);
  });

  it('a pod deleted in mid-search stalls no other peer, with the healing in Prometheus and data in every panel', async () => {
    const startedMs = Date.now();
    const running = release.start({ ...ON_CLOCKS, rounds: 24, 'churn.downtimeRounds': 6 });
    await running.said(/round 6\//);
    await kubectl('delete', 'pod', 'kindred-peer-1', '--wait=false');
    const { id, status, events, rounds, final } = await resultOf(running);
    expect([status, ...kinds({ events })]).toEqual(['complete', 'unplanned pod-kill', 'unplanned pod-return']);
    const sent = rounds.slice(3).map(({ ledger }) => ledger.sent);
    expect(Math.min(...sent)).toBeGreaterThan(0.5 * Math.max(...sent));
    expect(final).toMatchObject({ online: 100, deadNeighbours: 0, recall: expect.toSatisfy((it) => it > 0.85) });

    const query = await release.prometheus();
    await eventually(async () => expect(await query(`kindred_round{run="${id}"}`)).toEqual([24]));
    const [dead] = await query(`kindred_dead_neighbours{run="${id}"}`, startedMs);
    expect([dead[0], Math.max(...dead) > 0, dead.at(-1)]).toEqual([0, true, 0]);
    const variables = { namespace, release: 'kindred', run: id, __rate_interval: '8s' };
    const folder = join(CHART, 'dashboards');
    const text = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
    const expressions = [...text.join().matchAll(/"expr": (".*"),?$/gm)].map(([, quoted]) => JSON.parse(quoted));
    expect(expressions.length).toBeGreaterThan(30);
    for (const expression of expressions) {
      const series = await query(
        expression.replace(/\$(\w+)/g, (_, name) => variables[name]),
        startedMs,
      );
      // This protocol names no counters, and recall may not have been steady yet when the pod went.
      if (!/protocol_events|recovery/.test(expression))
        expect(series.flat().some(Number.isFinite), expression).toBe(true);
    }
  });
});

describe('faults', () => {
  beforeEach(runEarlier);

  it('holds the victims of kindred chaos offline for its downtime', async () => {
    const running = await startPaced({ rounds: 24 });
    const { stdout, stderr } = await release.cli('chaos', '--share', '25%', '--downtime', '3', '--seed', '7');
    const result = await resultOf(running);
    const victims = [...stdout.matchAll(/kindred-peer-(\d)/g)].map(([, pod]) => Number(pod));
    expect(stderr).toContain(`namespace ${namespace}`);
    expect([result.status, victims.length]).toEqual(['complete', 2]);
    for (const pod of victims) {
      const [kill, back] = result.events.filter(({ pods }) => pods.includes(pod));
      expect([kill.kind, kill.planned, back.round - kill.round]).toEqual(['pod-kill', false, 3]);
    }
  });

  it('finishes a run in which every peer pod is deleted at once', async () => {
    const running = await startPaced();
    await kubectl('delete', 'pod', '--selector', 'app.kubernetes.io/component=peer', '--wait=false');
    const result = await resultOf(running);
    expect([result.status, result.final.online]).toEqual(['complete', 120]);
    expect(total(result, 'left')).toBe(120);
    expect(result.final.recall).toBeGreaterThan(0.8);
  });

  it.runIf(SIGNAL_COMMAND)('finishes a run in which a peer process freezes, and fences it when it thaws', async () => {
    const health = `http://${await release.forward('kindred-peer-2', 9100)}/healthz`;
    expect((await fetch(health)).status).toBe(200);
    const running = await startPaced({ 'churn.downtimeRounds': 4 });
    await signal('SIGSTOP', 'kindred-peer-2');
    await expect(fetch(health, { signal: AbortSignal.timeout(3000) })).rejects.toThrow(/timeout/);
    await running.said(/unplanned pod-kill/);
    await signal('SIGCONT', 'kindred-peer-2');
    const result = await resultOf(running);
    expect([result.status, ...kinds(result)]).toEqual(['complete', 'unplanned pod-kill', 'unplanned pod-return']);
    expect(result.final).toMatchObject({ online: 120, ledger: { complete: true, dropped: 0 } });
  });

  it('keeps its runs and its queue when NATS and the orchestrator are both replaced', async () => {
    const running = await startPaced({ rounds: 500 });
    const [, id] = await running.said(/submitted run ([\w-]+)/);
    const queued = release.start(SMALL);
    await queued.said(/behind 1 more/);
    await kubectl('delete', 'pod', 'kindred-nats-0', 'kindred-orchestrator-0');
    await running.said(/orchestrator restarted[\s\S]*online/);
    await release.cli('runs', 'stop', id);
    expect((await release.fetch(id)).rounds).toEqual((await resultOf(running)).rounds);
    expect((await resultOf(queued)).status).toBe('complete');
    await expectEarlierKept();
  });

  it('lets a run outlive Ctrl-C and helm test, until it is stopped', async () => {
    const running = await startPaced({ rounds: 500 });
    running.child.kill('SIGINT');
    const { id, error, rounds } = await resultOf(running);
    expect(error).toContain(`kindred runs follow ${id}`);
    await helm('test', 'kindred');
    expect((await release.runs()).at(-1)).toMatchObject({ id, state: 'running' });
    expect((await release.cli('runs', 'stop', id)).stdout).toContain('interrupted');
    const stopped = JSON.parse((await release.cli('runs', 'follow', '--json')).stdout);
    expect(stopped.rounds.length).toBeGreaterThan(rounds.length);
    await release.cli('runs', 'delete', id);
    expect(await release.cli('runs', 'fetch', id)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no run'),
    });
  });
});

describe('credentials', () => {
  beforeEach(runEarlier);

  it('are asked for by NATS, a peer and the orchestrator', async () => {
    const servers = await release.forward('service/kindred-nats', 4222);
    await expect(connect({ servers, reconnect: false })).rejects.toThrow(/authorization/i);
    const mesh = new Mesh(await release.forward('kindred-peer-0', 7000), credentials.createInsecure(), MESH_OPTIONS);
    const refusal = await new Promise((resolve) => mesh.deliver(resolve).end());
    mesh.close();
    expect(refusal.code).toBe(status.UNAUTHENTICATED);
    expect((await fetch(`http://${await release.forward('kindred-orchestrator-0', 8080)}/runs`)).status).toBe(401);
  });

  it('reach no log and no result', async () => {
    const logs = await kubectl('logs', '--selector', 'app.kubernetes.io/instance=kindred', '--tail=-1');
    expect(logs).toContain('ready');
    const secrets = Object.entries(await release.secret()).filter(([key]) => key !== 'nats-user');
    for (const [, encoded] of secrets) expect(logs + JSON.stringify(earlier)).not.toContain(atob(encoded));
  });
});

describe('the chart', () => {
  beforeEach(runEarlier);

  it('upgrades to another pod count, with its credentials and results', async () => {
    const secret = await release.secret();
    await deployMain(3);
    expect(await release.secret()).toEqual(secret);
    expect(await release.run(SMALL)).toMatchObject({ status: 'complete', experiment: { pods: 3 } });
    await expectEarlierKept();
  });

  it('installs from its package beside the first release, and refuses runs once its volume is full', async () => {
    const folder = scratch();
    await helm('package', CHART, '--destination', folder);
    const other = releaseNamed('kindred-other');
    const small =
      'peer.replicas=2,demo.enabled=false,prometheus.enabled=false,grafana.enabled=false,nats.storage.size=4Mi';
    await other.deploy(join(folder, readdirSync(folder)[0]), '--set', small);
    const uids = await release.peerUids();
    const [first, second] = await Promise.all([release.run(SMALL), other.run(SMALL)]);
    expect([first, second].map((result) => [result.status, result.experiment.pods])).toEqual([
      ['complete', 3],
      ['complete', 2],
    ]);
    const refused = await other.start({ ...SMALL, rounds: 1000 }).done;
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('results volume is full') });
    expect((await other.runs()).map(({ id }) => id)).toEqual([second.id]);
    expect((await other.run({ ...SMALL, rounds: 2 })).status).toBe('complete');
    await other.cli('chaos', '--pods', '2');
    expect(await release.peerUids()).toEqual(uids);
    await helm('uninstall', 'kindred-other');
  });

  it('keeps the results through an uninstall, and says so', async () => {
    expect(await helm('uninstall', 'kindred', '--wait')).toMatch(/kept.*kindred-nats/s);
    await eventually(async () => expect(await kubectl('get', 'pods', '-o', 'name')).toBe(''));
    await deployMain(1);
    await expectEarlierKept();
  });
});
