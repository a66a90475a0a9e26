import { parentPort, workerData } from 'node:worker_threads';
import { InputError, messageOf } from '../../foundation/input-error.js';
import type { Job } from '../../run/job.js';
import type { Entry } from '../../run/journal.js';
import type { Recommendations } from '../../run/recommend.js';
import { playHere } from './play-here.js';
import { guardWith } from './pulse.js';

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

const { job, pulse }: WorkerData = workerData;
const ending = await playHere(job, guardWith(pulse), (entry) => post({ kind: 'entry', entry }), {
  onNotice: (text) => post({ kind: 'notice', text }),
}).then(
  (recommendations): WorkerMessage => ({ kind: 'complete', recommendations }),
  (error): WorkerMessage => ({ kind: error instanceof InputError ? 'refused' : 'failed', text: messageOf(error) }),
);
// The thread is stopped once its ending is heard, and what it printed must have arrived by then.
for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write('', resolve));
post(ending);
