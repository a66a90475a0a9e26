import type { Result } from '../run/result.js';
import { counted, MISSING, percent, whole } from './format.js';
import type { Group } from './groups.js';
import { identicalPoints } from './identical-points.js';
import type { Chapter, Report } from './report.js';
import { differingKeys, settingText } from './settings.js';

const PLACES = { sim: 'in the simulator', local: 'as local processes', cluster: 'on Kubernetes' };

function distinct(groups: readonly Group[], describe: (run: Result) => string): string[] {
  return [...new Set(groups.flatMap(({ runs }) => runs.map(describe)))];
}

function dataName({ data, experiment }: Result): string {
  return (data?.synthetic ?? experiment.data.source === 'synthetic')
    ? 'Synthetic data'
    : (data?.name ?? experiment.data.source);
}

function seedsOf(groups: readonly Group[]): string[] {
  return distinct(groups, ({ experiment }) => `${experiment.seed}`);
}

export function hasIntervals(groups: readonly Group[]): boolean {
  return groups.some(({ runs }) => runs.length > 1);
}

/** The line under a plot's title, so that the SVG can stand alone. */
export function provenance(groups: readonly Group[]): string {
  const counts = [...new Set(groups.map(({ runs }) => runs.length))].sort((a, b) => a - b).join(' or ');
  const method = hasIntervals(groups) ? `mean of ${counts} seeds, 95% intervals` : `seed ${seedsOf(groups).join(', ')}`;
  return `${distinct(groups, dataName).join(', ')}; ${method}`;
}

function dataSentence(run: Result): string {
  const { data } = run;
  if (data === null) return `${dataName(run)}: not loaded.`;
  const sizes = [counted(data.users, 'user'), counted(data.items, 'item'), counted(data.ratings, 'rating')].join(', ');
  const repeats = data.duplicates > 0 ? ` ${counted(data.duplicates, 'duplicate rating')} left out.` : '';
  return `${dataName(run)}${data.synthetic ? ', not real users' : ''}: ${sizes} (${whole(data.testRatings)} held back for testing).${repeats}`;
}

/** What was measured, and where. */
export function leadOf(groups: readonly Group[]): string[] {
  const firstSeeds = groups.map((group) => ({ ...group, runs: group.runs.slice(0, 1) }));
  const runs = groups.flatMap((group) => group.runs);
  const places = distinct(groups, ({ environment }) => PLACES[environment.on]).join(' and ');
  const method = hasIntervals(groups) ? ' Values are means over seeds ± half their 95% confidence interval.' : '';
  const seedsDiffer = groups.some((group) => distinct([group], ({ data }) => data?.digest ?? '').length > 1);
  const splits = seedsDiffer ? ' Data digests differ between seeds, as each draws its own split.' : '';
  return [...distinct(firstSeeds, dataSentence), `${counted(runs.length, 'run')} ${places}.${method}${splits}`];
}

/** Each seed draws its own split, so digests compare only seed by seed. With no seed shared, name and size must do. */
function ratingsDiffer(first: Group, second: Group): boolean {
  const pairs = first.runs.flatMap((run) =>
    second.runs.filter(({ experiment }) => experiment.seed === run.experiment.seed).map((twin) => [run, twin]),
  );
  if (pairs.length > 0) return pairs.some(([run, twin]) => run.data?.digest !== twin.data?.digest);
  return distinct([first, second], (run) => `${dataName(run)} ${run.data?.users}`).length > 1;
}

function comparabilityWarnings(groups: readonly Group[]): string[] {
  const withData = groups.filter(({ runs }) => runs[0].data !== null);
  const firstPair = (differ: (first: Group, second: Group) => boolean): string | undefined => {
    for (const [at, first] of withData.entries()) {
      const second = withData.slice(at + 1).find((other) => differ(first, other));
      if (second) return `"${first.label}" and "${second.label}"`;
    }
    return undefined;
  };
  const seedList = (group: Group): string => seedsOf([group]).sort().join();
  const otherRatings = firstPair(ratingsDiffer);
  const otherSeeds = firstPair((first, second) => seedList(first) !== seedList(second));
  return [
    otherRatings &&
      `Data digests differ: ${otherRatings} were not measured on the same ratings, so compare each with its own yardsticks.`,
    otherSeeds && `The points ${otherSeeds} have different seeds, so part of any difference between them is chance.`,
  ].filter((warning) => warning !== undefined);
}

