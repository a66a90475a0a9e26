/** What an operator, a plug-in or the machines can do to a release. It is small, so that upgrades are quick. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { expectAgreement, simulated } from '../support/agreement.js';
import { scratch, settings } from '../support/cli.js';
import {
  CHART,
  createNamespace,
  deleteNamespace,
  eventually,
  kubectl,
  releaseNamed,
  resultOf,
  SIGNAL_COMMAND,
  signal,
} from '../support/cluster.js';
import { expectExportToMatch } from '../support/exports.js';

const SMALL = { 'data.users': 120, rounds: 3 };
const PACED = { 'data.users': 120, rounds: 8, roundSeconds: 1.5 };
const VALUES = 'peer.replicas=2,demo.enabled=false,prometheus.enabled=false,grafana.enabled=false';
const EXAMPLE = packagePath('deploy', 'plugins', 'introductions.mjs');
const PLUGINS = `plugins.example=${EXAMPLE},plugins.greedy=${packagePath('test', 'support', 'greedy-protocols.mjs')}`;

const release = releaseNamed('kindred');
const values = (...more) => [CHART, '--set', VALUES, '--set-file', PLUGINS, ...more];
const kindsOf = (list) => list.map(({ kind }) => kind);
const orchestratorLog = () => kubectl('logs', 'kindred-orchestrator-0');

beforeAll(async () => {
  await createNamespace();
  await release.deploy(...values());
});
afterAll(deleteNamespace);

describe('a run', () => {
  it('of a plug-in agrees with the simulator', async () => {
    const experiment = { 'data.users': 200, rounds: 10, 'protocol.name': 'introductions', 'predictor.name': 'ridge' };
    expectAgreement(await release.run(experiment), await simulated(experiment, '--plugin', EXAMPLE));
  });

  it('goes on from its journal after its orchestrator is killed, and agrees with an undisturbed one', async () => {
    const experiment = { 'data.users': 400, rounds: 16, roundSeconds: 0.5 };
    const out = join(scratch(), 'run');
    const running = release.start(experiment, '--export', '--out', out);
    await running.said(/round 3\//);
    await (SIGNAL_COMMAND
      ? signal('SIGKILL', 'kindred-orchestrator-0')
      : kubectl('delete', 'pod', 'kindred-orchestrator-0'));
    const [resumed, undisturbed] = [await resultOf(running), await release.run(experiment)];
    expectAgreement(resumed, undisturbed);
    expect(resumed.rounds.map(({ round }) => round)).toEqual(undisturbed.rounds.map(({ round }) => round));
    expect([resumed.code, kindsOf(resumed.incidents), resumed.events]).toEqual([0, ['orchestrator-restart'], []]);
    expect(resumed.final.exposure / undisturbed.final.exposure).toBeCloseTo(1, 1);
    expect(resumed.final.probed).toBeCloseTo(undisturbed.final.probed, 1);
    const again = join(scratch(), 'again');
    await release.cli('runs', 'fetch', resumed.id, '--out', again);
    for (const folder of [out, again]) expectExportToMatch(folder, resumed);
  });

  it('goes on through an upgrade of the orchestrator, and through a restart of NATS, which is no overload', async () => {
    const uids = await release.peerUids();
    const running = release.start({
      ...PACED,
      rounds: 2000,
      roundSeconds: 0.2,
      evaluateEvery: 1,
      'network.loss': 0.05,
    });
    const [, id] = await running.said(/submitted run ([\w-]+)[\s\S]*round 2\//);
    await release.deploy(...values('--set', 'orchestrator.cacheSize=1Gi'));
    await running.said(/orchestrator restarted[\s\S]*online/);
    await kubectl('delete', 'pod', 'kindred-nats-0', '--grace-period=0', '--force');
    await running.said(/NATS restarted[\s\S]*online/);
    await release.cli('runs', 'stop', id);
    const { incidents, events, testbed, rounds } = await resultOf(running);
    expect([...new Set(kindsOf(incidents))]).toEqual(['orchestrator-restart', 'nats-restart']);
    expect([events, testbed.overloaded, await release.peerUids()]).toEqual([[], false, uids]);
    expect(rounds.filter(({ round, ledger }, place) => round !== place + 1 || !ledger.complete)).toEqual([]);
    expect(await orchestratorLog()).toMatch(/run resumed[\s\S]*NATS restarted[\s\S]*run ended/);
  });

  it('waits for its pods when all are killed, and its sweep, resumed meanwhile, attaches and then reruns it', async () => {
    const out = join(scratch(), 'sweep');
    const args = ['run', '--on', 'cluster', '--json', '--out', out, ...settings({ ...PACED, 'sweep.seeds': [1] })];
    const before = (await release.runs()).length;
    const first = release.startCli(...args);
    const [, id] = await first.said(/submitted run ([\w-]+)[\s\S]*round 1\//);
    first.child.kill('SIGINT');
    await release.cli('chaos', '--share', '100%');
    await first.done;
    const { code, stderr } = await release.cli(...args);
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(`attached to run ${id}[^]*did not plan[^]*submitted run`),
    ]);
    const [struck, again, ...others] = (await release.runs()).slice(before);
    expect([struck.id, again.state, others]).toEqual([id, 'complete', []]);
    const { rounds, events } = await release.fetch(id);
    expect(rounds.filter(({ online, mae }) => online === 0 || mae === null)).toEqual([]);
    expect(events[0]).toMatchObject({ kind: 'pod-kill', planned: false, cause: 'was deleted' });
    expect(await orchestratorLog()).toMatch(/"cause":"was deleted".*"pod-kill"/);
  });
});

describe('memory', () => {
  it('is estimated, and a run that cannot fit is refused with the value to change', async () => {
    const { code, stderr } = await release.start({ 'data.users': 100_000 }).done;
    expect([code, stderr]).toEqual([2, expect.stringContaining('raise peer.resources.limits.memory to')]);
  });

  it('is bounded for messages that multiply, and free again once that run has failed', async () => {
    const result = await release.run({ ...SMALL, 'protocol.name': 'doubling', deadlineSeconds: 400 });
    expect(result).toMatchObject({ code: 1, status: 'failed', error: expect.stringContaining('messages pending') });
    for (const pod of ['kindred-peer-0', 'kindred-peer-1']) {
      const address = await release.forward(pod, 9100);
      await eventually(async () => {
        const metrics = await (await fetch(`http://${address}/metrics`)).text();
        const metric = (name) => Number(new RegExp(`^${name} (.*)`, 'm').exec(metrics)[1]);
        expect([metric('kindred_pending_messages'), metric('kindred_queue_bytes')]).toEqual([0, 0]);
        expect(metric('nodejs_heap_size_used_bytes')).toBeLessThan(64 * 2 ** 20);
      });
    }
  });

  it('that runs out in a pod fails the run, as overloaded', async () => {
    const result = await release.run({ ...PACED, rounds: 100, 'protocol.name': 'hoarding' });
    expect(result).toMatchObject({
      code: 1,
      status: 'failed',
      error: expect.stringMatching(/ran out of memory.*raise peer.resources.limits.memory/),
      testbed: { overloaded: true },
    });
  });
});

describe('a release', () => {
  it('with a broken plug-in still answers, and names the file', async () => {
    const broken = join(scratch(), 'broken.mjs');
    writeFileSync(broken, 'export default {');
    await release.apply(...values('--set-file', `plugins.broken=${broken}`));
    await kubectl('rollout', 'status', 'statefulset', 'kindred-orchestrator');
    const named = expect.stringMatching(/broken\.mjs: SyntaxError/);
    expect(await release.cli('runs', 'list')).toMatchObject({ code: 0, stderr: named });
    expect(await release.start(SMALL).done).toMatchObject({ code: 2, stderr: named });
  });

  it('with other plug-ins does not resume a sweep', async () => {
    const out = join(scratch(), 'sweep');
    const args = ['run', '--on', 'cluster', '--out', out, ...settings({ ...SMALL, 'sweep.seeds': [1] })];
    await release.deploy(...values('--set', 'plugins.more=export default []'));
    expect((await release.cli(...args)).code).toBe(0);
    await release.deploy(...values());
    expect(await release.cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('code has changed') });
  });

  it('that was scaled by hand says which pod a run waits for, and is put right by the upgrade it names', async () => {
    await kubectl('scale', 'statefulset', 'kindred-peer', '--replicas=1');
    await kubectl('wait', '--for=delete', 'pod/kindred-peer-1', '--timeout=2m');
    const running = release.start(SMALL);
    await running.said(/waiting for peer pods: .*pod 1 does not exist.*--force-conflicts/);
    await release.deploy(...values('--force-conflicts'));
    expectAgreement(await resultOf(running), await simulated(SMALL));
  });
});
