import { Scratch } from '../../regression/scratch.js';
import { type Design, RidgeSolver } from '../../regression/solver.js';
import { average, dot, subtract } from '../../regression/vectors.js';
import type { Knowledge, Predictor } from '../predictor.js';
import { type Evidence, gatherEvidence } from './evidence.js';
import { Features, TRAITS } from './features.js';
import { describeRaters } from './raters.js';

export interface RidgeSettings {
  readonly penalty: number;
  readonly outlierThreshold: number;
}

// Fitted on validation data.
/** With this many own ratings, the expected weight on an item's quality has fallen from 1 to a half. */
const HALF_QUALITY_RATINGS = 120;
/** The fit pulls the weight on quality too low for unrated items; expecting less of rated ones makes up for it. */
const RATED_QUALITY_DISCOUNT = 0.25;
const POPULARITY_WEIGHT = 0.06;
/** Imagined errors that steady the measure of a usual error, for a user with few ratings. */
const PRIOR_ERRORS = { count: 5, variance: 0.6 };

/** The first fit only has to show which ratings are outliers. */
const TOLERANCE = { rough: 0.1, final: 0.02 };

const scratch = new Scratch();

/**
 * Expects each item to be rated as the held profiles rate it, then fits the peer's own departures from that by
 * robust ridge regression on the items' traits and on each held peer's opinions and choices.
 */
export const ridge: Predictor<RidgeSettings> = {
  kind: 'predictor',
  name: 'ridge',
  uses: 'held',
  settings: {
    penalty: {
      default: 1,
      min: 0.01,
      description:
        'Higher values keep predictions nearer to the item averages, and lower ones fit the user more closely.',
    },
    outlierThreshold: {
      default: 3,
      min: 0.1,
      description: 'Own ratings this many usual errors from the fit count for less. Lower values trade RMSE for MAE.',
    },
  },
  predict({ profile, peers, scale }: Knowledge, items: readonly number[], settings: RidgeSettings): number[] {
    const informed = peers.filter((peer) => peer.profile.items.length > 0);
    if (informed.length === 0 || scale.min === scale.max) return items.map(() => profile.mean);
    scratch.reset();
    const ownRatings = profile.items.length;
    const rowOf = numberDistinct(items);
    const raters = describeRaters(profile, informed, scale, scratch);
    const rated = gatherEvidence(Array.from(profile.items), raters, scratch);
    const wanted = gatherEvidence([...rowOf.keys()], raters, scratch);

    // What the held peers would give to the items that this one rated, on average.
    const level = average(raters.baselines) + raters.unit * average(rated.quality);
    centreTraits(rated, wanted);
    const qualityWeight = HALF_QUALITY_RATINGS / (HALF_QUALITY_RATINGS + ownRatings);
    const departures = scratch.floats(ownRatings);
    for (let row = 0; row < ownRatings; row++) {
      const rating = (profile.ratings[row] - level) / raters.ownUnit;
      departures[row] = rating - expectedRating(rated, row, qualityWeight - RATED_QUALITY_DISCOUNT);
    }

    const weights = fitRobustly(new Features(rated, ownRatings, scratch), departures, rated.noise, settings);
    const fitted = scratch.floats(rowOf.size);
    new Features(wanted, ownRatings, scratch).multiply(weights, fitted);
    return items.map((item) => {
      const row = rowOf.get(item) as number;
      return level + raters.ownUnit * (expectedRating(wanted, row, qualityWeight) + fitted[row]);
    });
  },
};

function numberDistinct(items: readonly number[]): Map<number, number> {
  const numbers = new Map<number, number>();
  for (const item of items) if (!numbers.has(item)) numbers.set(item, numbers.size);
  return numbers;
}

/** Measures traits from their mean over the rated items, so that their weights leave the user's level alone. */
function centreTraits(rated: Evidence, wanted: Evidence): void {
  for (const trait of TRAITS) {
    const centre = average(rated[trait]);
    subtract(rated[trait], centre);
    subtract(wanted[trait], centre);
  }
}

function expectedRating({ quality, popularity, audience }: Evidence, row: number, qualityWeight: number): number {
  return qualityWeight * quality[row] + POPULARITY_WEIGHT * popularity[row] + audience[row];
}

/** Fits twice, the second time with less weight on the ratings that the first missed: one step of pseudo-Huber loss. */
function fitRobustly(
  design: Design,
  targets: Float64Array,
  itemNoise: Float64Array,
  { penalty, outlierThreshold }: RidgeSettings,
): Float64Array {
  const solver = new RidgeSolver(design, targets, scratch);
  const noise = scratch.floats(targets.length);
  for (let row = 0; row < noise.length; row++) noise[row] = penalty * itemNoise[row];
  solver.solve(noise, TOLERANCE.rough);

  const { errors } = solver;
  const { count, variance } = PRIOR_ERRORS;
  const usualVariance = (dot(errors, errors) + count * variance) / (errors.length + count);
  const allowance = outlierThreshold * outlierThreshold;
  for (let row = 0; row < noise.length; row++) {
    noise[row] *= Math.sqrt((allowance + (errors[row] * errors[row]) / usualVariance) / (allowance + 1));
  }
  solver.solve(noise, TOLERANCE.final);
  return solver.weights;
}
