import type { Choice } from '../foundation/setting.js';
import { BestFirst } from './best-first.js';
import { type Predictor, predictRatings } from './predictors/predictor.js';
import type { HeldProfile, Profile, RatingScale } from './profile.js';
import type { Ranker } from './rankers/ranker.js';
import { Votes } from './rankers/votes.js';
import { type Measure, measureOf, type Similarity } from './similarity/similarity.js';

export interface RecommenderParts {
  readonly similarity: Similarity;
  readonly predictor: Predictor;
  readonly ranker: Ranker;
}

export interface RecommenderSettings {
  readonly similarity: Choice;
  readonly predictor: Choice;
  readonly ranker: Choice;
  readonly scale: RatingScale;
}

/** One peer's ratings and the profiles that it has, most similar first. */
export interface Circle {
  readonly profile: Profile;
  readonly neighbours: readonly HeldProfile[];
  readonly held: readonly HeldProfile[];
}

/** A run's similarity, predictor and ranker. Peers and yardsticks use the same one, on different profiles. */
export class Recommender {
  readonly measure: Measure;
  readonly predictsFrom: 'neighbours' | 'held';
  readonly ranksFrom: 'neighbours' | 'held';
  private readonly votes = new Votes();

  constructor(
    private readonly parts: RecommenderParts,
    private readonly settings: RecommenderSettings,
  ) {
    this.measure = measureOf(parts.similarity, settings.similarity);
    this.predictsFrom = parts.predictor.uses;
    this.ranksFrom = parts.ranker.uses ?? parts.predictor.uses;
  }

  predict(circle: Circle, items: readonly number[]): number[] {
    const { predictor, scale } = this.settings;
    const knowledge = { profile: circle.profile, peers: circle[this.predictsFrom], scale };
    return predictRatings(this.parts.predictor, predictor, knowledge, items);
  }

  /** The best unrated items, best first. */
  rank(circle: Circle, length: number): number[] {
    const { profile } = circle;
    const peers = circle[this.ranksFrom];
    const candidates = this.votes.count(peers, profile);
    const scores = this.score(circle, candidates);
    const best = new BestFirst(length);
    for (let place = 0; place < candidates.length; place++) {
      if (!Number.isFinite(scores?.[place])) {
        throw new TypeError(`ranker "${this.parts.ranker.name}" must return one finite score for each candidate`);
      }
      best.offer(candidates[place], scores[place]);
    }
    return best.ids;
  }

  private score(circle: Circle, candidates: readonly number[]): ArrayLike<number> {
    const { profile } = circle;
    const { ranker, scale } = this.settings;
    const votes = (item: number): number => this.votes.for(item);
    if (profile.items.length === 0 || candidates.length === 0) return candidates.map(votes);
    const predict = (items: readonly number[]): number[] => this.predict(circle, items);
    return this.parts.ranker.score(
      { profile, peers: circle[this.ranksFrom], scale, votes, predict },
      candidates,
      ranker,
    );
  }
}
