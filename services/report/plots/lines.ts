import type { TopLevelSpec } from 'vega-lite';
import { bounds, type Estimate } from '../estimate.js';
import { distinct } from '../format.js';
import { type Group, type RoundFigure, roundsOf, wholeEstimate } from '../groups.js';
import { PALETTE, PLOT_WIDTH } from './svg.js';

type Layer = Extract<TopLevelSpec, { layer: unknown }>['layer'][number];

const MAX_POINTS = 300;
const MAX_MARKED_POINTS = 16;
const MAX_LABELLED_MOMENTS = 8;
const GREY = '#555';
const SHAPES = ['circle', 'square', 'triangle-up', 'diamond', 'triangle-down', 'cross', 'triangle-right'];
const DASHES = [
  [7, 4],
  [2, 3],
  [9, 3, 2, 3],
];

export interface Line {
  readonly label: string;
  /** Only points of one stretch are joined. */
  readonly points: readonly { readonly x: number; readonly y: Estimate; readonly stretch?: number }[];
}

/** A dashed line to measure against: grey, or in the colour of the one line that it belongs to. */
export interface Yardstick extends Line {
  readonly owner?: string;
}

export interface Axis {
  readonly title: string;
  readonly log?: boolean;
  readonly domain?: [number, number];
  /** As d3-format takes it. */
  readonly format?: string;
}

export interface LinePlot {
  readonly title: string;
  readonly subtitle: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly lines: readonly Line[];
  readonly yardsticks?: readonly Yardstick[];
  readonly moments?: readonly { readonly x: number; readonly label: string }[];
}

/**
 * A measure over the rounds in which every run has it, thinned where there are more than can be seen. The line breaks
 * where a run had no peer to measure.
 */
export function lineOf(group: Group, measure: RoundFigure, across: RoundFigure = ({ round }) => round): Line {
  let stretch = 0;
  const points = roundsOf(group).flatMap((rounds) => {
    const [x, y] = [across, measure].map((each) => wholeEstimate(rounds.map(each)));
    if (y === null && rounds.some(({ evaluatedPeers }) => evaluatedPeers === 0)) stretch++;
    return x && y ? [{ x: x.mean, y, stretch }] : [];
  });
  const step = Math.ceil(points.length / MAX_POINTS);
  return { label: group.legend, points: points.filter((_, at) => at % step === 0 || at === points.length - 1) };
}

function rowsOf(lines: readonly Yardstick[]): object[] {
  return lines.flatMap(({ label, owner, points }) => {
    const step = Math.ceil(points.length / MAX_MARKED_POINTS);
    return points.map(({ x, y, stretch = 0 }, at) => {
      const isMarked = (points.length - 1 - at) % step === 0;
      const { low, high } = bounds(y);
      // Over few seeds an interval reaches below zero, where no error, share or count can lie.
      const floor = low === null || y.mean < 0 ? low : Math.max(0, low);
      return { label, series: owner ?? label, x, y: y.mean, low: floor, high, stretch, isMarked };
    });
  });
}

/** About five round values; Vega's own ticks on a log scale crowd each other. */
function logTicks(values: readonly number[]): number[] {
  const [low, high] = [Math.min, Math.max].map((end) => Math.log10(values.reduce((a, b) => end(a, b))));
  const multiples = high - low > 2.5 ? [1] : [1, 2, 5];
  const decades = Array.from(
    { length: Math.ceil(high) - Math.floor(low) + 1 },
    (_, at) => 10 ** (Math.floor(low) + at),
  );
  return decades.flatMap((decade) => multiples.map((multiple) => multiple * decade));
}

function position(field: string, { title, log, domain, format }: Axis, values: readonly number[]) {
  const ticks = log ? { values: logTicks(values) } : { tickCount: 6, tickMinStep: format === 'd' ? 1 : undefined };
  const scale = log ? { type: 'log' as const, nice: false, padding: 10 } : { zero: false, domain };
  return { field, type: 'quantitative' as const, scale, axis: { title, format, ...ticks } };
}

export function linePlot({ title, subtitle, lines, yardsticks = [], moments = [], ...axes }: LinePlot): TopLevelSpec {
  const points = lines.flatMap((line) => line.points);
  const x = position(
    'x',
    axes.x,
    points.map((point) => point.x),
  );
  const y = position(
    'y',
    axes.y,
    points.map((point) => point.y.mean),
  );
  const domain = lines.map(({ label }) => label);
  const colours = domain.length > PALETTE.length ? { scheme: 'viridis' as const } : { range: PALETTE };
  // A line without points keeps its colour, so that the others have theirs in every plot.
  const legend = { values: lines.filter(({ points }) => points.length > 0).map(({ label }) => label) };
  const series = { field: 'series', type: 'nominal', title: null, legend } as const;
  const color = { ...series, scale: { domain, ...colours } };
  const shape = { ...series, scale: { domain, range: SHAPES } };
  const data = { values: rowsOf(lines) };
  const detail = { field: 'stretch' };
  const dashed = (isOwned: boolean): Layer => ({
    data: { values: rowsOf(yardsticks.filter(({ owner }) => isOwned === (owner !== undefined))) },
    mark: { type: 'line', color: GREY, strokeWidth: 1.3 },
    encoding: {
      x,
      y,
      detail,
      ...(isOwned ? { color } : {}),
      strokeDash: {
        field: 'label',
        title: null,
        scale: { domain: distinct(yardsticks.map(({ label }) => label)), range: DASHES },
        legend: { symbolSize: 500, symbolStrokeColor: GREY },
      },
    },
  });
  const layer: Layer[] = [
    ...momentLayers(moments, x),
    {
      data,
      transform: [{ filter: { field: 'low', valid: true } }],
      mark: { type: 'area', opacity: 0.18, clip: true },
      encoding: { x, y: { ...y, field: 'low' }, y2: { field: 'high' }, color, detail },
    },
    ...distinct(yardsticks.map(({ owner }) => owner !== undefined)).map(dashed),
    { data, mark: { type: 'line', strokeWidth: 2 }, encoding: { x, y, color, detail } },
    {
      data,
      transform: [{ filter: { field: 'isMarked', equal: true } }],
      mark: { type: 'point', opacity: 1, size: 55, strokeWidth: 1.5 },
      encoding: { x, y, color, shape },
    },
  ];
  return { title: { text: title, subtitle }, width: PLOT_WIDTH, height: 250, layer };
}

function momentLayers(moments: NonNullable<LinePlot['moments']>, x: ReturnType<typeof position>): Layer[] {
  if (moments.length === 0) return [];
  const data = { values: [...moments] };
  const rules: Layer = { data, mark: { type: 'rule', color: '#999' }, encoding: { x } };
  const labels: Layer = {
    data,
    mark: {
      type: 'text',
      // Above the plot no curve can cross them, and slanted they clear each other.
      angle: 315,
      align: 'left',
      baseline: 'middle',
      dx: 6,
      y: -7,
      fontSize: 12,
      color: GREY,
    },
    encoding: { x, text: { field: 'label' } },
  };
  return moments.length > MAX_LABELLED_MOMENTS ? [rules] : [rules, labels];
}