export function problemsOf(groups: readonly Group[]): Pick<Report, 'errors' | 'warnings'> {
  const errors: string[] = [];
  const warnings = [...comparabilityWarnings(groups), ...identicalPoints(groups)];
  const isAlone = groups.length === 1 && !hasIntervals(groups);
  for (const { label, runs } of groups) {
    for (const { status, error, experiment, rounds, testbed, events } of runs) {
      const say = (text: string, list: string[] = warnings): number =>
        list.push(isAlone ? text : `${label}, seed ${experiment.seed}: ${text}`);
      if (status !== 'complete') {
        const ending = `Run ${status} after ${rounds.length} of ${experiment.rounds} rounds: ${error}`;
        say(ending, status === 'failed' ? errors : warnings);
      }
      if (testbed.overloaded) {
        say(['The testbed was overloaded, which may have shaped these numbers.', ...testbed.warnings].join('\n  '));
      }
      const deaths = events.filter(({ kind, planned }) => kind === 'pod-kill' && !planned).flatMap(({ pods }) => pods);
      if (deaths.length > 0)
        say(`${counted(deaths.length, 'pod')} died unplanned: killed by hand, or for want of memory or CPU.`);
      const uncounted = rounds.filter(({ ledger }) => !ledger.complete).length;
      if (uncounted > 0) say(`Traffic is a lower bound: counts died with a pod in ${counted(uncounted, 'round')}.`);
    }
  }
  return { errors, warnings };
}

export function settingsChapter(groups: readonly Group[]): Chapter {
  const varied = differingKeys(groups.map(({ settings }) => settings));
  const own = groups.map(({ label, settings }) => [
    label,
    varied
      .flatMap((key) => (key in settings && key !== 'name' ? `${key}=${settingText(settings[key])}` : []))
      .join(', '),
  ]);
  const shared = new Map<string, string[]>([['seed', seedsOf(groups)]]);
  for (const [key, value] of Object.entries(groups[0].settings).filter(([key]) => !varied.includes(key))) {
    const [section, name] = key.includes('.') ? key.split(/\.(.*)/) : ['run', key];
    shared.set(section, [...(shared.get(section) ?? []), `${name}=${settingText(value)}`]);
  }
  const common = {
    head: ['Section', 'Settings'],
    rows: [...shared].map(([name, values]) => [name, values.join(', ')]),
  };
  return {
    title: 'Settings',
    tables: groups.length > 1 ? [{ head: ['Point', 'Its own settings'], rows: own }, common] : [common],
  };
}

export function environmentChapter(groups: readonly Group[]): Chapter {
  const runs = groups.flatMap((group) => group.runs);
  const list = (describe: (run: Result) => string): string => distinct(groups, describe).join(', ');
  const rows = [
    ['Kindred', list(({ environment }) => environment.kindred)],
    [
      'Machine',
      list(
        ({ environment: { node, platform, cores } }) => `Node ${node} on ${platform} with ${counted(cores, 'core')}`,
      ),
    ],
    ['Started', runs.map(({ environment }) => environment.startedAt).sort()[0]],
    ['Time in runs', `${runs.reduce((sum, { timing }) => sum + timing.totalSeconds, 0).toFixed(1)} s`],
    ['Data sparsity', list(({ data }) => (data ? percent(data.sparsity) : MISSING))],
    ['Data digest', list(({ data }) => data?.digest.slice(0, 12) ?? MISSING)],
  ];
  return { title: 'Environment', tables: [{ head: ['What', 'Value'], rows }] };
}
