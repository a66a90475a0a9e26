/** All ratings of a source, by user and then by item, both in natural order of id and with no pair repeated. */
export interface UserRatings {
  readonly userIds: readonly string[];
  readonly itemIds: readonly string[];
  /** User u's ratings lie from starts[u] up to starts[u + 1] in the arrays below. */
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
  readonly ratings: Float64Array;
  /** Present only for a split by time. */
  readonly times?: Float64Array;
  /** 1 for a test rating. */
  readonly isTest: Uint8Array;
  readonly duplicates: number;
}

/** Ratings with what describes their source. */
export interface RatingSource {
  readonly name: string;
  readonly synthetic: boolean;
  readonly ratings: UserRatings;
  /** The file shows no sign of being ratings. */
  readonly looksImplicit?: boolean;
  readonly titleOf: (itemId: string) => string;
}
