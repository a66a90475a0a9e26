import type { Result, Round } from '../../run/result.js';
import { provenance } from '../context.js';
import { distinct } from '../format.js';
import { type Group, labelsOf, type RoundFigure, runsOf, wholeEstimate } from '../groups.js';
import { METRICS } from '../metrics.js';
import { dropsIn, hasDelays, SEARCH_LATENCY } from '../network.js';
import type { Figure } from '../report.js';
import { type Axis, type Line, linePlot } from './lines.js';
import { topicFigures, topicsOf } from './quality.js';
import { timelineOf } from './time.js';

const RATES = { 'network.uploadKbps': 'uplink', 'network.downloadKbps': 'downlink' };
const ANSWERED = 'From the start of a search to its last answer. One that got no answer is not in it.';

function droppedAtLinks(round: Round): number {
  return (dropsIn(round, 'uplink') + dropsIn(round, 'downlink')) / (round.ledger.sent || 1);
}

function isAboveZero({ points }: Line): boolean {
  return points.some(({ y }) => y.mean > 0);
}

/** Latency, queues and lag over time. A figure that is nowhere above 0 is not drawn. */
export function networkFigures(groups: readonly Group[]): Figure[] {
  const { x, moments, remark, lineFor } = timelineOf(groups);
  const figure = (name: string, title: string, y: Axis, caption: string, lines: Line[]): Figure[] =>
    lines.some(isAboveZero)
      ? [
          {
            name,
            caption: caption + remark,
            spec: linePlot({ title, subtitle: provenance(groups), x, y, lines, moments }),
          },
        ]
      : [];
  const each = (measure: RoundFigure): Line[] => groups.map((group) => lineFor(group, measure));
  const { searchP50Ms, searchP90Ms, searchP99Ms } = METRICS;
  const ms: Axis = { title: 'Milliseconds' };
  const latencies = (): Figure[] =>
    groups.length === 1
      ? figure(
          'latency',
          'Search latency',
          ms,
          ANSWERED,
          [searchP50Ms, searchP90Ms, searchP99Ms].map(({ label, measure }) => ({
            ...lineFor(groups[0], measure),
            label,
          })),
        )
      : [
          ...figure('latency', 'Median search latency', ms, ANSWERED, each(searchP50Ms.measure)),
          ...figure('latency-p99', 'Search latency, 99th percentile', ms, ANSWERED, each(searchP99Ms.measure)),
        ];
  return [
    ...(runsOf(groups).some(hasDelays) ? latencies() : []),
    ...figure(
      'queueing',
      'Queueing',
      ms,
      "A message's mean wait for busy links.",
      each(({ queueMs }) => queueMs),
    ),
    ...figure(
      'drops',
      'Dropped from full queues',
      { title: "Share of the round's messages", format: '~%' },
      'At uplinks and downlinks.',
      each(droppedAtLinks),
    ),
    ...figure(
      'lag',
      'Behind real time',
      ms,
      'The furthest that a pod fell behind in each round.',
      each(({ lagMs }) => lagMs),
    ),
  ];
}

/** Points that differ in nothing but a rate, from the slowest to the fastest. Each set is keyed by a group that stands for it. */
function seriesBy(key: string, groups: readonly Group[]): Map<Group, Group[]> {
  const rateOf = ({ settings }: Group): number => settings[key] as number;
  const rated = groups.filter((group) => typeof rateOf(group) === 'number' && group.runs[0].status === 'complete');
  const restOf = ({ settings }: Group): string => JSON.stringify({ ...settings, [key]: undefined });
  const rests = distinct(rated.map(restOf));
  const labels = labelsOf(rests.map((rest) => JSON.parse(rest)));
  return new Map(
    rests.map((rest, at) => {
      const series = rated.filter((group) => restOf(group) === rest).sort((a, b) => rateOf(a) - rateOf(b));
      return [{ ...series[0], legend: labels[at] }, series];
    }),
  );
}

/** Quality and latency at the end against a rate that a sweep varies. */
export function rateFigures(groups: readonly Group[]): Figure[] {
  return Object.entries(RATES).flatMap(([key, link]) => {
    const series = seriesBy(key, groups);
    if (![...series.values()].some((points) => distinct(points.map(({ settings }) => settings[key])).length > 1))
      return [];
    const x: Axis = { title: `Each peer's ${link} in kbit/s (log scale)`, log: true, format: ',~r' };
    const lineOver = (head: Group, measure: (run: Result) => ReturnType<RoundFigure>): Line => ({
      label: head.legend,
      points: (series.get(head) ?? []).flatMap(({ runs, settings }) => {
        const y = wholeEstimate(runs.map(measure));
        return y ? [{ x: settings[key] as number, y }] : [];
      }),
    });
    const heads = [...series.keys()];
    const caption = 'In the last round. A point with no limit, or with a mix of classes, is only in the tables.';
    const qualities = topicsOf(groups).flatMap((topic) =>
      topicFigures(
        { name: `${topic.name}-${link}`, title: `${topic.title} against ${link} rate`, caption, x },
        topic,
        heads,
        (head, measure) => lineOver(head, ({ final }) => final && measure(final)),
      ),
    );
    const lines = heads.map((head) => lineOver(head, SEARCH_LATENCY[0].measure));
    if (!lines.some(isAboveZero)) return qualities;
    const [title, y] = [`Median search latency against ${link} rate`, { title: 'Milliseconds' }];
    const spec = linePlot({ title, subtitle: provenance(heads), x, y, lines });
    return [...qualities, { name: `latency-${link}`, caption: ANSWERED, spec }];
  });
}
