import { BestFirst } from '../../best-first.js';
import type { Profile, RatingScale } from '../../profile.js';
import type { Scratch } from '../../regression/scratch.js';
import { addScaled, average, dot, subtract } from '../../regression/vectors.js';
import { Choices, Worth } from './choices.js';

// Fitted on validation data.
/** At full trust, what a correlation of 1 adds to the logarithm of a score. */
const GAIN = { chosen: 7, loved: 4, leaders: 4 };
/** Imagined squares that keep an item with few votes from correlating by chance. */
const PRIOR_SQUARES = { chosen: 2, loved: 5 };
/** What a rating one whole scale above its giver's mean adds to a choice. */
const LOVE_PER_SCALE = 4.8;
/** How many of the best candidates join the peer's own items as examples of their kind. */
const LEADERS = 3;

const CHOSEN = new Worth(0, 0, 1, 1);

export interface KinEvidence {
  readonly profile: Profile;
  readonly profiles: readonly Profile[];
  /** The peer's own items, then the candidates. */
  readonly listed: readonly number[];
  readonly scale: RatingScale;
}

/** The peer's own ratings, from −1 at the bottom of the scale to 1 at the top. A like is 1. */
export function opinionsOf({ ratings }: Profile, { min, max }: RatingScale, scratch: Scratch): Float64Array {
  const opinions = scratch.floats(ratings.length);
  for (let i = 0; i < ratings.length; i++) opinions[i] = min === max ? 1 : (2 * ratings[i] - min - max) / (max - min);
  return opinions;
}

/**
 * Raises the scores of candidates that the held peers choose and love together with the peer's own items. Everyone's
 * favourite is in many of these profiles but varies with none of those items, so it gains nothing.
 */
export function favourKin(scores: Float64Array, trust: number, evidence: KinEvidence, scratch: Scratch): void {
  const { profile, scale } = evidence;
  const ownCount = profile.items.length;
  const chosen = new Correlations(evidence, () => CHOSEN, PRIOR_SQUARES.chosen, scratch);
  const loved = new Correlations(evidence, (held) => loveOf(held, scale), PRIOR_SQUARES.loved, scratch);
  const raise = (gain: number, byColumn: Float64Array): void => {
    for (let place = 0; place < scores.length; place++) {
      scores[place] *= Math.exp(trust * gain * byColumn[ownCount + place]);
    }
  };

  const own = new Map(opinionsOf(profile, scale, scratch).entries());
  const lovedWithOwn = loved.meanWith(own);
  raise(GAIN.chosen, chosen.meanWith(own));
  raise(GAIN.loved, lovedWithOwn);

  const best = new BestFirst(LEADERS);
  for (let place = 0; place < scores.length; place++) best.offer(ownCount + place, scores[place]);
  const lovedWithLeaders = loved.meanWith(new Map(best.ids.map((column) => [column, 1])));
  // A leader cannot vouch for itself, so the peer's own items stand in.
  for (const column of best.ids)
    lovedWithLeaders[column] += (lovedWithOwn[column] - loved.ownCorrelation(column)) / best.ids.length;
  raise(GAIN.leaders, lovedWithLeaders);
}

/** 1 at the rater's mean, and linear over the whole scale. */
function loveOf({ mean }: Profile, { min, max }: RatingScale): Worth {
  if (min === max) return CHOSEN;
  const least = 1 + (LOVE_PER_SCALE * (min - mean)) / (max - min);
  return new Worth(min, max - min, least, least + LOVE_PER_SCALE);
}

/** Correlations between items over the held profiles, beyond what a profile's length explains: a long one has them all. */
class Correlations {
  private readonly choices: Choices;
  /** Orthonormal vectors by row, which span a constant and the logarithm of a profile's length. */
  private readonly trends: Float64Array[];
  /** By column: the sum of squares that the trends leave, plus the prior. */
  private readonly squares: Float64Array;

  constructor(
    { profiles, listed }: KinEvidence,
    worthOf: (profile: Profile) => Worth,
    private readonly priorSquares: number,
    private readonly scratch: Scratch,
  ) {
    this.choices = new Choices(profiles, listed, worthOf, scratch);
    this.trends = trendsOf(profiles, scratch);
    this.squares = scratch.floats(listed.length).fill(priorSquares);
    this.choices.addSquaresTo(this.squares);
    const explained = scratch.floats(listed.length);
    for (const trend of this.trends) {
      this.choices.multiplyTransposed(trend, explained);
      for (let column = 0; column < listed.length; column++) this.squares[column] -= explained[column] ** 2;
    }
  }

  /** Each column's mean correlation with some columns, which are weighted. */
  meanWith(weights: ReadonlyMap<number, number>): Float64Array {
    const { choices, squares, scratch } = this;
    const total = [...weights.values()].reduce((sum, weight) => sum + Math.abs(weight), 0);
    const byColumn = scratch.floats(squares.length);
    for (const [column, weight] of weights) byColumn[column] = weight / total / Math.sqrt(squares[column]);
    const byRow = scratch.floats(choices.squaredNorms.length);
    choices.multiply(byColumn, byRow);
    for (const trend of this.trends) addScaled(byRow, -dot(byRow, trend), trend);
    choices.multiplyTransposed(byRow, byColumn);
    for (let column = 0; column < squares.length; column++) byColumn[column] /= Math.sqrt(squares[column]);
    return byColumn;
  }

  /** Short of 1, by the prior. */
  ownCorrelation(column: number): number {
    return 1 - this.priorSquares / this.squares[column];
  }
}

function trendsOf(profiles: readonly Profile[], scratch: Scratch): Float64Array[] {
  const constant = scratch.floats(profiles.length).fill(1 / Math.sqrt(profiles.length));
  if (profiles.every(({ items }) => items.length === profiles[0].items.length)) return [constant];
  const lengths = Float64Array.from(profiles, ({ items }) => Math.log1p(items.length));
  subtract(lengths, average(lengths));
  const norm = Math.sqrt(dot(lengths, lengths));
  return [constant, lengths.map((length) => length / norm)];
}
