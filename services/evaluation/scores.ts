import type { Answer } from '../host/contract.js';
import { NOT_EVALUATED, type Quality } from './quality.js';
import { Ratio } from './ratio.js';

const PER_RATING = ['mae', 'userMeanMae', 'biasMae', 'globalMae', 'coverage', 'squaredError'] as const;
const PER_PEER = [
  'recall',
  'thresholdRecall',
  'precision',
  'inTop50',
  'similarity',
  'deadNeighbours',
  'probed',
  'profilesHeld',
  'storedProfiles',
  'storedBytes',
  'precisionAtN',
  'recallAtN',
  'ndcgAtN',
  'popularNdcg',
  'globalNdcg',
  'listPopularity',
] as const;

/** Sums over a peer's test ratings, each under the name of the metric that averages it. */
export type RatingSums = Partial<Record<(typeof PER_RATING)[number], number>>;
export type PeerFigures = Partial<Record<(typeof PER_PEER)[number], number>>;

/** One peer's part in a round's quality. A figure that does not apply to the peer is missing. */
export interface PeerScore {
  readonly answer: Answer;
  /** Undefined in a run without roles. */
  readonly role?: string;
  readonly testRatings: number;
  readonly sums: RatingSums;
  readonly figures: PeerFigures;
}

/** What the scores of a round have in common. */
export interface Scope {
  /** The share of the users that is evaluated. */
  readonly sampledShare: number;
  readonly items: number;
  readonly relevantRating: number;
  readonly listLength: number;
  /** Undefined in a round without lists. */
  readonly lists?: { readonly globalNdcgProfiles: number };
}

/** The quality of any set of peers: all of a round, a part of a breakdown, or a single one. */
export function qualityOf(scores: readonly PeerScore[], { sampledShare, items, lists }: Scope): Quality {
  const perRating = ratios(PER_RATING, scores, (ratio, key, { sums, testRatings }) => {
    if (sums[key] !== undefined) ratio.add(sums[key], testRatings);
  });
  const perPeer = ratios(PER_PEER, scores, (ratio, key, { figures }) => {
    if (figures[key] !== undefined) ratio.add(figures[key]);
  });
  const { squaredError, ...means } = valuesOf({ ...perRating, ...perPeer });
  const holdings = scores.flatMap(({ answer }) => (answer.holdsProfiles ? answer.profilesHeld : []));
  const ranked = scores.filter(({ figures }) => figures.ndcgAtN !== undefined);
  const listed = new Set(ranked.flatMap(({ answer }) => answer.list.map(({ item }) => item)));
  return {
    ...NOT_EVALUATED,
    ...means,
    rmse: squaredError === null ? null : Math.sqrt(squaredError),
    maeError: perRating.mae.samplingError(sampledShare),
    recallError: perPeer.recall.samplingError(sampledShare),
    testRatings: scores.reduce((sum, { testRatings }) => sum + testRatings, 0),
    peakProfiles: holdings.length === 0 ? null : holdings.reduce((most, held) => Math.max(most, held)),
    peakStoredBytes: scores.reduce<number | null>((most, { answer }) => Math.max(most ?? 0, answer.storedBytes), null),
    evaluatedPeers: scores.length,
    rankedPeers: lists ? ranked.length : null,
    ...(ranked.length > 0 && { ...lists, catalogueCoverage: listed.size / items }),
  };
}

function ratios<Key extends string>(
  keys: readonly Key[],
  scores: readonly PeerScore[],
  add: (ratio: Ratio, key: Key, score: PeerScore) => void,
): Record<Key, Ratio> {
  const all = {} as Record<Key, Ratio>;
  for (const key of keys) {
    all[key] = new Ratio();
    for (const score of scores) add(all[key], key, score);
  }
  return all;
}

function valuesOf<Key extends string>(all: Record<Key, Ratio>): Record<Key, number | null> {
  const entries = Object.entries<Ratio>(all).map(([key, { value }]) => [key, value]);
  return Object.fromEntries(entries);
}
