import { describe, expect, it } from 'vitest';
import { ControlRpc } from '../../services/backends/pods/control/control-rpc.js';
import { HEARTBEAT_MS, LEASE_MS } from '../../services/backends/pods/control/messages.js';
import { Directory, SILENCE_MS } from '../../services/backends/pods/fleet/directory.js';
import { Membership } from '../../services/backends/pods/fleet/membership.js';
import { Waves } from '../../services/backends/pods/fleet/waves.js';
import { Pump } from '../../services/backends/pods/peer/pump.js';
import { sleep } from '../../services/foundation/clock.js';
import { unguarded } from '../../services/host/plugins/guard.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { VirtualProcess, World } from '../support/virtual-world.js';

const rpcOf = (process) => new ControlRpc(process.transport, process.openBlobs, process.clock);

/** An orchestrator's directory, and pods that answer every command and keep a list of them. */
function controlPlane() {
  const world = new World();
  const rpc = rpcOf(new VirtualProcess(world));
  const directory = new Directory(rpc, 'build');
  async function startPod(pod, incarnation, build = 'build') {
    const process = Object.assign(new VirtualProcess(world), { obeyed: [] });
    const [own, heartbeat] = [rpcOf(process), { pod, incarnation, build, startedAtMs: world.nowMs }];
    const beat = () => {
      own.announce(heartbeat);
      process.clock.after(HEARTBEAT_MS, beat);
    };
    own.serve(heartbeat, async (_, command) => {
      process.obeyed.push(command.step?.epoch ?? command.kind);
      return {};
    });
    beat();
    await world.pass(10);
    return process;
  }
  async function membershipOf(pods, term = 0) {
    const membership = new Membership({ rpc, directory }, { run: 'run', term });
    await world.settled(Promise.all(pods.map((pod) => membership.enlist(pod, { settle: {} }))));
    return membership;
  }
  return { world, directory, startPod, membershipOf };
}

describe('the directory', () => {
  it('gives a pod up after its silence, and takes it back when it is heard', async () => {
    const { world, directory, startPod } = controlPlane();
    (await startPod(0, 'a')).freeze(SILENCE_MS + 2000);
    const seen = [];
    for (const ms of [SILENCE_MS - 1000, 2000, 2000]) seen.push(await world.pass(ms).then(() => directory.alive(0)));
    expect(seen.map(Boolean)).toEqual([true, false, true]);
  });

  it('lets no pod die of an outage of NATS, and none come back to life by it', async () => {
    const { world, directory, startPod } = controlPlane();
    await startPod(0, 'a');
    (await startPod(1, 'b')).isAlive = false;
    await world.pass(SILENCE_MS + 1000);
    world.restartNats(4 * SILENCE_MS);
    await world.pass(3 * SILENCE_MS);
    expect([0, 1].map((pod) => directory.alive(pod)?.incarnation)).toEqual(['a', undefined]);
  });

  it('prefers a replacement to an older incarnation that is still heard, and counts no condemned one', async () => {
    const { world, directory, startPod } = controlPlane();
    await startPod(0, 'old');
    directory.condemn(0);
    await world.pass(2000);
    expect(directory.alive(0)).toBeUndefined();
    await startPod(0, 'new');
    await world.pass(2000);
    expect(directory.alive(0).incarnation).toBe('new');
  });

  it('hears a pod of another build, but does not count it', async () => {
    const { directory, startPod } = controlPlane();
    await startPod(0, 'a', 'other');
    expect([directory.alive(0), directory.heard(0).build]).toEqual([undefined, 'other']);
  });
});

