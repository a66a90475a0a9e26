import type { Result, Round } from '../run/result.js';
import {
  byteSize,
  distinct,
  duration,
  type Format,
  fourPlaces,
  percent,
  roughly,
  threePlaces,
  whole,
} from './format.js';

export interface Metric<Figures = Round> {
  readonly label: string;
  readonly meaning: string;
  readonly measure: (figures: Figures) => number | null;
  readonly format: Format;
}

export type MetricKey = Exclude<keyof Round, 'ledger' | 'counters'>;

function metric<Key extends MetricKey>(
  key: Key,
  label: string,
  format: Format,
  meaning: string,
): Metric<Record<Key, number | null>> {
  return { label, format, meaning, measure: (figures) => figures[key] };
}

const gap: Metric = {
  label: 'MAE − global',
  format: fourPlaces,
  meaning: 'the difference between the two, seed by seed',
  measure: ({ mae, globalMae }) => (mae === null || globalMae === null ? null : mae - globalMae),
};

/** The metrics that tables and plots show. The CSV files hold every one. */
export const METRICS = {
  ndcgAtN: metric('ndcgAtN', 'nDCG@N', threePlaces, 'how near the top of its list of N a user finds relevant items'),
  popularNdcg: metric('popularNdcg', 'Popular nDCG', threePlaces, 'yardstick: the most-liked items, for everyone'),
  globalNdcg: metric('globalNdcg', 'Global nDCG', threePlaces, 'yardstick: the same ranker on the exact neighbours'),
  globalNdcgProfiles: metric('globalNdcgProfiles', 'Exact neighbours', whole, 'how many global nDCG was given'),
  precisionAtN: metric('precisionAtN', 'Precision@N', threePlaces, 'listed items that are relevant'),
  recallAtN: metric('recallAtN', 'Recall@N', threePlaces, 'relevant test items that made the list'),
  catalogueCoverage: metric('catalogueCoverage', 'Catalogue coverage', percent, 'items that are in some list'),
  listPopularity: metric('listPopularity', 'List popularity', percent, 'users who rated a listed item, on average'),
  rankedPeers: metric('rankedPeers', 'Ranked peers', whole, 'those with a relevant test item; lists cover no others'),
  mae: metric('mae', 'MAE', fourPlaces, 'mean error of a predicted rating; lower is better'),
  globalMae: metric('globalMae', 'Global MAE', fourPlaces, "yardstick: a central server's exact top k, with resnick"),
  biasMae: metric('biasMae', 'Bias MAE', fourPlaces, 'yardstick: the overall mean plus user and item offsets'),
  userMeanMae: metric('userMeanMae', 'User-mean MAE', fourPlaces, "yardstick: always the user's own mean"),
  gap,
  rmse: metric('rmse', 'RMSE', fourPlaces, 'root mean square error of a predicted rating'),
  coverage: metric('coverage', 'Prediction coverage', percent, 'predictions with evidence from another peer'),
  recall: metric('recall', 'Neighbour recall', threePlaces, 'share of its k most similar peers that a peer found'),
  precision: metric('precision', 'Neighbour precision', threePlaces, "share of a peer's neighbours among those k"),
  thresholdRecall: metric(
    'thresholdRecall',
    'Threshold recall',
    threePlaces,
    'share found of the peers above the threshold',
  ),
  inTop50: metric('inTop50', 'In top 50', percent, "a peer's neighbours among its 50 most similar peers"),
  similarity: metric('similarity', 'Similarity', threePlaces, "mean similarity to a peer's neighbours"),
  reach: metric('reach', 'Reach', percent, 'online peers that one search visits'),
  probed: metric('probed', 'Probed', percent, 'peers that a peer was ever compared with'),
  profilesHeld: metric('profilesHeld', 'Profiles used', percent, "peers whose ratings shape a peer's predictions"),
  searchP50Ms: metric(
    'searchP50Ms',
    'Search p50',
    duration,
    'median time from the start of a search to its last answer',
  ),
  searchP90Ms: metric('searchP90Ms', 'Search p90', duration, 'nine in ten answered searches took no longer'),
  searchP99Ms: metric('searchP99Ms', 'Search p99', duration, '99 in 100 took no longer'),
  searchMs: metric('searchMs', 'Search mean', duration, 'their mean'),
  exposure: metric('exposure', 'Exposure', roughly, "other peers that have received a user's ratings, on average"),
  storedProfiles: metric('storedProfiles', 'Stored for others', roughly, 'profiles at a peer, on average'),
  storedBytes: metric('storedBytes', 'Storage', byteSize, "others' profiles and any model at a peer, on average"),
  peakStoredBytes: metric('peakStoredBytes', 'Peak storage', byteSize, 'the same at the fullest peer'),
  messages: metric('messages', 'Total messages', whole, 'sent by all peers since the start'),
  bytes: metric('bytes', 'Total bytes', byteSize, 'the size of those messages on the wire'),
} satisfies Record<string, Metric>;

/** Each figure of quality, and then the yardsticks that judge it. They are always shown together. */
export const LIST_QUALITY = [METRICS.ndcgAtN, METRICS.popularNdcg, METRICS.globalNdcg];
export const PREDICTION_ERROR = [METRICS.mae, METRICS.globalMae, METRICS.biasMae, METRICS.userMeanMae];

/** Whether a metric is shown even if it was not measured, so that its absence is seen. Implicit feedback has no error. */
export function isHeadline(metric: Metric, runs: readonly Result[]): boolean {
  const { recall, mae, globalMae, userMeanMae } = METRICS;
  const hasRatings = runs.some(({ data }) => data?.feedback !== 'implicit');
  return [recall, ...(hasRatings ? [mae, globalMae, userMeanMae] : [])].some((each) => each === metric);
}

export const PEAK_MEANING = 'the most at one peer in one round';

/** The highest load in any round; null if none finished. */
export function peakOf({ rounds }: Result, key: 'peakMessages' | 'peakBytes'): number | null {
  return rounds.reduce<number | null>((most, round) => Math.max(most ?? 0, round[key]), null);
}

/** What traffic is shared among: the users, or more if other peers took part. */
export function populationOf({ data, rounds }: Result): number {
  return rounds.reduce((most, { online }) => Math.max(most, online), data?.users ?? 1);
}

export function counterNames(runs: readonly Result[]): string[] {
  return distinct(
    runs.flatMap(({ rounds }) => distinct(rounds.flatMap(({ counters }) => Object.keys(counters)))),
  ).sort();
}

/** A round that does not name a counter counted none. */
export function countOf({ counters }: Round, name: string): number {
  return Object.hasOwn(counters, name) ? counters[name] : 0;
}

export function counterTotal({ rounds }: Result, name: string): number {
  return rounds.reduce((sum, round) => sum + countOf(round, name), 0);
}

/** Puts the length of the recommended lists for N, unless the runs differ in it. */
export function withListLength(text: string, runs: readonly Result[]): string {
  const [length, ...others] = distinct(runs.map(({ experiment }) => experiment.evaluation.listLength));
  return others.length === 0 ? text.replace(/\bN\b/, `${length}`) : text;
}
