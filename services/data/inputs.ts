import type { Profile, RatingScale } from '../recommender/profile.js';

/** Implicit feedback tells only what a user chose: likes, purchases or plays. */
export type Feedback = 'ratings' | 'implicit';

/** Ratings with users and items numbered from 0. A user's number is its peer id. */
export interface Dataset {
  /** `synthetic`, a MovieLens name, or a file's name without its folder. */
  readonly name: string;
  readonly synthetic: boolean;
  /** The ids that the source uses, by number. */
  readonly userIds: readonly string[];
  readonly itemIds: readonly string[];
  /** By item number; empty where the source has no title. */
  readonly titles: readonly string[];
  /** If implicit, every rating is 1, and so are both ends of the scale. */
  readonly feedback: Feedback;
  readonly scale: RatingScale;
  /** By peer id. Either profile of a user may be empty. */
  readonly train: readonly Profile[];
  readonly test: readonly Profile[];
  /** How many rows were left out because their (user, item) pair was repeated. */
  readonly duplicates: number;
  /** SHA-256 of the training and test ratings, whatever the layout of their files. */
  readonly digest: string;
}

/** A peer goes up or down before this round. On clocks it may be a fraction, which falls within the round. */
export interface TraceEvent {
  readonly round: number;
  readonly peer: number;
  readonly up: boolean;
}

/** All that a run takes from files, so that it can run where those files are not. */
export interface Inputs {
  readonly dataset: Dataset;
  /** For an edge-list topology: pairs of peer ids, one after the other. */
  readonly edges: readonly number[];
  /** In order of round. */
  readonly trace: readonly TraceEvent[];
  /** For a latency matrix: the round trips in ms between its sites, row by row. */
  readonly roundTripsMs?: readonly number[];
  /** How the files were understood, and what was left out of them. */
  readonly notices: readonly string[];
}
