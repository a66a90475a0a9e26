/** Loads the plug-ins in a thread first, so that one which throws, exits or hangs as it loads leaves the API up. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { messageOf } from '../foundation/input-error.js';
import { Registry } from '../host/plugins/registry.js';

const LOAD_LIMIT_MS = 30_000;

type Report = { loading: string } | { fault: string | undefined };

/** Names the first plug-in that cannot be loaded, and why. */
export async function faultOfPlugins(paths: readonly string[]): Promise<string | undefined> {
  if (paths.length === 0) return undefined;
  const worker = new Worker(new URL(import.meta.url), { workerData: { trialOf: paths }, execArgv: [] });
  let loading = paths[0];
  const fault = await new Promise<string | undefined>((resolve) => {
    const blame = (cause: string): void => resolve(`plug-in ${loading}: ${cause}`);
    worker.on('message', (report: Report) => {
      if ('loading' in report) loading = report.loading;
      else resolve(report.fault);
    });
    worker.on('error', (error) => blame(messageOf(error)));
    worker.on('exit', () => blame('it never finished loading'));
    void sleep(LOAD_LIMIT_MS, undefined, { ref: false }).then(() =>
      blame(`it did not load within ${LOAD_LIMIT_MS / 1000} s`),
    );
  });
  await worker.terminate();
  return fault && `no run can start until \`helm upgrade\` repairs ${fault}`;
}

async function trial(paths: readonly string[], report: (report: Report) => void): Promise<void> {
  try {
    for (const [place, loading] of paths.entries()) {
      report({ loading });
      await Registry.load(paths.slice(0, place + 1));
      // Lets what it throws from a promise arrive.
      await sleep(0);
    }
    report({ fault: undefined });
  } catch (error) {
    report({ fault: messageOf(error) });
  }
}

if (!isMainThread && workerData?.trialOf) void trial(workerData.trialOf, (report) => parentPort?.postMessage(report));
