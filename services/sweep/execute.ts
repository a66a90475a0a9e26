import pMap from 'p-map';
import type { Result } from '../run/result.js';
import type { Plan, PlannedRun } from './plan.js';

/** On real pods, a run is made up to this often, until no pod dies unasked. */
const MAX_ATTEMPTS = 3;

/** Where a sweep keeps its results, by their place in its plan. */
export interface SweepStore {
  /** Its folder, if it has one. */
  readonly path: string | null;
  isFinished(index: number): boolean;
  /** Names the run's present attempt, by which a release knows it again after the sweep has been stopped. */
  ticketFor?(index: number): Promise<string>;
  save(index: number, result: Result): Promise<void>;
  hasExport?(index: number): boolean;
  /** Where a run's export goes, rid of any that an attempt without a result has left. */
  freeExportFolder?(index: number): Promise<string>;
  /** In the plan's order. Only one keeps its overlay's links, since a large sweep's would not fit in memory. */
  finished(): Promise<Result[]>;
}

export class MemoryStore implements SweepStore {
  readonly path = null;
  private readonly results: Result[] = [];

  isFinished(index: number): boolean {
    return index in this.results;
  }

  async save(index: number, result: Result): Promise<void> {
    if (result.status !== 'complete') return;
    const topology = result.topology && { ...result.topology, before: null, after: null };
    this.results[index] = index === 0 ? result : { ...result, topology };
  }

  async finished(): Promise<Result[]> {
    return Object.values(this.results);
  }
}

export interface Execution {
  readonly concurrency: number;
  readonly signal?: AbortSignal;
  run(index: number, signal: AbortSignal): Promise<Result>;
  /** Called once the result is in the store. */
  onResult(result: Result, run: PlannedRun): void;
}

/** A complete run that lost pods which the experiment did not kill cannot be compared with the others. */
function asSpoilt(result: Result): Result | undefined {
  const death = result.events.find(({ kind, planned }) => kind === 'pod-kill' && !planned);
  if (result.status !== 'complete' || death === undefined) return undefined;
  const error = `in round ${death.round}, pod ${death.pods[0]} ${death.cause}, which the experiment did not plan`;
  return { ...result, status: 'failed', error };
}

/** Makes the runs that the store lacks. One that fails leaves the others going; one that is stopped ends the sweep. */
export async function executeSweep(
  plan: Plan,
  store: SweepStore,
  { concurrency, signal, run, onResult }: Execution,
): Promise<void> {
  const halt = new AbortController();
  const pending = [...plan.runs.keys()].filter((index) => !store.isFinished(index));
  const make = async (index: number, attempt = 1): Promise<void> => {
    const stop = AbortSignal.any([halt.signal, ...(signal ? [signal] : [])]);
    if (stop.aborted) return;
    const outcome = await run(index, stop);
    const spoilt = asSpoilt(outcome);
    const result = spoilt ?? outcome;
    if (result.status === 'interrupted') halt.abort();
    await store.save(index, result);
    onResult(result, plan.runs[index]);
    if (spoilt && attempt < MAX_ATTEMPTS) await make(index, attempt + 1);
  };
  // A fault stops the other runs too, and is thrown only once they have ended.
  const faults: unknown[] = [];
  const abandon = (fault: unknown): void => {
    faults.push(fault);
    halt.abort();
  };
  await pMap(pending, (index) => make(index).catch(abandon), { concurrency });
  if (faults.length > 0) throw faults[0];
}
