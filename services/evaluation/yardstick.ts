import type { Dataset } from '../data/inputs.js';
import type { Predictor } from '../recommender/predictors/predictor.js';
import { predictRatings } from '../recommender/predictors/predictor.js';
import { resnick } from '../recommender/predictors/resnick.js';
import { fallbackRating, type HeldProfile } from '../recommender/profile.js';
import { type CentralServer, WIDER_TOP } from './central-server.js';

/** What one peer is measured against. The errors are absolute, and summed over its test ratings. */
export interface Mark {
  /** The size of its true top k, and the lowest similarity in it. */
  readonly trueNeighbours: number;
  readonly lowestSimilarity: number;
  readonly lowestOfTop50: number;
  readonly aboveThreshold: number;
  readonly userMeanError: number;
  readonly globalError: number;
}

export function errorSum(predictions: ArrayLike<number>, ratings: Float64Array, power: 1 | 2 = 1): number {
  let sum = 0;
  for (let i = 0; i < ratings.length; i++) {
    const error = Math.abs(predictions[i] - ratings[i]);
    sum += power === 1 ? error : error * error;
  }
  return sum;
}

/** The marks of the peers, for one state of their profiles and one set of online peers. */
export class Yardstick {
  private readonly marks = new Map<number, Mark>();

  constructor(
    readonly server: CentralServer,
    private readonly dataset: Dataset,
    readonly online: readonly boolean[],
    readonly threshold: number | undefined,
  ) {}

  markOf(peer: number): Mark {
    const mark = this.marks.get(peer) ?? this.measure(peer);
    this.marks.set(peer, mark);
    return mark;
  }

  /** A predictor's error when the peer holds every profile. */
  allProfilesError(peer: number, predictor: Predictor, settings: object): number {
    const { server } = this;
    const peers = predictor.uses === 'held' ? server.others(peer) : server.neighbours(peer, this.online);
    return this.errorOf(peer, predictor, settings, peers);
  }

  private measure(peer: number): Mark {
    const { server, online, threshold, dataset } = this;
    const neighbours = server.neighbours(peer, online);
    const mean = fallbackRating(server.profiles[peer], dataset.scale);
    return {
      trueNeighbours: neighbours.length,
      lowestSimilarity: neighbours.at(-1)?.similarity ?? Infinity,
      lowestOfTop50: server.neighbours(peer, online, WIDER_TOP).at(-1)?.similarity ?? Infinity,
      aboveThreshold: threshold === undefined ? 0 : server.countAbove(peer, threshold, online),
      userMeanError: dataset.test[peer].ratings.reduce((sum, rating) => sum + Math.abs(rating - mean), 0),
      globalError: this.errorOf(peer, resnick, {}, neighbours),
    };
  }

  private errorOf(peer: number, predictor: Predictor, settings: object, peers: readonly HeldProfile[]): number {
    const { test, scale } = this.dataset;
    const knowledge = { profile: this.server.profiles[peer], peers, scale };
    return errorSum(predictRatings(predictor, settings, knowledge, Array.from(test[peer].items)), test[peer].ratings);
  }
}
