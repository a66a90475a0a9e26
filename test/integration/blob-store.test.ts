import { randomBytes } from 'node:crypto';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { BlobStore } from '../../services/backends/pods/control/blob-store.js';
import { Bus } from '../../services/backends/pods/control/bus.js';
import { startLocalNats } from '../../services/backends/pods/launch/local-nats.js';
import { needsNats } from '../support/nats.js';

beforeEach(needsNats);

async function openStore() {
  const nats = await startLocalNats();
  const bus = await Bus.connect(nats);
  onTestFinished(() => bus.connection.close().finally(nats.stop));
  const storedBytes = async () => (await (await bus.connection.jetstreamManager()).getAccountInfo()).storage;
  return { blobs: new BlobStore(bus, 'test'), storedBytes };
}

describe('a blob store in JetStream', () => {
  it('gives back the last value of any size', async () => {
    const { blobs } = await openStore();
    for (const size of [3_000_000, 0, 2 ** 19, 2 ** 19 + 1, 5]) {
      const value = randomBytes(size);
      await blobs.put('a.b', value);
      expect((await blobs.get('a.b')).equals(value)).toBe(true);
    }
    expect([await blobs.keys('*.b'), await blobs.get('a.c')]).toEqual([['a.b'], undefined]);
  });

  it('gives the room of what is overwritten or deleted back to the volume', async () => {
    const { blobs, storedBytes } = await openStore();
    await blobs.put('kept.x', randomBytes(100));
    const before = await storedBytes();
    for (const key of ['gone.x', 'gone.x', 'gone.y.1']) await blobs.put(key, randomBytes(1_500_000));
    await blobs.delete('gone');
    expect([await storedBytes(), await blobs.keys('*.*')]).toEqual([before, ['kept.x']]);
  });
});
