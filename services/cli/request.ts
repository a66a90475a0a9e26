/** Turns a command line into the library's arguments. */
import { setFlagsFromString } from 'node:v8';
import { parseDocument } from 'yaml';
import { InputError, messageOf } from '../foundation/input-error.js';
import { Draft } from '../library/experiment.js';
import type { SharedOptions } from '../library/options.js';
import type { ExperimentOptions } from './options.js';
import { Progress } from './progress.js';

/** By default V8 lets a heap reach four times its live size before it collects, which a large run cannot afford. */
const HEAP_GROWTH_PERCENT = 75;
/** A shell strips the quotes from `[user,"-",item]`, and YAML has no such list. */
const BARE_DASH = /(?<=^\[[^"']*,\s*|^\[\s*)-(?=\s*[,\]])/g;

/** The experiment with `--set` and `--pods` applied. */
export async function readDraft(file: string | undefined, { on, set = [], pods }: ExperimentOptions): Promise<Draft> {
  if (on === 'cluster' && pods)
    throw new InputError("--pods: a release has its own count, in the chart's peer.replicas");
  return [...set, ...(pods === undefined ? [] : [`pods=${pods}`])].reduce(withAssignment, await Draft.of(file));
}

function withAssignment(draft: Draft, assignment: string): Draft {
  try {
    const [, key, text] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
    if (key === undefined) throw new Error('expected KEY=VALUE, such as protocol.ttl=3');
    const yaml = parseDocument(text.replace(BARE_DASH, '"-"'), { prettyErrors: false, stringKeys: true });
    const [fault] = [...yaml.errors, ...yaml.warnings];
    if (fault) throw new Error(`the value is not YAML (${fault.message}); put text in quotes`);
    return draft.with(key, yaml.toJS());
  } catch (error) {
    throw new InputError(`--set ${error instanceof InputError ? '' : `${assignment}: `}${messageOf(error)}`);
  }
}

/** It also tunes the heap, which the library may not, since the process is not its own. */
export function runOptions(options: ExperimentOptions, signal: AbortSignal): SharedOptions {
  const { on, plugin, release, namespace, context } = options;
  if (on === 'sim') setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
  const { onEntry, onNotice, onOutput } = new Progress(signal);
  return { on, plugins: plugin, release, namespace, context, signal, onEntry, onNotice, onOutput };
}
