import { setImmediate as nextTurn } from 'node:timers/promises';
import { InputError, stackOf } from '../../foundation/input-error.js';
import type { Guard } from '../../host/plugins/guard.js';
import { type Job, type JobListener, playJob, prepareJob } from '../../run/job.js';
import type { Entry } from '../../run/journal.js';
import type { Recommendations } from '../../run/recommend.js';
import { SimulatedFleet } from './simulated-fleet.js';

/** Simulates a job in this thread. A fault keeps its stack in its message, as it does when it comes from a pod. */
export async function playHere(
  job: Job,
  guard: Guard,
  keep: (entry: Entry) => void,
  { signal, onNotice }: JobListener,
): Promise<Recommendations | undefined> {
  const record = async (entry: Entry): Promise<void> => {
    // A plug-in's rejected promise ends the thread here, before its round counts.
    await nextTurn();
    keep(entry);
  };
  try {
    const prepared = await prepareJob(job, onNotice);
    const fleet = new SimulatedFleet(job.experiment, prepared.registry, guard, signal);
    return await playJob(prepared, { fleet, on: 'sim', guard, signal, notify: onNotice, record });
  } catch (error) {
    throw error instanceof InputError ? error : new Error(stackOf(error));
  }
}
