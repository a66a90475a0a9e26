import type { SettingsOf } from '../../foundation/setting.js';
import type { Profile } from '../profile.js';
import { type PairSums, sumsOf } from './pair-sums.js';

export interface Similarity<Settings = object> {
  readonly kind: 'similarity';
  /** What `similarity.name` calls it. */
  readonly name: string;
  readonly settings?: SettingsOf<Settings>;
  /** How good a neighbour `candidate` is for `subject`, from −1 to 1. Only one above 0 can be a neighbour. */
  between(subject: Profile, candidate: Profile, settings: Settings): number;
}

/** One that follows from sums over the shared items, which the evaluator can gather for all peers at once. */
export interface SummedSimilarity<Settings = object> extends Omit<Similarity<Settings>, 'between'> {
  fromSums(sums: PairSums, subject: Profile, candidate: Profile, settings: Settings): number;
}

export function summed<Settings>(
  similarity: SummedSimilarity<Settings>,
): Similarity<Settings> & SummedSimilarity<Settings> {
  return { ...similarity, between: (a, b, settings) => similarity.fromSums(sumsOf(a, b), a, b, settings) };
}

/** A similarity with its settings. */
export interface Measure {
  between(subject: Profile, candidate: Profile): number;
  fromSums?(sums: PairSums, subject: Profile, candidate: Profile): number;
}

export function measureOf(similarity: Similarity & Partial<SummedSimilarity>, settings: object): Measure {
  const { name, fromSums } = similarity;
  return {
    between(subject: Profile, candidate: Profile): number {
      const score = similarity.between(subject, candidate, settings);
      if (!Number.isFinite(score)) throw new TypeError(`similarity "${name}" returned ${score}`);
      return score;
    },
    fromSums: fromSums && ((sums, subject, candidate) => fromSums(sums, subject, candidate, settings)),
  };
}
