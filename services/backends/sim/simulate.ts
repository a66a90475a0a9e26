import { InputError, stackOf } from '../../foundation/input-error.js';
import { MIB, machineBytes } from '../../foundation/memory.js';
import { startThread } from '../../foundation/thread.js';
import { guardWithin } from '../../host/plugins/guard.js';
import { restlessness } from '../../run/fleet.js';
import { type Job, type JobListener, type JobRunner, keepJournal } from '../../run/job.js';
import type { Entry } from '../../run/journal.js';
import type { Recommendations } from '../../run/recommend.js';
import { playHere } from './play-here.js';
import { createPulse, watchPulse } from './pulse.js';
import type { WorkerData, WorkerMessage } from './worker.js';

const OUT_OF_MEMORY =
  'the simulator ran out of memory: lower data.users, or give it more (KINDRED_MEMORY_MIB, --max-old-space-size)';
const YOUNG_GENERATION_MB = 96;

/** Runs a job in a thread of its own, unless it has plug-in values, whose closures no other thread can see. */
export const simulate: JobRunner = (job, listener = {}) =>
  keepJournal(job, 'sim', listener, (record) => {
    if (!job.pluginValues?.length) return playInWorker(job, record, listener);
    const guard = guardWithin(job.experiment.deadlineSeconds, restlessness(job.experiment));
    return playHere(job, guard, record, listener);
  });

/** A worker can be stopped whatever a plug-in does, and its heap may fill the machine without a flag from the user. */
async function playInWorker(
  job: Job,
  record: (entry: Entry) => void,
  { signal, onNotice, onOutput }: JobListener,
): Promise<Recommendations | undefined> {
  const pulse = createPulse();
  const workerData: WorkerData = { job, pulse };
  const resourceLimits = {
    maxOldGenerationSizeMb: (0.75 * machineBytes()) / MIB,
    maxYoungGenerationSizeMb: YOUNG_GENERATION_MB,
  };
  const worker = startThread('backends/sim/worker.js', { workerData, resourceLimits }, onOutput);
  let watchdog: NodeJS.Timeout | undefined;
  let interrupt = (): void => {};
  try {
    return await new Promise((resolve, reject) => {
      const fail = (cause: string): void => reject(new Error(cause));
      interrupt = () => reject(signal?.reason);
      signal?.addEventListener('abort', interrupt);
      watchdog = watchPulse(pulse, job.experiment.deadlineSeconds, () => fail(restlessness(job.experiment)));
      worker.on('message', (message: WorkerMessage) => {
        if (signal?.aborted) return;
        if (message.kind === 'entry') record(message.entry);
        else if (message.kind === 'notice') onNotice?.(message.text);
        else if (message.kind === 'complete') resolve(message.recommendations);
        else if (message.kind === 'failed') fail(message.text);
        else reject(new InputError(message.text));
      });
      worker.on('error', (error: NodeJS.ErrnoException) =>
        fail(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? OUT_OF_MEMORY : stackOf(error)),
      );
      worker.on('exit', (code) => fail(`the simulator exited early, with code ${code}`));
    });
  } finally {
    clearInterval(watchdog);
    signal?.removeEventListener('abort', interrupt);
    void worker.removeAllListeners('message').terminate();
  }
}
