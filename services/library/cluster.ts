import { setImmediate as nextTurn } from 'node:timers/promises';
import { Release } from '../backends/pods/launch/release.js';
import { sizeOf } from '../data/expected-size.js';
import { readInputs } from '../data/read-inputs.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import { Registry } from '../host/plugins/registry.js';
import { ApiClient } from '../orchestrator/api-client.js';
import { isOver, type RunRecord } from '../orchestrator/run-record.js';
import { folderSink } from '../run/export/files.js';
import type { Backend, JobListener, JobOutcome } from '../run/job.js';
import { checkMemory, fitting } from '../run/memory.js';
import type { ReleaseOptions, SharedOptions } from './options.js';

/** Says which release it is, since the kubeconfig decides much of that. */
export function openRelease(
  { release: name = 'kindred', namespace, context }: ReleaseOptions,
  onNotice?: (line: string) => void,
): Release {
  const release = new Release({ release: name, namespace, context }, onNotice);
  onNotice?.(`context ${release.context}, namespace ${release.namespace}, release ${release.name}`);
  return release;
}

export async function withOrchestrator<T>(release: Release, task: (client: ApiClient) => Promise<T>): Promise<T> {
  const { url, token, close } = await release.openTunnel();
  return task(
    new ApiClient(url, token, { onNotice: release.onNotice, whyUnreachable: () => release.troubleOfOrchestrator() }),
  ).finally(close);
}

/** A release's run as it stands or at its end, and if it is complete, its export. */
export async function bringHome(
  client: ApiClient,
  id: string,
  { wait, exportFolder }: { readonly wait: boolean; readonly exportFolder?: string },
  listener: JobListener,
): Promise<JobOutcome> {
  const result = await client.result(id, wait, listener);
  if (exportFolder !== undefined && result.status === 'complete') {
    await folderSink(exportFolder)(client.exportPages(id, listener)).catch((error: unknown) => {
      throw new Error(`the export did not arrive (${messageOf(error)}); the run is kept: \`kindred runs fetch ${id}\``);
    });
  }
  return { result };
}

/** A back end that reads the data here, uploads it to the release, and follows the run. */
export async function withCluster<T>(options: SharedOptions, task: (backend: Backend) => Promise<T>): Promise<T> {
  if (options.plugins?.length) {
    throw new InputError('--plugin: a release loads its own; add it with `helm upgrade --set-file plugins.NAME=FILE`');
  }
  return withOrchestrator(openRelease(options, options.onNotice), (client) =>
    task({
      registry: new Registry(),
      resolve: async (document) => fitting(await client.resolve(document), await client.room()),
      fingerprint: () => client.fingerprint(),
      async run(job, listener) {
        const earlier = (await client.list()).findLast((run) => job.ticket && run.ticket === job.ticket);
        const isAlive = earlier !== undefined && (!isOver(earlier) || earlier.state === 'complete');
        const isUsable = isAlive && (earlier.exports || job.exportFolder === undefined);
        const { id } = isUsable ? earlier : await submit(client, job, listener);
        const ahead = (await client.list())
          .filter((run) => run.kind !== 'demo' && !isOver(run))
          .findIndex((run) => run.id === id);
        listener.onNotice?.(
          `${isUsable ? 'attached to' : 'submitted'} run ${id}${ahead > 0 ? `, behind ${ahead} more` : ''}`,
        );
        return bringHome(client, id, { wait: true, exportFolder: job.exportFolder }, listener);
      },
    }),
  );
}

async function submit(
  client: ApiClient,
  job: Parameters<Backend['run']>[0],
  listener: JobListener,
): Promise<RunRecord> {
  const { experiment, ticket, exportFolder } = job;
  const inputs = await readInputs(experiment, listener.onNotice);
  checkMemory(experiment, sizeOf(inputs), await client.room());
  // Lets a Ctrl-C from while the data was read be heard.
  await nextTurn();
  if (listener.signal?.aborted) throw new Error('stopped before anything was submitted');
  return client.submit({ experiment, inputs }, { ticket, exports: exportFolder !== undefined });
}
