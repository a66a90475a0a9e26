import { digestOf } from '../foundation/digest.js';
import { differingKeys } from '../foundation/dotted-keys.js';
import { counted } from './format.js';
import type { Group } from './groups.js';

/** How a run's notice starts when its sweep knew beforehand that a setting is ignored. */
export function noEffectOf(key: string): string {
  return `Varying ${key} has no effect`;
}

/** Finds ignored settings that nothing declares: their points agree in every figure of every round and seed. */
export function identicalPoints(groups: readonly Group[]): string[] {
  const measured = groups.filter(({ runs }) => runs.every(({ rounds }) => rounds.length > 0));
  const setsByKeys = gather(gather(measured, outcomeOf).values(), (twins) => unexplainedKeys(twins).join(' and '));
  setsByKeys.delete('');
  return [...setsByKeys].map(([keys, [first, ...more]]) => {
    const labels = first.map(({ label }) => `"${label}"`);
    const others = more.length > 0 ? `, as do ${counted(more.length, 'more set')} of points` : '';
    return `Varying ${keys} changed nothing: ${new Intl.ListFormat('en').format(labels)} have identical rounds${others}.`;
  });
}

/** The count of pods only repeats a setting. */
function outcomeOf({ runs }: Group): string {
  const figures = runs.map(({ experiment, reference, rounds }) => [experiment.seed, reference, rounds]);
  return digestOf(JSON.stringify(figures, (key, value) => (key === 'podsOnline' ? undefined : value)));
}

function unexplainedKeys(twins: readonly Group[]): string[] {
  const notices = twins.flatMap(({ runs }) => runs[0].notices);
  return differingKeys(twins.map(({ settings }) => settings)).filter(
    (key) =>
      !['name', 'on', 'formatVersion'].includes(key) && !notices.some((notice) => notice.startsWith(noEffectOf(key))),
  );
}

function gather<T>(entries: Iterable<T>, keyOf: (entry: T) => string): Map<string, T[]> {
  const sets = new Map<string, T[]>();
  for (const entry of entries) {
    const key = keyOf(entry);
    sets.set(key, [...(sets.get(key) ?? []), entry]);
  }
  return sets;
}
