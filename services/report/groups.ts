import { differingKeys, flatten, type Section, settingText } from '../foundation/dotted-keys.js';
import type { Result, Round } from '../run/result.js';
import { type Estimate, estimate } from './estimate.js';
import { distinct } from './format.js';

/** Runs that differ only in their seed. */
export interface Group {
  readonly label: string;
  /** The label in a plot, which has the number of runs if that differs between groups. */
  readonly legend: string;
  /** By dotted key, with `on` and `formatVersion`, and without `seed`. */
  readonly settings: Section;
  /** Those that every figure is a mean of. */
  readonly runs: readonly Result[];
  /** Those that ended without a quality that the others have, say with no peer online. They count in no figure. */
  readonly leftOut: readonly Result[];
}

const MAX_VALUE_LENGTH = 24;
const QUALITIES = ['mae', 'ndcgAtN', 'recall'] as const;
/** The one release that wrote format 1. */
export const FIRST_RELEASE = '0.1.0';

export type RoundFigure = (round: Round) => number | null | undefined;

/** A second run of a seed starts a group of its own, since counting it would narrow the intervals falsely. */
export function groupResults(results: readonly Result[]): Group[] {
  const groups = new Map<string, { settings: Section; runs: Result[] }>();
  const repeats = new Map<string, number>();
  for (const result of results) {
    const [settings, { seed }] = [settingsOf(result), result.experiment];
    const identity = JSON.stringify([settings, result.environment.kindred, result.status, result.rounds.length]);
    const repeat = repeats.get(`${seed} ${identity}`) ?? 0;
    repeats.set(`${seed} ${identity}`, repeat + 1);
    const group = groups.get(`${repeat} ${identity}`) ?? { settings, runs: [] as Result[] };
    groups.set(`${repeat} ${identity}`, group);
    group.runs.push(result);
  }
  const all = [...groups.values()].map(({ settings, runs }) => ({ settings, ...withoutHoles(runs) }));
  const isMixed = mixesFormats(results);
  const labels = labelsOf(all.map(({ settings }) => settings)).map((label, at) => {
    const { status, formatVersion } = all[at].runs[0];
    const remarks = [isMixed && formatVersion === 1 && FIRST_RELEASE, status !== 'complete' && status].filter(Boolean);
    return remarks.length === 0 ? label : `${label} (${remarks.join(', ')})`;
  });
  const countsDiffer = distinct(all.map(({ runs }) => runs.length)).length > 1;
  return all.map((group, at) => {
    const earlier = labels.slice(0, at).filter((label) => label === labels[at]).length;
    const label = earlier === 0 ? labels[at] : `${labels[at]} #${earlier + 1}`;
    return { ...group, label, legend: countsDiffer ? `${label} (n = ${group.runs.length})` : label };
  });
}

export function mixesFormats(runs: readonly Result[]): boolean {
  return runs.some(({ formatVersion }) => formatVersion !== runs[0].formatVersion);
}

function settingsOf({ experiment: { seed: _, ...experiment }, environment, formatVersion }: Result): Section {
  // Format 1 had one order for its lists, and no setting for it.
  const implied = formatVersion === 1 ? { 'ranker.name': 'predicted' } : {};
  return { ...Object.fromEntries(flatten(experiment)), ...implied, on: environment.on, formatVersion };
}

function withoutHoles(runs: readonly Result[]): Pick<Group, 'runs' | 'leftOut'> {
  const measured = ({ final }: Result): number => QUALITIES.filter((key) => typeof final?.[key] === 'number').length;
  const most = Math.max(...runs.map(measured));
  return { runs: runs.filter((run) => measured(run) === most), leftOut: runs.filter((run) => measured(run) < most) };
}

/** What tells each from the others: its name, and then its settings. One on its own is known by its protocol. */
export function labelsOf(all: readonly Section[]): string[] {
  const names = distinct(all.map(({ name }) => name));
  const telling = new Map(names.map((name) => [name, tellingKeys(all.filter((other) => other.name === name))]));
  return all.map((settings) => {
    const keys = (telling.get(settings.name) ?? []).filter((key) => key in settings && key !== 'formatVersion');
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
 * Few settings that still tell all apart: the protocol and the format, and then whichever tells most. Those that only some have, such
 * as one protocol's own, are named only if the others are not enough.
 */
function tellingKeys(all: readonly Section[]): string[] {
  const keys = differingKeys(all);
  const shared = keys.filter((key) => all.every((settings) => key in settings));
  const kinds = (by: string[]): number => new Set(all.map((each) => JSON.stringify(by.map((key) => each[key])))).size;
  const candidates = kinds(shared) === kinds(keys) ? shared : keys;
  const chosen: string[] = candidates.filter((key) => key === 'protocol.name' || key === 'formatVersion');
  while (kinds(chosen) < kinds(candidates)) {
    const counts = candidates.map((key) => kinds([...chosen, key]));
    chosen.push(candidates[counts.indexOf(Math.max(...counts))]);
  }
  return candidates.filter((key) => chosen.includes(key));
}

/** Those that are averaged and those that are not, by seed. */
export function everyRun({ runs, leftOut }: Group): Result[] {
  return [...runs, ...leftOut].sort((a, b) => a.experiment.seed - b.experiment.seed);
}

export function runsOf(groups: readonly Group[]): Result[] {
  return groups.flatMap(({ runs }) => runs);
}

export function finalEstimate({ runs }: Group, measure: RoundFigure): Estimate | null {
  return estimate(runs.map(({ final }) => final && measure(final)));
}

/** For a plot, whose marks cannot each give their own n: the mean over all of the values, or else none. */
export function wholeEstimate(values: readonly ReturnType<RoundFigure>[]): Estimate | null {
  const value = estimate(values);
  return value?.count === values.length ? value : null;
}

/** For each round, that round of every run in the group. */
export function roundsOf({ runs }: Group): Round[][] {
  return runs[0].rounds.map((_, at) => runs.map(({ rounds }) => rounds[at]));
}

export function isOneRun(groups: readonly Group[]): boolean {
  return groups.length === 1 && everyRun(groups[0]).length === 1;
}