describe('the membership', () => {
  const step = (epoch) => () => ({ step: { epoch } });

  it('has each command carried out once and in order, however many messages are lost', async () => {
    const { world, startPod, membershipOf } = controlPlane();
    const pod = await startPod(0, 'a');
    const membership = await membershipOf([0]);
    world.loss = 0.3;
    for (const epoch of [1, 2, 3, 4, 5, 6, 7, 8]) await world.settled(membership.tell(step(epoch)));
    expect(pod.obeyed.slice(1)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  it('drops a member that was replaced, reports it once, and commands the replacement nothing', async () => {
    const { world, startPod, membershipOf } = controlPlane();
    await startPod(0, 'a');
    const doomed = await startPod(1, 'b');
    const membership = await membershipOf([0, 1]);
    doomed.isAlive = false;
    const telling = membership.tell(step(1));
    const replacement = await startPod(1, 'c');
    expect([...(await world.settled(telling)).keys()]).toEqual([0]);
    expect([membership.takeLost(), membership.takeLost()]).toMatchObject([[{ incarnation: 'b' }], []]);
    expect(replacement.obeyed).toEqual([]);
  });

  it('of an orchestrator that has been replaced is not obeyed', async () => {
    const { world, startPod, membershipOf } = controlPlane();
    const pod = await startPod(0, 'a');
    const [old, current] = [await membershipOf([0]), await membershipOf([0], 1)];
    await expect(world.settled(old.tell(step(1)))).rejects.toThrow('pod 0 has not answered');
    await world.settled(current.tell(step(2)));
    expect(pod.obeyed.slice(2)).toEqual([2]);
  });
});

describe('a wave', () => {
  const IDLE = { hasMessages: false, nextTimerMs: Infinity, sentTo: [0, 0], receivedFrom: [0, 0], busyMs: 0 };

  /** Each poll gets the next pair of activities, and the last for ever. */
  function wavesHearing(...polls) {
    const world = new World();
    const { clock } = new VirtualProcess(world);
    const commands = [];
    const tell = async (commandFor) => {
      const activities = polls[Math.min(commands.length, polls.length - 1)];
      commands.push(commandFor(0));
      await sleep(clock, 100);
      return new Map(activities.map((activity, pod) => [pod, { activity: { ...IDLE, ...activity } }]));
    };
    const waves = new Waves({ tell, roster: [], version: 0 }, resolveExperiment({}, new Registry()), 2, clock);
    return { commands, run: () => world.settled(waves.run(() => ({ actors: [] }))) };
  }

  it('is not over while a message is in transit between idle pods', async () => {
    const sent = { sentTo: [0, 1] };
    const { commands, run } = wavesHearing(
      [sent, {}],
      [sent, { hasMessages: true, receivedFrom: [1] }],
      [sent, { receivedFrom: [1] }],
    );
    expect([(await run()).lostInTransit, commands.length]).toEqual([0, 3]);
  });

  it('does not wait for what was sent to a dead pod', async () => {
    const { commands, run } = wavesHearing([{ sentTo: [0, 7] }]);
    expect([(await run()).lostInTransit, commands.length]).toEqual([0, 1]);
  });

  it('skips to a distant timer in a new epoch, but waits for one that could fire within a lease', async () => {
    const { commands, run } = wavesHearing(
      [{ nextTimerMs: LEASE_MS }, {}],
      [{ nextTimerMs: 9000 }, { nextTimerMs: 4000 }],
      [{}, {}],
    );
    await run();
    expect(commands.map(({ step }) => step?.epoch)).toEqual([1, undefined, 2]);
    expect(commands[2].step.skipMs).toSatisfy((ms) => ms >= 4000 && ms < 5000);
  });

  it('writes off messages that never arrive, and fails when wave after wave loses some', async () => {
    const { run } = wavesHearing([{ sentTo: [0, 3] }, {}]);
    for (let wave = 1; wave < 5; wave++) expect((await run()).lostInTransit).toBe(3);
    await expect(run()).rejects.toThrow('cannot reach each other');
  });

  it('that never comes to rest fails at its deadline', async () => {
    await expect(wavesHearing([{ hasMessages: true }, {}]).run()).rejects.toThrow('did not come to rest');
  });
});

describe('the pump', () => {
  /** A host with nothing but timers. */
  function pumpWith(dueTimes, afterSlice = () => {}) {
    const world = new World();
    const fired = [];
    const host = {
      pendingMessages: 0,
      nextDueMs: () => dueTimes[fired.length] ?? Infinity,
      advance(untilMs) {
        while (host.nextDueMs() <= untilMs) fired.push(world.nowMs);
      },
    };
    const pump = new Pump(host, new VirtualProcess(world).clock, unguarded, afterSlice);
    pump.allow();
    pump.feed(() => {});
    return { world, pump, fired };
  }

  it('fires timers on time, and rests once none is near', async () => {
    const { world, pump, fired } = pumpWith([30, 120, 5000]);
    await world.settled(pump.rest(250));
    expect([fired, world.nowMs]).toEqual([[30, 120], 120]);
  });

  it('stands still once nobody asks, and goes on from there', async () => {
    const { world, pump, fired } = pumpWith([LEASE_MS + 100]);
    await world.pass(60_000);
    expect([fired, pump.nowMs()]).toEqual([[], LEASE_MS]);
    await world.settled(pump.rest(250));
    expect(fired).toEqual([60_100]);
  });

  it('fires at once what a skip passes', async () => {
    const { world, pump, fired } = pumpWith([5000]);
    pump.allow(5000);
    await world.settled(pump.rest(250));
    expect(fired).toEqual([0]);
  });

  it('does nothing more after a fault, and reports it', async () => {
    const { world, pump, fired } = pumpWith([30], () => {
      throw new Error('boom');
    });
    await expect(world.settled(pump.rest(250))).rejects.toThrow('boom');
    await world.pass(100);
    expect(fired).toEqual([]);
  });
});
