import { differingKeys, settingText } from '../foundation/dotted-keys.js';
import type { Result } from '../run/result.js';
import { counted, distinct, MISSING, percent, whole } from './format.js';
import { everyRun, FIRST_RELEASE, type Group, runsOf } from './groups.js';
import { hasSyntheticDelays, networkSentences } from './network.js';
import type { Chapter } from './report.js';

const PLACES = { sim: 'in the simulator', local: 'as local processes', cluster: 'on Kubernetes' };

function variety(groups: readonly Group[], describe: (run: Result) => string): string[] {
  return distinct(runsOf(groups).map(describe));
}

export function dataName({ data, experiment }: Result): string {
  return (data?.synthetic ?? experiment.data.source === 'synthetic')
    ? 'Synthetic data'
    : (data?.name ?? experiment.data.source);
}

function seedsOf(groups: readonly Group[]): string[] {
  return variety(groups, ({ experiment }) => `${experiment.seed}`);
}

function hasIntervals(groups: readonly Group[]): boolean {
  return groups.some(({ runs }) => runs.length > 1);
}

/** The line under a plot's title, so that the SVG can stand alone. */
export function provenance(groups: readonly Group[]): string {
  const counts = distinct(groups.map(({ runs }) => runs.length))
    .sort((a, b) => a - b)
    .join(' or ');
  const method = hasIntervals(groups) ? `mean of ${counts} seeds, 95% intervals` : `seed ${seedsOf(groups).join(', ')}`;
  const delays = runsOf(groups).some(hasSyntheticDelays) ? '; synthetic delays' : '';
  return `${variety(groups, dataName).join(', ')}${delays}; ${method}`;
}

function dataSentence(run: Result): string {
  const { data } = run;
  if (data === null) return `${dataName(run)}: not loaded.`;
  const noun = data.feedback === 'implicit' ? 'user-item pair' : 'rating';
  const sizes = [counted(data.users, 'user'), counted(data.items, 'item'), counted(data.ratings, noun)].join(', ');
  const repeats = data.duplicates > 0 ? ` ${counted(data.duplicates, `duplicate ${noun}`)} left out.` : '';
  return `${dataName(run)}${data.synthetic ? ', not real users' : ''}: ${sizes} (${whole(data.testRatings)} held back for testing).${repeats} ${feedbackSentence(data)}`;
}

function feedbackSentence({ feedback, scale, relevantRating }: NonNullable<Result['data']>): string {
  if (feedback === 'implicit')
    return 'Implicit feedback: every test item is relevant, and there is no rating to predict.';
  if (scale === null) return `Run by Kindred ${FIRST_RELEASE}, which did not record the rating scale.`;
  return `Ratings are on a scale of ${scale.min} to ${scale.max}, and a test rating of ${relevantRating} or more is relevant.`;
}

/** What was measured, and where. */
export function leadOf(groups: readonly Group[]): string[] {
  const firstSeeds = groups.map((group) => ({ ...group, runs: everyRun(group).slice(0, 1) }));
  const runs = groups.flatMap(everyRun);
  const places = variety(groups, ({ environment }) => PLACES[environment.on]).join(' and ');
  const method = hasIntervals(groups) ? ' Values are means over seeds ± half their 95% confidence interval.' : '';
  const seedsDiffer = groups.some((group) => variety([group], ({ data }) => data?.digest ?? '').length > 1);
  const splits = seedsDiffer ? ' Each seed draws its own split.' : '';
  return [
    ...variety(firstSeeds, dataSentence),
    ...networkSentences(runs),
    `${counted(runs.length, 'run')} ${places}.${method}${splits}`,
  ];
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
  const runs = groups.flatMap(everyRun);
  const list = (describe: (run: Result) => string): string => variety(groups, describe).join(', ');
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
