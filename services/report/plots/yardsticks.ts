import type { Quality } from '../../evaluation/quality.js';
import { distinct } from '../format.js';
import { METRICS, type Metric } from '../metrics.js';
import type { Line, Yardstick } from './lines.js';

export const YARDSTICK_CAPTION = 'The broken lines are yardsticks, over the same peers and test items.';

/** A plot must stand alone, so its legend says more than a table's heading. */
const LEGENDS = new Map<Metric<Quality>, string>([
  [METRICS.popularNdcg, 'Most-liked items (popular nDCG)'],
  [METRICS.globalNdcg, 'Exact neighbours (global nDCG)'],
  [METRICS.globalMae, 'Central server (global MAE)'],
  [METRICS.biasMae, 'User and item offsets (bias MAE)'],
  [METRICS.userMeanMae, "User's own mean"],
]);

export function legendOf(metric: Metric<Quality>): string {
  return LEGENDS.get(metric) ?? 'Peers';
}

/** Takes each group's line of a measure. A yardstick is drawn once if the groups agree on it, and else for each. */
export function yardsticksOf(
  metrics: readonly Metric<Quality>[],
  linesOf: (measure: Metric<Quality>['measure']) => Line[],
): Yardstick[] {
  return metrics.flatMap((metric): Yardstick[] => {
    const [label, lines] = [legendOf(metric), linesOf(metric.measure)];
    const own = lines.filter(({ points }) => points.length > 0);
    const all = own.flatMap(({ points }) => points).sort((a, b) => a.x - b.x);
    const byPlace = new Map(all.map((point) => [point.x, point]));
    const isLevel = distinct(all.map(({ y }) => y.mean)).length === 1;
    const agree = own.every(
      ({ points }) => points.length === byPlace.size && points.every(({ x, y }) => y.mean === byPlace.get(x)?.y.mean),
    );
    // In grey it would pass for the yardstick of a group that has none.
    const isShared = (isLevel || agree) && own.length === lines.length;
    if (!isShared) return own.map((line) => ({ label, owner: line.label, points: visible(line.points) }));
    return [{ label, points: visible([...byPlace.values()]) }];
  });
}

/** A line through one point would not show. */
function visible(points: Line['points']): Line['points'] {
  return points.length === 1 ? [0.97, 1.03].map((factor) => ({ ...points[0], x: factor * points[0].x })) : points;
}
