import { readFileSync } from 'node:fs';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { blobsOn } from '../../services/backends/pods/control/blob-store.js';
import { Bus } from '../../services/backends/pods/control/bus.js';
import { startLocalNats } from '../../services/backends/pods/launch/local-nats.js';
import { packagePath } from '../../services/foundation/package.js';
import { Archive } from '../../services/orchestrator/archive.js';
import { RunStore } from '../../services/orchestrator/run-store.js';
import { assembleResult } from '../../services/run/journal.js';
import { needsNats } from '../support/nats.js';
import { VirtualRelease } from '../support/virtual-release.js';

/** The JetStream messages of a 0.1.0 release with a complete, a running and a queued run, and what its CLI printed. */
const { streams, listed, fetched } = JSON.parse(
  readFileSync(packagePath('test', 'fixtures', 'volume-v1.json'), 'utf8'),
);
const [complete, running, queued] = listed;

beforeEach(needsNats);

async function volumeOfOldRelease() {
  const nats = await startLocalNats();
  const bus = await Bus.connect(nats);
  onTestFinished(() => bus.connection.close().finally(nats.stop));
  const manager = await bus.connection.jetstreamManager();
  for (const [name, messages] of Object.entries(streams)) {
    const prefix = `kindred.${nats.scope}.${name}`;
    await manager.streams.add({
      name: `kindred_${nats.scope}_${name}`,
      subjects: [`${prefix}.>`],
      max_msgs_per_subject: 1,
    });
    for (const [key, data] of Object.entries(messages))
      await manager.jetstream().publish(`${prefix}.${key}`, Buffer.from(data, 'base64'));
  }
  return blobsOn(bus);
}

it('lists and fetches whole the runs that 0.1.0 stored, and ends the one that it left running', async () => {
  const archive = await Archive.recover(new RunStore(await volumeOfOldRelease()));
  const resultOf = async ({ id }) => assembleResult((await archive.page(id, 0)).entries);
  expect(archive.list()).toEqual([complete, { ...running, state: 'interrupted' }, queued]);
  expect(await resultOf(complete)).toMatchObject(fetched[complete.id]);
  expect(await resultOf(running)).toMatchObject({ ...fetched[running.id], error: 'the orchestrator restarted' });
});

it('plays a run that was queued under 0.1.0', async () => {
  const openBlobs = await volumeOfOldRelease();
  const release = new VirtualRelease({ pods: 2 });
  for (const [name, messages] of Object.entries(streams)) {
    const keys = Object.keys(messages).map((key) => key.replace(/\.0$/, ''));
    const values = await Promise.all(keys.map(async (key) => [key, await openBlobs(name).get(key)]));
    release.world.stores.set(name, new Map(values));
  }
  const result = await (await release.start()).result(queued.id);
  expect(result).toMatchObject({ status: 'complete', formatVersion: 2, final: { round: 2, online: 12 } });
});
