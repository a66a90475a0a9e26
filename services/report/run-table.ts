import type { Result } from '../run/result.js';
import { byteSize, counted, estimateText, fourPlaces, threePlaces, whole } from './format.js';
import { HEADLINE_METRICS, METRICS, type Metric, PEAK_MEANING, peakOf, withListLength } from './metrics.js';
import type { Chapter } from './report.js';

/** The closing table of one run. A metric that has no meaning for its protocol is left out. */
export function runChapters(run: Result): Chapter[] {
  const { experiment, reference, rounds, data } = run;
  const last = rounds.at(-1);
  if (last === undefined) return [];
  // A run that was cut short may end on a round that was not evaluated.
  const round = rounds.findLast(({ evaluatedPeers }) => evaluatedPeers !== null) ?? last;
  const row = (metric: Metric, margin: number | null = null): string[][] => {
    const mean = metric.measure(round);
    const value = typeof mean === 'number' ? { mean, margin } : null;
    if (value === null && !HEADLINE_METRICS.includes(metric)) return [];
    const [label, meaning] = [metric.label, metric.meaning].map((text) => withListLength(text, [run]));
    return [[label, estimateText(value, metric.format), meaning]];
  };
  const timeouts = rounds.reduce((sum, each) => sum + each.timeouts, 0);
  const { coverage, precisionAtN, recallAtN, ndcgAtN, reach, probed, profilesHeld, messages, bytes } = METRICS;
  const rows = [
    ...row(METRICS.mae, round.maeError),
    ...row(METRICS.globalMae),
    ...row(METRICS.userMeanMae),
    ...row({
      label: 'All-profiles MAE',
      measure: () => reference.allProfilesMae,
      format: fourPlaces,
      meaning: `${experiment.predictor.name}, if a peer held every profile`,
    }),
    ...row(METRICS.recall, round.recallError),
    ...row({
      label: 'Threshold recall',
      measure: (each) => each.thresholdRecall,
      format: threePlaces,
      meaning: 'share found of the peers above the threshold',
    }),
    ...[coverage, precisionAtN, recallAtN, ndcgAtN, reach, probed, profilesHeld, messages, bytes].flatMap((metric) =>
      row(metric),
    ),
    [
      'Peak load',
      byteSize(peakOf(run, 'peakBytes') ?? 0),
      `${PEAK_MEANING}; ${counted(peakOf(run, 'peakMessages') ?? 0, 'message')}`,
    ],
    ...(timeouts > 0 ? [['Timeouts', whole(timeouts), 'replies that never came']] : []),
  ];
  const sampling = `Quality is measured on a sample of ${counted(round.evaluatedPeers ?? 0, 'peer')}; ± is its 95% sampling error.`;
  return [
    {
      title: `After round ${round.round}, with ${whole(round.online)} of ${whole(data?.users ?? round.online)} peers online`,
      paragraphs: round.maeError === null ? [] : [sampling],
      tables: [{ head: ['Measure', 'Value', 'Meaning'], rows, numeric: [1] }],
    },
  ];
}
