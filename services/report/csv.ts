import { csvText } from '../foundation/csv.js';
import { type Section, settingText } from '../foundation/dotted-keys.js';
import { bounds, type Estimate } from './estimate.js';
import { everyRun, type Group } from './groups.js';
import { measuresOf, type PointSummary, summarise } from './summary.js';

function pointCells({ label, data, syntheticDelays, settings }: PointSummary): Section {
  const cells = Object.entries(settings).map(([key, value]) => [
    key,
    typeof value === 'object' && value !== null ? settingText(value) : value,
  ]);
  return {
    point: label,
    data,
    ...(syntheticDelays !== undefined && { syntheticDelays }),
    ...Object.fromEntries(cells),
  };
}

function estimateRows(keys: Section, metrics: Record<string, Estimate | null>): Section[] {
  return Object.entries(metrics).flatMap(([metric, value]) =>
    value ? [{ ...keys, metric, runs: value.count, mean: value.mean, ...bounds(value) }] : [],
  );
}

function costRows(point: PointSummary): Section[] {
  return point.costs.flatMap(({ quality, runs, reached, lost, isUpperBound, ...spent }) =>
    Object.entries(spent).map(([cost, value]) => ({
      ...pointCells(point),
      ...{ quality, cost, runs, reached, lost, isUpperBound },
      ...(value ? { mean: value.mean, ...bounds(value) } : { mean: null, low: null, high: null }),
    })),
  );
}

/** Each file by its name. One that would have no rows is left out. */
export function csvFiles(groups: readonly Group[]): Record<string, string> {
  const [points, measuresFor] = [summarise(groups), measuresOf(groups)];
  const rounds = groups.flatMap((group, at) => {
    const [keys, measures] = [pointCells(points[at]), measuresFor(group)];
    return everyRun(group).flatMap((run) =>
      run.rounds.map((round) => ({
        ...keys,
        seed: run.experiment.seed,
        ...Object.fromEntries(measures.map(([name, measure]) => [name, measure(round)])),
        leftOut: group.leftOut.includes(run),
      })),
    );
  });
  const files = {
    'rounds.csv': rounds,
    'summary.csv': points.flatMap((point) => estimateRows(pointCells(point), point.metrics)),
    'costs.csv': points.flatMap(costRows),
    'differences.csv': points.flatMap((point) =>
      point.differences.flatMap(({ minus, metrics }) => estimateRows({ ...pointCells(point), minus }, metrics)),
    ),
  };
  return Object.fromEntries(
    Object.entries(files).flatMap(([name, rows]) => (rows.length > 0 ? [[name, csvText(rows)]] : [])),
  );
}
