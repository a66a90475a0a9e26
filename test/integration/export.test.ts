import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { blobsOn } from '../../services/backends/pods/control/blob-store.js';
import { Bus } from '../../services/backends/pods/control/bus.js';
import { startLocalNats } from '../../services/backends/pods/launch/local-nats.js';
import { createApi } from '../../services/orchestrator/api.js';
import { ApiClient } from '../../services/orchestrator/api-client.js';
import { RunStore } from '../../services/orchestrator/run-store.js';
import { folderSink } from '../../services/run/export/files.js';
import { kindred, scratch, settings } from '../support/cli.js';
import { expectExportToMatch } from '../support/exports.js';
import { needsNats } from '../support/nats.js';

beforeEach(needsNats);

test('--export writes beside the result of a run on real pods', async () => {
  const small = settings({ 'data.users': 40, rounds: 2, pods: 2 });
  const { cwd, stdout } = await kindred(['run', '--on', 'local', '--export', '--json', ...small]);
  const [folder, ...others] = readdirSync(join(cwd, 'results'));
  expect(others).toEqual([]);
  expect(readdirSync(join(cwd, 'results', folder))).toContain('result.json');
  expectExportToMatch(join(cwd, 'results', folder), JSON.parse(stdout));
});

test('an export comes home from JetStream with pages larger than a NATS message, and never in part', async () => {
  const nats = await startLocalNats();
  const bus = await Bus.connect(nats);
  const store = new RunStore(blobsOn(bus));
  const api = createApi(() => ({ archive: { store, get: (id) => ({ id }) } }), 'token').listen(0, '127.0.0.1');
  onTestFinished(() => {
    api.close();
    return bus.connection.close().finally(nats.stop);
  });
  await once(api, 'listening');
  const client = new ApiClient(`http://127.0.0.1:${api.address().port}`, 'token');
  const texts = ['user\n', randomBytes(1_500_000).toString('hex')];
  async function* pages(fault) {
    for (const text of texts) yield { file: 'train.csv', text };
    if (fault) throw fault;
  }
  const folder = scratch();
  await expect(store.saveExport('run', pages(new Error('cut short')))).rejects.toThrow('cut short');
  await expect(folderSink(folder)(client.exportPages('run'))).rejects.toThrow(/has no export/);
  await store.saveExport('run', pages());
  await folderSink(folder)(client.exportPages('run'));
  expect(readFileSync(join(folder, 'train.csv'), 'utf8') === texts.join('')).toBe(true);
});
