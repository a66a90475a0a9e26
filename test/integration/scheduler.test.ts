import { pino } from 'pino';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { blobsOn } from '../../services/backends/pods/control/blob-store.js';
import { Bus } from '../../services/backends/pods/control/bus.js';
import { startLocalNats } from '../../services/backends/pods/launch/local-nats.js';
import { readInputs } from '../../services/data/read-inputs.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { Archive } from '../../services/orchestrator/archive.js';
import { RunExecutor } from '../../services/orchestrator/run-executor.js';
import { RunStore } from '../../services/orchestrator/run-store.js';
import { Scheduler } from '../../services/orchestrator/scheduler.js';
import { encodeSubmission } from '../../services/orchestrator/submission.js';
import { needsNats } from '../support/nats.js';

beforeEach(needsNats);

/** Two runs in the queue of a scheduler that has no pods and plays nothing. */
async function queueOfTwo() {
  const nats = await startLocalNats();
  const bus = await Bus.connect(nats);
  onTestFinished(() => bus.connection.close().finally(nats.stop));
  const archive = await Archive.recover(new RunStore(blobsOn(bus)));
  const scheduler = new Scheduler(new RunExecutor(undefined, archive, new Registry()), archive, {
    pods: 2,
    log: pino({ enabled: false }),
  });
  const experiment = scheduler.resolve({ data: { users: 20 } });
  const submission = encodeSubmission({ experiment, inputs: await readInputs(experiment) });
  for (const id of ['first', 'second', 'first']) await scheduler.submit(id, 'user', submission);
  return { bus, archive, scheduler };
}

describe('stopping a queued run', () => {
  it('leaves the upload of the run that has just begun, and is remembered after a restart', async () => {
    const { archive, scheduler } = await queueOfTwo();
    await archive.begin(archive.get('first'));
    await scheduler.stop('second');
    expect([await archive.store.upload('first'), await archive.store.upload('second')].map(Boolean)).toEqual([
      true,
      false,
    ]);
    const recovered = await Archive.recover(archive.store);
    expect(recovered.list().map(({ id, state }) => `${id} ${state}`)).toEqual(['first running', 'second interrupted']);
  });

  it('ends it even when that cannot be stored', async () => {
    const { bus, archive, scheduler } = await queueOfTwo();
    await bus.connection.close();
    await expect(scheduler.stop('second')).rejects.toThrow('NATS is not answering');
    expect(archive.get('second').state).toBe('interrupted');
  });
});
