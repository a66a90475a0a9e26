import { setImmediate as nextTurn } from 'node:timers/promises';
import { readInputs } from '../data/read-inputs.js';
import { InputError } from '../foundation/input-error.js';
import { isOver } from '../orchestrator/run-record.js';
import type { Backend } from '../run/job.js';
import type { ExperimentOptions } from './options.js';
import { announceRelease, reachOrchestrator } from './orchestrator-access.js';

/** Reads the data here, uploads it to the release, and follows the run. */
export async function openCluster(options: ExperimentOptions): Promise<Backend> {
  if (options.plugin) {
    throw new InputError('--plugin: a release loads its own; add it with `helm upgrade --set-file plugins.NAME=FILE`');
  }
  if (options.pods) throw new InputError("--pods: a release has its own count, in the chart's peer.replicas");
  const { client, close } = await reachOrchestrator(announceRelease(options));
  return {
    resolve: (document) => client.resolve(document),
    async run({ experiment }, listener = {}) {
      const inputs = await readInputs(experiment, listener.onNotice);
      // Lets a Ctrl-C from while the data was read be heard.
      await nextTurn();
      if (listener.signal?.aborted) throw new Error('stopped before anything was submitted');
      const { id } = await client.submit({ experiment, inputs });
      const ahead = (await client.list())
        .filter((run) => run.kind !== 'demo' && !isOver(run))
        .findIndex((run) => run.id === id);
      listener.onNotice?.(`submitted run ${id}${ahead > 0 ? `, behind ${ahead} more` : ''}`);
      return { result: await client.result(id, true, listener) };
    },
    close,
  };
}
