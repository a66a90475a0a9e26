import { pathToFileURL } from 'node:url';
import { Worker, type WorkerOptions } from 'node:worker_threads';
import { packagePath } from './package.js';

/** Starts one of the package's modules in a thread. What it prints goes to `onOutput`, or nowhere. */
export function startThread(module: string, options: WorkerOptions, onOutput?: (text: string) => void): Worker {
  // A thread inherits Node's options, and under `--input-type` it may only start from a string.
  const code = `import(${JSON.stringify(pathToFileURL(packagePath('dist', module)))})`;
  const thread = new Worker(code, { ...options, eval: true, stdout: true, stderr: true });
  for (const stream of [thread.stdout, thread.stderr])
    stream.setEncoding('utf8').on('data', (text) => onOutput?.(text));
  return thread;
}
