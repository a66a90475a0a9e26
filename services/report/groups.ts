import type { Result, Round } from '../run/result.js';
import { type Estimate, estimate } from './estimate.js';
import { differingKeys, flatten, type Section, settingText } from './settings.js';

/** Runs that differ only in their seed. */
export interface Group {
  readonly label: string;
  /** By dotted key, with `on` and without `seed`. */
  readonly settings: Section;
  readonly runs: readonly Result[];
}

const MAX_VALUE_LENGTH = 24;

export type Measure = (round: Round) => number | null | undefined;

/** A second run of a seed starts a group of its own, since counting it would narrow the intervals falsely. */
export function groupResults(results: readonly Result[]): Group[] {
  const groups = new Map<string, { settings: Section; runs: Result[] }>();
  const repeats = new Map<string, number>();
  for (const result of results) {
    const { seed, ...experiment } = result.experiment;
    const settings = { ...Object.fromEntries(flatten(experiment)), on: result.environment.on };
    const identity = JSON.stringify([settings, result.status, result.rounds.length]);
    const repeat = repeats.get(`${seed} ${identity}`) ?? 0;
    repeats.set(`${seed} ${identity}`, repeat + 1);
    const group = groups.get(`${repeat} ${identity}`) ?? { settings, runs: [] as Result[] };
    groups.set(`${repeat} ${identity}`, group);
    group.runs.push(result);
  }
  const all = [...groups.values()];
  const labels = labelsOf(all.map(({ settings }) => settings)).map((label, at) => {
    const { status } = all[at].runs[0];
    return status === 'complete' ? label : `${label} (${status})`;
  });
  return all.map((group, at) => {
    const earlier = labels.slice(0, at).filter((label) => label === labels[at]).length;
    return { ...group, label: earlier === 0 ? labels[at] : `${labels[at]} #${earlier + 1}` };
  });
}

/** What tells each from the others: its name, and then its settings. One on its own is known by its protocol. */
function labelsOf(all: readonly Section[]): string[] {
  const names = [...new Set(all.map(({ name }) => name))];
  const telling = new Map(names.map((name) => [name, tellingKeys(all.filter((other) => other.name === name))]));
  return all.map((settings) => {
    const keys = (telling.get(settings.name) ?? []).filter((key) => key in settings);
    const parts = keys.map((key) => `${key}=${shortened(settingText(settings[key]))}`);
    if (names.length > 1) return [settings.name, ...parts].join(', ');
    return parts.join(', ') || settingText(settings['protocol.name']);
  });
}

/** Keeps the end, where paths differ. */
function shortened(text: string): string {
  return text.length > MAX_VALUE_LENGTH ? `…${text.slice(1 - MAX_VALUE_LENGTH)}` : text;
}

/**
 * Few settings that still tell all apart: the protocol, and then whichever tells most. Those that only some have, such
 * as one protocol's own, are named only if the others are not enough.
 */
function tellingKeys(all: readonly Section[]): string[] {
  const keys = differingKeys(all);
  const shared = keys.filter((key) => all.every((settings) => key in settings));
  const kinds = (by: string[]): number => new Set(all.map((each) => JSON.stringify(by.map((key) => each[key])))).size;
  const candidates = kinds(shared) === kinds(keys) ? shared : keys;
  const chosen: string[] = candidates.filter((key) => key === 'protocol.name');
  while (kinds(chosen) < kinds(candidates)) {
    const counts = candidates.map((key) => kinds([...chosen, key]));
    chosen.push(candidates[counts.indexOf(Math.max(...counts))]);
  }
  return candidates.filter((key) => chosen.includes(key));
}

export function finalEstimate({ runs }: Group, measure: Measure): Estimate | null {
  return estimate(runs.map(({ final }) => final && measure(final)));
}

/** For each round, that round of every run in the group. */
export function roundsOf({ runs }: Group): Round[][] {
  return runs[0].rounds.map((_, at) => runs.map(({ rounds }) => rounds[at]));
}
