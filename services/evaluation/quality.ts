/** Quality over the evaluated peers that are online. Null where a round was not evaluated or a metric has no meaning. */
export interface Quality {
  testRatings: number | null;
  userMeanMae: number | null;
  /** Of the overall mean plus shrunk item and user offsets. */
  biasMae: number | null;
  globalMae: number | null;
  mae: number | null;
  rmse: number | null;
  coverage: number | null;
  recall: number | null;
  thresholdRecall: number | null;
  precision: number | null;
  /** Mean share of a peer's neighbours that are among its true top 50, whatever k is. */
  inTop50: number | null;
  similarity: number | null;
  /** Mean share of a peer's neighbours that are offline. */
  deadNeighbours: number | null;
  probed: number | null;
  profilesHeld: number | null;
  /** The most profiles that any evaluated peer holds. */
  peakProfiles: number | null;
  /** The mean number of profiles that a peer stores for others. */
  storedProfiles: number | null;
  /** What a peer keeps of others' profiles and of a model: in the mean, and at most. */
  storedBytes: number | null;
  peakStoredBytes: number | null;
  evaluatedPeers: number | null;
  /** Half-widths of 95% intervals, when only a sample of the peers is evaluated. */
  maeError: number | null;
  recallError: number | null;
  /** The evaluated peers with a relevant test item, whose lists the figures below cover. Null in a round without lists. */
  rankedPeers: number | null;
  precisionAtN: number | null;
  recallAtN: number | null;
  ndcgAtN: number | null;
  /** The nDCG of the most-liked training items that a user has not rated. */
  popularNdcg: number | null;
  /** The nDCG of the run's ranker on the exact neighbours. */
  globalNdcg: number | null;
  /** How many of them it was given. */
  globalNdcgProfiles: number | null;
  /** The share of all items that is in some list. */
  catalogueCoverage: number | null;
  /** The mean, over listed items, of the share of users who rated the item in training. */
  listPopularity: number | null;
}

export const NOT_EVALUATED: Quality = {
  testRatings: null,
  userMeanMae: null,
  biasMae: null,
  globalMae: null,
  mae: null,
  rmse: null,
  coverage: null,
  maeError: null,
  recall: null,
  recallError: null,
  thresholdRecall: null,
  precision: null,
  inTop50: null,
  similarity: null,
  deadNeighbours: null,
  probed: null,
  profilesHeld: null,
  peakProfiles: null,
  storedProfiles: null,
  storedBytes: null,
  peakStoredBytes: null,
  evaluatedPeers: null,
  rankedPeers: null,
  precisionAtN: null,
  recallAtN: null,
  ndcgAtN: null,
  popularNdcg: null,
  globalNdcg: null,
  globalNdcgProfiles: null,
  catalogueCoverage: null,
  listPopularity: null,
};

/** The yardsticks with every peer online and every rating revealed. */
export interface Reference {
  userMeanMae: number | null;
  biasMae: number | null;
  globalMae: number | null;
  allProfilesMae: number | null;
  popularNdcg: number | null;
}

export const NO_REFERENCE: Reference = {
  userMeanMae: null,
  biasMae: null,
  globalMae: null,
  allProfilesMae: null,
  popularNdcg: null,
};

/** The last round's quality over parts of the evaluated peers. Parts without a peer are left out. */
export interface Breakdown {
  /** By how many training ratings a user has, both bounds included, fewest first. */
  readonly byRatings: readonly ({ minRatings: number; maxRatings: number } & Quality)[];
  /** Empty in a run without roles. */
  readonly byRole: readonly ({ role: string } & Quality)[];
}

export const NO_BREAKDOWN: Breakdown = { byRatings: [], byRole: [] };
