import type { Feedback } from './inputs.js';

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
  /** What a file was found to hold. */
  readonly feedback?: Feedback;
  readonly titleOf: (itemId: string) => string;
}
