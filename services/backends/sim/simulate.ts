import { totalmem } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { InputError, stackOf } from '../../foundation/input-error.js';
import { packagePath } from '../../foundation/package.js';
import { restlessness } from '../../run/fleet.js';
import type { JobRunner } from '../../run/job.js';
import { assembleResult, closingEntry, type Entry, openingEntry } from '../../run/journal.js';
import type { Recommendations } from '../../run/recommend.js';
import type { Status } from '../../run/result.js';
import { createPulse, watchPulse } from './pulse.js';
import type { WorkerData, WorkerMessage } from './worker.js';

const YOUNG_GENERATION_MB = 96;
/** By default V8 lets a heap reach four times its live size before it collects, which a large run cannot afford. */
const HEAP_GROWTH_PERCENT = 75;

/**
 * Runs a job in a thread of its own, which can be stopped whatever a plug-in does, and whose heap may fill the
 * machine without a flag from the user.
 */
export const simulate: JobRunner = (job, { signal, onEntry, onNotice } = {}) =>
  new Promise((resolve, reject) => {
    const entries: Entry[] = [];
    const record = (entry: Entry): void => {
      entries.push(entry);
      onEntry?.(entry);
    };
    record(openingEntry(job.experiment, 'sim'));

    const workerData: WorkerData = { job, pulse: createPulse() };
    const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
    const worker = new Worker(packagePath('dist', 'backends', 'sim', 'worker.js'), {
      workerData,
      stdout: true,
      resourceLimits: {
        maxOldGenerationSizeMb: (0.75 * memoryBytes) / 2 ** 20,
        maxYoungGenerationSizeMb: YOUNG_GENERATION_MB,
      },
    });
    // What a plug-in prints must not end up in `--json`.
    worker.stdout.on('data', (chunk) => process.stderr.write(chunk));

    const stop = (): void => {
      clearInterval(watchdog);
      signal?.removeEventListener('abort', interrupt);
      worker.removeAllListeners('message').removeAllListeners('exit').terminate();
    };
    const close = (status: Status, error: string | null, recommendations?: Recommendations): void => {
      stop();
      record(closingEntry(status, error));
      resolve({ result: assembleResult(entries), recommendations });
    };
    const interrupt = (): void => close('interrupted', 'stopped by the user');
    const { deadlineSeconds } = job.experiment;
    const watchdog = watchPulse(workerData.pulse, deadlineSeconds, () => close('failed', restlessness(job.experiment)));

    worker.on('message', (message: WorkerMessage) => {
      if (message.kind === 'entry') record(message.entry);
      else if (message.kind === 'complete') close('complete', null, message.recommendations);
      else if (message.kind === 'failed') close('failed', message.text);
      else if (message.kind === 'notice') onNotice?.(message.text);
      else {
        stop();
        reject(new InputError(message.text));
      }
    });
    worker.on('error', (error) => close('failed', stackOf(error)));
    worker.on('exit', (code) => close('failed', `the simulator exited early, with code ${code}`));
    signal?.addEventListener('abort', interrupt);
    if (signal?.aborted) interrupt();
  });
