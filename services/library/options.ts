import { fileURLToPath } from 'node:url';
import { isSection } from '../foundation/dotted-keys.js';
import { InputError } from '../foundation/input-error.js';
import type { Plugin } from '../protocols/plugin.js';
import type { Job, JobListener } from '../run/job.js';
import type { BackendName, Round } from '../run/result.js';
import type { Experiment } from '../scenario/schema.js';

/** The longest list that can be asked for. */
export const MAX_TOP = 1000;
/** Far deeper than any setting lies. */
export const MAX_DEPTH = 20;

/** Values by dotted key, such as `{ 'protocol.ttl': 3 }`. */
export type Changes = Readonly<Record<string, unknown>>;

/** Which Helm release `on: 'cluster'` uses. */
export interface ReleaseOptions {
  /** By default, `kindred`. */
  readonly release?: string;
  /** By default, the kubeconfig's. */
  readonly namespace?: string;
  /** The kubeconfig's context; by default, the current one. */
  readonly context?: string;
}

export interface RunOptions extends JobListener, ReleaseOptions {
  /** Where the peers run; by default, in the simulator. */
  readonly on?: BackendName;
  /** Paths of plug-in modules or, in the simulator, plug-ins themselves. */
  readonly plugins?: readonly (string | URL | Plugin)[];
  /** Changes to the experiment, as `--set` makes them. */
  readonly set?: Changes;
  /** A folder for the split, predictions, lists, peers' metrics and overlay, as CSV. It is written if the run completes. */
  readonly export?: string;
  onRound?(round: Round, experiment: Experiment): void;
}

/** Those that mean the same for one run and for a sweep. */
export type SharedOptions = Omit<RunOptions, 'export'>;

const SHARED_OPTIONS = 'on plugins set export signal onRound onEntry onNotice onOutput release namespace context';
const OPTIONS = {
  run: SHARED_OPTIONS,
  sweep: `${SHARED_OPTIONS} out jobs pluginVersion onStart onResult`,
  recommend: `${SHARED_OPTIONS} user users ratings top scale encoding`,
};

/**
 * A call's arguments as they are now, since a caller may change its document for the next call at once. A misspelt
 * option is refused: JavaScript would drop it silently, and the run would be another than the one that was meant.
 */
export function snapshot<Source, Options extends Pick<RunOptions, 'set'>>(
  call: keyof typeof OPTIONS,
  experiment: Source,
  options: Options,
): [Source, Options] {
  const known = OPTIONS[call].split(' ');
  const [unknown] = Object.entries(options).find(([key, value]) => value !== undefined && !known.includes(key)) ?? [];
  if (unknown) throw new InputError(`${call}() has no option "${unknown}"; it takes ${known.join(', ')}`);
  return [plainCopy(experiment), { ...options, set: plainCopy(options.set) }];
}

/** As from a file: no part is shared with another, a URL is a path, and what is undefined is left out. */
function plainCopy<T>(value: T, depth = 0): T {
  if (typeof value === 'function')
    throw new InputError('settings cannot hold code: pass a plug-in in `plugins`, and choose it by its name');
  if (depth > MAX_DEPTH) throw new InputError('the settings are nested too deeply, or hold themselves');
  if (value instanceof URL) return (value.protocol === 'file:' ? fileURLToPath(value) : value.href) as T;
  if (Array.isArray(value)) return value.map((entry) => plainCopy(entry, depth + 1)) as T;
  if (!isSection(value)) return value;
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return Object.fromEntries(entries.map(([key, entry]) => [key, plainCopy(entry, depth + 1)])) as T;
}

export function pluginsOf({
  plugins = [],
}: Pick<RunOptions, 'plugins'>): Required<Pick<Job, 'plugins' | 'pluginValues'>> {
  if (!Array.isArray(plugins)) throw new InputError('plugins: expected a list of paths or plug-ins');
  const all = plugins.flat().map((plugin) => (plugin instanceof URL ? fileURLToPath(plugin) : plugin));
  return {
    plugins: all.filter((plugin) => typeof plugin === 'string'),
    pluginValues: all.filter((plugin) => typeof plugin !== 'string'),
  };
}

/** Runs a job for the caller's callbacks. One that throws stops the job cleanly, and its error is thrown from here. */
export async function listening<T>(
  experiment: Experiment,
  { signal, onEntry, onRound, onNotice, onOutput }: SharedOptions,
  task: (listener: JobListener) => Promise<T>,
): Promise<T> {
  const fault = new AbortController();
  const shielded =
    <Value>(callback: (value: Value) => unknown) =>
    (value: Value): void => {
      try {
        const outcome = fault.signal.aborted || callback(value);
        if (outcome instanceof Promise) outcome.catch((error) => fault.abort(error));
      } catch (error) {
        fault.abort(error);
      }
    };
  const tellEntry = shielded(onEntry ?? (() => {}));
  const tellRound = shielded((round: Round) => onRound?.(round, experiment));
  return task({
    signal: AbortSignal.any([fault.signal, ...(signal ? [signal] : [])]),
    onEntry(entry) {
      tellEntry(entry);
      if (entry.round) tellRound(entry.round);
    },
    onNotice: onNotice && shielded(onNotice),
    onOutput: onOutput && shielded(onOutput),
  }).finally(() => fault.signal.throwIfAborted());
}
