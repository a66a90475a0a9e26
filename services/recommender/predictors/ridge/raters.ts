import type { HeldProfile, Profile, RatingScale } from '../../profile.js';
import type { Scratch } from '../../regression/scratch.js';
import { average, subtract } from '../../regression/vectors.js';

// Fitted on validation data.
/** Imagined votes of zero that shrink an item's rough offset. */
const OFFSET_PRIOR_VOTES = 5;
/** Imagined ratings of the usual spread that shrink a rater's own. */
const SPREAD_PRIOR_RATINGS = 10;
/** 1 would even out the raters' spreads fully, and 0 not at all. */
const SPREAD_EXPONENT = 0.7;
/** The logarithm of a rater's trust rises by this much for each unit of similarity. */
const TRUST_PER_SIMILARITY = 3.4;
const APPEAL = { similarity: 0.68, discernment: 2.1 };

/** The least spread, as a share of the scale, so that constant ratings do not magnify rounding error. */
const LEAST_SPREAD = 1e-6;

/** How the held peers use the rating scale, and what their votes are worth. Arrays have one entry for each peer. */
export interface Raters {
  readonly profiles: readonly Profile[];
  /** The usual distance of a rating from its giver's mean. Dividing by it frees the model from the scale. */
  readonly unit: number;
  /** The same for the holder alone. */
  readonly ownUnit: number;
  /** What each would give to an average item. */
  readonly baselines: Float64Array;
  /** Turns a rating's distance from the baseline into standard units. */
  readonly gains: Float64Array;
  /** The weight of each one's votes; 1 on average. */
  readonly trust: Float64Array;
  /** What it says for an item that this peer chose it, whatever the rating; 0 on average. */
  readonly appeal: Float64Array;
}

/** There must be a peer, every profile must hold a rating, and the scale must have a width. */
export function describeRaters(
  own: Profile,
  peers: readonly HeldProfile[],
  scale: RatingScale,
  scratch: Scratch,
): Raters {
  const profiles = peers.map(({ profile }) => profile);
  const squares = scratch.floats(peers.length);
  const ownSquares = own.squaredNorm;
  let allSquares = ownSquares;
  let allRatings = own.items.length;
  for (let peer = 0; peer < peers.length; peer++) {
    squares[peer] = profiles[peer].squaredNorm;
    allSquares += squares[peer];
    allRatings += profiles[peer].items.length;
  }
  const unit = Math.max(Math.sqrt(allSquares / allRatings), LEAST_SPREAD * (scale.max - scale.min));
  const relativeSpread = (sumOfSquares: number, count: number): number =>
    Math.sqrt((sumOfSquares / (unit * unit) + SPREAD_PRIOR_RATINGS) / (count + SPREAD_PRIOR_RATINGS));

  const { discernment, overlap } = surveyChoices(own, profiles, scratch);
  const baselines = scratch.floats(peers.length);
  const gains = scratch.floats(peers.length);
  const trust = scratch.floats(peers.length);
  const appeal = scratch.floats(peers.length);
  for (let peer = 0; peer < peers.length; peer++) {
    const { items, mean } = profiles[peer];
    // A plug-in protocol may report any number.
    const similarity = Math.max(-1, Math.min(1, peers[peer].similarity));
    const sharedChoices = (overlap[peer] + 1) / Math.sqrt(items.length * own.items.length);
    baselines[peer] = mean - discernment[peer];
    gains[peer] = 1 / (unit * relativeSpread(squares[peer], items.length) ** SPREAD_EXPONENT);
    trust[peer] = Math.exp(TRUST_PER_SIMILARITY * similarity) * Math.sqrt(sharedChoices);
    appeal[peer] = APPEAL.similarity * similarity + (APPEAL.discernment * discernment[peer]) / unit;
  }
  const usualTrust = average(trust);
  for (let peer = 0; peer < peers.length; peer++) trust[peer] /= usualTrust;
  subtract(appeal, average(appeal));
  const ownUnit = unit * relativeSpread(ownSquares, own.items.length);
  return { profiles, unit, ownUnit, baselines, gains, trust, appeal };
}

interface Choices {
  /** The mean offset of the items that each peer rated: high for one who picks only good items. */
  readonly discernment: Float64Array;
  /** How many of them the holder rated too. */
  readonly overlap: Int32Array;
}

function surveyChoices(own: Profile, profiles: readonly Profile[], scratch: Scratch): Choices {
  let itemCount = own.items[own.items.length - 1] + 1;
  for (const { items } of profiles) itemCount = Math.max(itemCount, items[items.length - 1] + 1);
  const deviations = scratch.floats(itemCount);
  const votes = scratch.integers(itemCount);
  const isOwn = scratch.integers(itemCount);
  for (let i = 0; i < own.items.length; i++) isOwn[own.items[i]] = 1;
  for (const { items, ratings, mean } of profiles) {
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      deviations[item] += ratings[i] - mean;
      votes[item]++;
    }
  }

  const discernment = scratch.floats(profiles.length);
  const overlap = scratch.integers(profiles.length);
  for (let peer = 0; peer < profiles.length; peer++) {
    const { items } = profiles[peer];
    let offsets = 0;
    let shared = 0;
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      offsets += deviations[item] / (votes[item] + OFFSET_PRIOR_VOTES);
      shared += isOwn[item];
    }
    discernment[peer] = offsets / items.length;
    overlap[peer] = shared;
  }
  return { discernment, overlap };
}
