import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Pace } from '../evaluation/evaluator.js';
import { stackOf } from '../foundation/input-error.js';
import { type Guard, unguarded } from '../host/plugins/guard.js';

const LONGEST_STRETCH_MS = 50;
const NOTIFY_EVERY_MS = 5000;

/**
 * The yardsticks can take minutes, in which probes, heartbeats and a request to stop must still be heard. They also
 * run plug-ins, whose errors keep their stack in the message, as they do when they come from a pod.
 */
export function pacedBy(guard: Guard = unguarded, signal?: AbortSignal, notify?: (line: string) => void): Pace {
  return async <Item, Value>(items: readonly Item[], task: (item: Item) => Value): Promise<Value[]> => {
    const values: Value[] = [];
    let notifyAtMs = performance.now() + NOTIFY_EVERY_MS;
    const stretch = (): void => {
      const untilMs = performance.now() + LONGEST_STRETCH_MS;
      do values.push(task(items[values.length]));
      while (values.length < items.length && performance.now() < untilMs);
    };
    while (values.length < items.length) {
      try {
        guard(stretch);
      } catch (error) {
        throw new Error(`in the evaluator: ${stackOf(error)}`);
      }
      await nextTurn(undefined, { signal });
      if (performance.now() < notifyAtMs) continue;
      notify?.(`evaluating: ${values.length} of ${items.length} peers`);
      notifyAtMs = performance.now() + NOTIFY_EVERY_MS;
    }
    return values;
  };
}
