import type { SettingsOf } from '../../foundation/setting.js';
import type { Knowledge } from '../predictors/predictor.js';

/** All that a peer may rank from. Its `peers` are those that the ranker `uses`. */
export interface RankingKnowledge extends Knowledge {
  /** How many of `peers` rated an item. */
  votes(item: number): number;
  /** The ratings that the run's predictor gives. */
  predict(items: readonly number[]): number[];
}

export interface Ranker<Settings = object> {
  readonly kind: 'ranker';
  /** What `ranker.name` calls it. */
  readonly name: string;
  /** As for a predictor; by default, what the run's predictor uses. */
  readonly uses?: 'neighbours' | 'held';
  readonly settings?: SettingsOf<Settings>;
  /** One finite score for each candidate, the higher the better. Candidates are the unrated items that `peers` rated. */
  score(knowledge: RankingKnowledge, candidates: readonly number[], settings: Settings): ArrayLike<number>;
}
