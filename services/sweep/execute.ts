import pMap from 'p-map';
import { InputError } from '../foundation/input-error.js';
import type { Result } from '../run/result.js';
import type { Experiment } from '../scenario/schema.js';
import type { PlannedRun } from './plan.js';
import type { SweepFolder } from './sweep-folder.js';

export interface Execution {
  readonly concurrency: number;
  readonly signal: AbortSignal;
  run(experiment: Experiment, signal: AbortSignal): Promise<Result>;
  /** Called once the result is on disk. */
  onResult(run: PlannedRun, result: Result): void;
}

/** Makes the runs that the folder lacks. One that fails leaves the others going; one that is stopped ends the sweep. */
export async function executeSweep(
  folder: SweepFolder,
  { concurrency, signal, run, onResult }: Execution,
): Promise<void> {
  const halt = new AbortController();
  const pending = [...folder.plan.runs.entries()].filter(([index]) => !folder.isFinished(index));
  const make = async ([index, planned]: [number, PlannedRun]): Promise<void> => {
    const stop = AbortSignal.any([signal, halt.signal]);
    if (stop.aborted) return;
    const result = await run(planned.experiment, stop);
    if (result.data && result.data.digest !== folder.manifest.runs[index].ratings) {
      throw new InputError(`${planned.experiment.data.source}: the data changed while the sweep ran`);
    }
    if (result.status === 'interrupted') halt.abort();
    await folder.save(index, result);
    onResult(planned, result);
  };
  await pMap(pending, make, { concurrency }).finally(() => halt.abort());
}
