import type { Result } from '../run/result.js';
import { byteSize, estimateText, type Format, fourPlaces, percent, threePlaces, whole } from './format.js';
import { finalEstimate, type Group, type Measure } from './groups.js';

export interface Metric {
  readonly label: string;
  readonly meaning: string;
  readonly measure: Measure;
  readonly format: Format;
}

function metric(label: string, measure: Measure, format: Format, meaning: string): Metric {
  return { label, measure, format, meaning };
}

const gap: Measure = ({ mae, globalMae }) => (mae === null || globalMae === null ? null : mae - globalMae);

/** The metrics that tables and plots show. The CSV files hold every one. */
export const METRICS = {
  mae: metric('MAE', (r) => r.mae, fourPlaces, 'mean error of a predicted rating; lower is better'),
  globalMae: metric('Global MAE', (r) => r.globalMae, fourPlaces, "a central server's exact top k, with resnick"),
  userMeanMae: metric('User-mean MAE', (r) => r.userMeanMae, fourPlaces, "always predicting the user's own mean"),
  gap: metric('MAE − global', gap, fourPlaces, 'the difference between the two, seed by seed'),
  recall: metric('Recall', (r) => r.recall, threePlaces, 'share of its k most similar peers that a peer found'),
  precision: metric('Precision', (r) => r.precision, threePlaces, "share of a peer's neighbours among those k"),
  inTop50: metric('In top 50', (r) => r.inTop50, percent, "a peer's neighbours among its 50 most similar peers"),
  similarity: metric('Similarity', (r) => r.similarity, threePlaces, "mean similarity to a peer's neighbours"),
  coverage: metric('Coverage', (r) => r.coverage, percent, 'predictions with evidence from another peer'),
  precisionAtN: metric('Precision@N', (r) => r.precisionAtN, threePlaces, 'listed items that the user went on to like'),
  recallAtN: metric('Recall@N', (r) => r.recallAtN, threePlaces, 'liked test items that made the list of N'),
  ndcgAtN: metric('nDCG@N', (r) => r.ndcgAtN, threePlaces, 'how near the top of the list they came'),
  reach: metric('Reach', (r) => r.reach, percent, 'online peers that one search visits'),
  probed: metric('Probed', (r) => r.probed, percent, 'peers that a peer was ever compared with'),
  profilesHeld: metric(
    'Profiles used',
    (r) => r.profilesHeld,
    percent,
    "peers whose ratings shape a peer's predictions",
  ),
  messages: metric('Messages', (r) => r.messages, whole, 'sent by all peers since the start'),
  bytes: metric('Bytes', (r) => r.bytes, byteSize, 'the size of those messages on the wire'),
} satisfies Record<string, Metric>;

/** Shown even when they were not measured, so that their absence is seen. */
export const HEADLINE_METRICS: readonly Metric[] = [
  METRICS.mae,
  METRICS.globalMae,
  METRICS.userMeanMae,
  METRICS.recall,
];

export const PEAK_MEANING = 'the most at one peer in one round';

/** The highest load in any round; null if none finished. */
export function peakOf({ rounds }: Result, key: 'peakMessages' | 'peakBytes'): number | null {
  return rounds.reduce<number | null>((most, round) => Math.max(most ?? 0, round[key]), null);
}

/** Puts the length of the recommended lists for N, unless the runs differ in it. */
export function withListLength(text: string, runs: readonly Result[]): string {
  const [length, ...others] = new Set(runs.map(({ experiment }) => experiment.evaluation.listLength));
  return others.length === 0 ? text.replace(/\bN\b/, `${length}`) : text;
}

/** A metric in a group's last round, with its interval if there are several seeds. */
export function finalText(group: Group, { measure, format }: Pick<Metric, 'measure' | 'format'>): string {
  return estimateText(finalEstimate(group, measure), format);
}
