import type { Quality } from '../../evaluation/quality.js';
import { provenance } from '../context.js';
import { type Group, type RoundFigure, runsOf } from '../groups.js';
import { LIST_QUALITY, METRICS, type Metric, PREDICTION_ERROR, populationOf, withListLength } from '../metrics.js';
import type { Figure } from '../report.js';
import { intervalPlot } from './intervals.js';
import { type Axis, type Line, type LinePlot, lineOf, linePlot } from './lines.js';
import { timelineOf } from './time.js';
import { legendOf, YARDSTICK_CAPTION, yardsticksOf } from './yardsticks.js';

export const MAE_AXIS: Axis = { title: 'Mean absolute error (lower is better)' };
export const RECALL_AXIS: Axis = { title: 'Neighbour recall (true top k found)', domain: [0, 1] };
const BYTES_AXIS: Axis = { title: 'Bytes sent per peer since the start (log scale)', log: true, format: '~s' };

/** A figure of quality, and how its plots are named. */
export interface Topic {
  readonly name: string;
  readonly costName: string;
  readonly title: string;
  readonly caption: string;
  readonly axis: Axis;
  /** The figure, and then its yardsticks. */
  readonly metrics: readonly Metric<Quality>[];
}

export function topicsOf(groups: readonly Group[]): Topic[] {
  return [
    {
      name: 'ndcg',
      costName: 'ndcg-cost',
      title: 'List quality',
      caption: "How near the top of a peer's list its user finds the relevant items that were held back.",
      axis: { title: withListLength('nDCG@N (higher is better)', runsOf(groups)) },
      metrics: LIST_QUALITY,
    },
    {
      name: 'mae',
      costName: 'cost',
      title: 'Prediction error',
      caption: "How far the peers' predictions lie from ratings that were held back.",
      axis: MAE_AXIS,
      metrics: PREDICTION_ERROR,
    },
    {
      name: 'recall',
      costName: 'recall-cost',
      title: 'Neighbours found',
      caption: 'The share of its k most similar online peers that a peer has found. It says nothing of the lists.',
      axis: RECALL_AXIS,
      metrics: [METRICS.recall],
    },
  ];
}

/** A line for each group beside the yardsticks; no figure at all if no group has a point. */
export function topicFigures(
  { name, caption, ...plot }: Pick<Figure, 'name' | 'caption'> & Pick<LinePlot, 'title' | 'x' | 'moments'>,
  { axis, metrics: [figure, ...others] }: Topic,
  all: readonly Group[],
  lineFor: (group: Group, measure: Metric<Quality>['measure']) => Line,
): Figure[] {
  const lines = all.map((group) => lineFor(group, figure.measure));
  const groups = all.filter((_, at) => lines[at].points.length > 0);
  if (groups.length === 0) return [];
  const yardsticks = yardsticksOf(others, (measure) => groups.map((group) => lineFor(group, measure)));
  return [
    {
      name,
      caption: yardsticks.length > 0 ? `${caption} ${YARDSTICK_CAPTION}` : caption,
      spec: linePlot({ ...plot, subtitle: provenance(groups), y: axis, lines, yardsticks }),
    },
  ];
}

export function finalPlot(title: string, groups: readonly Group[], x: Axis, metrics: Topic['metrics']): Figure['spec'] {
  const measures = Object.fromEntries(metrics.map((metric) => [legendOf(metric), metric.measure]));
  return intervalPlot(groups, { title, x, measures });
}

function againstBytes(group: Group, measure: RoundFigure): Line {
  const peers = populationOf(group.runs[0]);
  // A log scale has no place for nothing sent.
  return lineOf(group, measure, ({ bytes }) => bytes / peers || null);
}

function finalFigures({ name, title, axis, metrics }: Topic, all: readonly Group[]): Figure[] {
  const groups = all.filter(({ runs }) => runs.every(({ final }) => final && metrics[0].measure(final) !== null));
  if (groups.length < 2 || metrics.length < 2) return [];
  const caption = 'Each point beside its yardsticks, over the same peers and test items.';
  return [{ name: `final-${name}`, caption, spec: finalPlot(`${title} in the last round`, groups, axis, metrics) }];
}

function exposureFigures(lists: Topic, groups: readonly Group[]): Figure[] {
  if (groups.length < 2) return [];
  const plot = {
    name: 'ndcg-exposure',
    title: `${lists.title} against exposure`,
    caption: 'What sharing profiles gains, against what it gives away; further left is more private.',
    x: { title: "Other peers that have received a user's ratings, on average" },
  };
  return topicFigures(plot, lists, groups, (group, measure) => lineOf(group, measure, METRICS.exposure.measure));
}

export function qualityFigures(all: readonly Group[]): Figure[] {
  const groups = all.filter(({ runs }) => runs[0].rounds.length > 0);
  const topics = topicsOf(groups);
  const { x, moments, remark, lineFor } = timelineOf(groups);
  const figures = topics.flatMap((topic) => {
    const { name, costName, title, caption } = topic;
    const cost = 'The same against all traffic until then; further left is cheaper.';
    return [
      ...topicFigures({ name, title, caption: caption + remark, x, moments }, topic, groups, lineFor),
      ...topicFigures(
        { name: costName, title: `${title} against traffic`, caption: cost, x: BYTES_AXIS },
        topic,
        groups,
        againstBytes,
      ),
    ];
  });
  figures.push(...topics.flatMap((topic) => finalFigures(topic, groups)), ...exposureFigures(topics[0], groups));
  if (
    runsOf(groups).some((run) => run.rounds.some(({ online, left }) => left > 0 || online !== run.rounds[0].online))
  ) {
    const lines = groups.map((group) => lineFor(group, ({ online }) => online));
    const y: Axis = { title: 'Peers', format: 'd', domain: [0, Math.max(...runsOf(groups).map(populationOf))] };
    figures.push({
      name: 'online',
      caption: `Churn as it happened. Every metric covers only the peers that are online.${remark}`,
      spec: linePlot({ title: 'Peers online', subtitle: provenance(groups), x, y, lines, moments }),
    });
  }
  return figures;
}
