import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { readInputs } from '../../data/read-inputs.js';
import { InputError, messageOf, stackOf } from '../../foundation/input-error.js';
import { Registry } from '../../host/plugins/registry.js';
import type { Job } from '../../run/job.js';
import type { Entry } from '../../run/journal.js';
import { checkAsker, type Recommendations, recommend } from '../../run/recommend.js';
import { Run } from '../../run/run.js';
import { guardWith } from './pulse.js';
import { SimulatedFleet } from './simulated-fleet.js';

export interface WorkerData {
  readonly job: Job;
  readonly pulse: Int32Array;
}

export type WorkerMessage =
  | { readonly kind: 'entry'; readonly entry: Entry }
  | { readonly kind: 'notice' | 'refused' | 'failed'; readonly text: string }
  | { readonly kind: 'complete'; readonly recommendations: Recommendations | undefined };

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

async function simulate({ job, pulse }: WorkerData): Promise<Recommendations | undefined> {
  const { experiment, request } = job;
  const startedMs = performance.now();
  const registry = await Registry.load(job.plugins);
  const inputs = await readInputs(experiment, (text) => post({ kind: 'notice', text }));
  if (request) checkAsker(inputs.dataset, request);
  const guard = guardWith(pulse);
  const fleet = new SimulatedFleet(experiment, registry, guard);
  const record = async (entry: Entry): Promise<void> => {
    // A plug-in's rejected promise ends the thread here, before its round counts.
    await nextTurn();
    post({ kind: 'entry', entry });
  };
  const run = new Run({ experiment, inputs, registry, fleet, on: 'sim', startedMs, guard, record });
  await run.execute();
  return request && recommend(run, request);
}

try {
  post({ kind: 'complete', recommendations: await simulate(workerData) });
} catch (error) {
  post(
    error instanceof InputError
      ? { kind: 'refused', text: messageOf(error) }
      : { kind: 'failed', text: stackOf(error) },
  );
}
