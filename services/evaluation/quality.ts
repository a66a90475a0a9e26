/** Quality over the evaluated peers that are online. Null where a round was not evaluated or a metric has no meaning. */
export interface Quality {
  testRatings: number | null;
  userMeanMae: number | null;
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
  evaluatedPeers: number | null;
  /** Half-widths of 95% intervals, when only a sample of the peers is evaluated. */
  maeError: number | null;
  recallError: number | null;
  /** Ranking quality at `evaluation.listLength`, in the last round only. */
  precisionAtN: number | null;
  recallAtN: number | null;
  ndcgAtN: number | null;
}

export const NOT_EVALUATED: Quality = {
  testRatings: null,
  userMeanMae: null,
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
  evaluatedPeers: null,
  precisionAtN: null,
  recallAtN: null,
  ndcgAtN: null,
};

/** The yardsticks with every peer online and every rating revealed. */
export interface Reference {
  userMeanMae: number | null;
  globalMae: number | null;
  allProfilesMae: number | null;
}
