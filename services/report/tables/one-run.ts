import type { Result } from '../../run/result.js';
import { byteSize, counted, estimateText, fourPlaces, whole } from '../format.js';
import {
  isHeadline,
  LIST_QUALITY,
  METRICS,
  type Metric,
  PEAK_MEANING,
  PREDICTION_ERROR,
  peakOf,
  populationOf,
  withListLength,
} from '../metrics.js';
import { linkMetrics, SEARCH_LATENCY, secondAt } from '../network.js';
import type { Chapter } from '../report.js';

/** The closing table of one run. A metric that has no meaning for its protocol or its data is left out. */
export function runChapters(run: Result): Chapter[] {
  const { experiment, reference, rounds } = run;
  const last = rounds.at(-1);
  if (last === undefined) return [];
  // A run that was cut short may end on a round that was not evaluated.
  const round = rounds.findLast(({ evaluatedPeers }) => evaluatedPeers !== null) ?? last;
  const margins = new Map<Metric, number | null>([
    [METRICS.mae, round.maeError],
    [METRICS.recall, round.recallError],
  ]);
  const row = (metric: Metric): string[][] => {
    const mean = metric.measure(round);
    if (mean === null && !isHeadline(metric, [run])) return [];
    const value = mean === null ? null : { mean, margin: margins.get(metric) ?? null, count: 1 };
    const given =
      metric === METRICS.globalNdcg && round.globalNdcgProfiles ? `, ${round.globalNdcgProfiles} of them` : '';
    const [label, meaning] = [metric.label, metric.meaning + given].map((text) => withListLength(text, [run]));
    return [[label, estimateText(value, metric.format, 1), meaning]];
  };
  const allProfiles: Metric = {
    label: 'All-profiles MAE',
    measure: () => reference.allProfilesMae,
    format: fourPlaces,
    meaning: `yardstick: ${experiment.predictor.name}, if a peer held every profile`,
  };
  const { precisionAtN, recallAtN, catalogueCoverage, listPopularity, rankedPeers, rmse, coverage } = METRICS;
  const { recall, thresholdRecall, reach, probed, profilesHeld, messages, bytes } = METRICS;
  const rows = [
    ...[...LIST_QUALITY, precisionAtN, recallAtN, catalogueCoverage, listPopularity, rankedPeers].flatMap(row),
    ...[...PREDICTION_ERROR, allProfiles, rmse, coverage].flatMap(row),
    ...[recall, thresholdRecall, reach, probed, profilesHeld, messages, bytes].flatMap(row),
    ...[METRICS.exposure, METRICS.storedBytes].flatMap(row),
    [
      'Peak load',
      byteSize(peakOf(run, 'peakBytes') ?? 0),
      `${PEAK_MEANING}; ${counted(peakOf(run, 'peakMessages') ?? 0, 'message')}`,
    ],
    ...[...SEARCH_LATENCY, ...linkMetrics([run])].flatMap(({ label, measure, format, meaning }) => {
      const value = measure(run);
      return value === null ? [] : [[label, format(value), meaning]];
    }),
  ];
  const second = secondAt(run, round.round);
  const sampling = `Quality is measured on a sample of ${counted(round.evaluatedPeers ?? 0, 'peer')}; ± is its 95% sampling error.`;
  return [
    {
      title: `After round ${round.round}${second === null ? '' : ` (${second} s)`}, with ${whole(round.online)} of ${whole(populationOf(run))} peers online`,
      paragraphs: [...margins.values()].some((margin) => margin !== null) ? [sampling] : [],
      tables: [{ head: ['Measure', 'Value', 'Meaning'], rows, numeric: [1] }],
    },
  ];
}
