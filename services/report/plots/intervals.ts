import type { TopLevelSpec } from 'vega-lite';
import { provenance } from '../context.js';
import { bounds } from '../estimate.js';
import { type Group, type RoundFigure, wholeEstimate } from '../groups.js';
import type { Axis } from './lines.js';
import { PALETTE, PLOT_WIDTH } from './svg.js';

export interface IntervalPlot {
  readonly title: string;
  readonly x: Axis;
  /** By label. Each group has a row, with a mark for each of these. */
  readonly measures: Record<string, RoundFigure>;
}

/** The groups' last rounds, as dots with their intervals. Labels stand above the rows, so that long ones fit. */
export function intervalPlot(groups: readonly Group[], { title, x, measures }: IntervalPlot): TopLevelSpec {
  const values = groups.flatMap((group) =>
    Object.entries(measures).flatMap(([measure, of]) => {
      const value = wholeEstimate(group.runs.map(({ final }) => final && of(final)));
      return value ? [{ label: group.legend, measure, mean: value.mean, ...bounds(value) }] : [];
    }),
  );
  const domain = Object.keys(measures).filter((name) => values.some(({ measure }) => measure === name));
  const series = { field: 'measure', title: null, ...(domain.length === 1 ? { legend: null } : {}) };
  const across = {
    type: 'quantitative',
    scale: { zero: false, domain: x.domain },
    axis: { title: x.title, format: x.format, tickCount: 6 },
  } as const;
  const labels = {
    labelAlign: 'left',
    labelPadding: -2,
    labelOffset: -10 - 4 * domain.length,
    labelLimit: 1.4 * PLOT_WIDTH,
  } as const;
  return {
    title: { text: title, subtitle: provenance(groups) },
    width: PLOT_WIDTH + 40,
    height: { step: 32 + 10 * domain.length, for: 'position' },
    data: { values },
    encoding: {
      y: {
        field: 'label',
        type: 'nominal',
        sort: null,
        scale: { type: 'band', paddingInner: 0.55, paddingOuter: 0.5 },
        axis: { title: null, ticks: false, domain: false, ...labels },
      },
      yOffset: { field: 'measure', scale: { domain } },
      color: { ...series, scale: { domain, range: PALETTE } },
    },
    layer: [
      {
        mark: { type: 'rule', strokeWidth: 2, clip: true },
        encoding: { x: { ...across, field: 'low' }, x2: { field: 'high' } },
      },
      {
        mark: { type: 'point', filled: true, opacity: 0.9, size: 70 },
        encoding: { x: { ...across, field: 'mean' }, shape: { ...series, scale: { domain } } },
      },
    ],
  };
}
