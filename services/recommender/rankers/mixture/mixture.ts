import { Scratch } from '../../regression/scratch.js';
import { RidgeSolver } from '../../regression/solver.js';
import { dot } from '../../regression/vectors.js';
import type { Ranker, RankingKnowledge } from '../ranker.js';
import { Choices, likingOf } from './choices.js';
import { favourKin, opinionsOf } from './kinship.js';

export interface MixtureSettings {
  readonly penalty: number;
  readonly focus: number;
  readonly rarity: number;
  readonly novelty: number;
}

// Fitted on validation data.
/** What choosing an item is worth without liking it, when there is no focus and when it is full. */
const LEAST_WORTH = { held: { plain: 0.5, focused: 0.675 }, own: { plain: 0.5, focused: 0.25 } };
/** An item that the peer rated says more than one that it did not, which it may never have met. */
const RATED_CONFIDENCE = 2.5;
/** An own item with this total worth, imagined votes included, counts the same at any rarity. */
const USUAL_TOTAL_WORTH = 15;
/** Imagined choices that keep a very short profile from explaining much. */
const PRIOR_CHOICES = 50;
/** Imagined votes that steady an item's mean worth. */
const PRIOR_VOTES = 3;
/** With this many own ratings half of the focus is left, and with twice as many hardly any. */
const HALF_FOCUS_RATINGS = 16;
/** Focus is full from this mean strength of a rating, which is 0 in the middle of the scale and 1 at either end. */
const FULL_FOCUS_STRENGTH = 0.8;
/** At full focus, the score of an item that every held profile has is divided by 1 plus this. */
const UBIQUITY_DISCOUNT = 0.75;
/** Kinship is trusted in full once a held profile has this share of the peer's own items, on average. */
const FULL_SUPPORT = 0.45;
/** With less trust, kinship would hardly move a list and is not worked out. */
const LEAST_TRUST = 0.05;

/** Every profile counts a little, so a peer that shares nothing with any gets what they like most. */
const LEAST_AFFINITY = 1e-3;
/** The share of the equations' first error that may be left. */
const TOLERANCE = 0.02;

const scratch = new Scratch();

/**
 * Writes the peer's own choices as a mixture of the held profiles, by ridge regression, and scores an item by its
 * worth in that mixture. Unlike in a vote, profiles that repeat each other share one weight between them.
 */
export const mixture: Ranker<MixtureSettings> = {
  kind: 'ranker',
  name: 'mixture',
  uses: 'held',
  settings: {
    penalty: {
      default: 1.2,
      min: 0.01,
      max: 1e6,
      description: 'Higher values come nearer to a vote of the similar peers, and lower ones fit the user more closely',
    },
    focus: {
      default: 0.4,
      min: 0,
      max: 1,
      description: 'For a user with few ratings, higher values keep to their kind, and lower ones to safe favourites',
    },
    rarity: {
      default: 0,
      min: 0,
      max: 1,
      description: "Higher values give more weight to those of the user's items that few held profiles have",
    },
    novelty: {
      default: 0,
      min: 0,
      max: 1,
      description: "Scores are divided by this power of an item's votes, which trades accuracy for less obvious items",
    },
  },
  score(knowledge: RankingKnowledge, candidates: readonly number[], settings: MixtureSettings): Float64Array {
    const { profile, peers, scale, votes } = knowledge;
    const ownCount = profile.items.length;
    scratch.reset();
    const focus = settings.focus * likenessToFavourites(knowledge);
    const leastWorth = atFocus(LEAST_WORTH.held, focus);
    const profiles = peers.map((peer) => peer.profile);
    const listed = Array.from(profile.items).concat(candidates);
    const choices = new Choices(profiles, listed, (held) => likingOf(held, scale, leastWorth), scratch);
    const emphases = scratch.floats(ownCount);
    for (let column = 0; column < ownCount; column++) {
      emphases[column] = (USUAL_TOTAL_WORTH / (choices.totalWorths[column] + PRIOR_VOTES)) ** settings.rarity;
      choices.variances[column] = RATED_CONFIDENCE * emphases[column];
    }
    const mixed = mix(choices, affinitiesTo(knowledge, choices, emphases, focus), settings.penalty);

    const priorWorth = (PRIOR_VOTES * (1 + leastWorth)) / 2;
    const discountPerVote = (UBIQUITY_DISCOUNT * focus) / peers.length;
    const scores = mixed.slice(ownCount);
    for (let place = 0; place < scores.length; place++) {
      const count = votes(candidates[place]);
      const meanWorth = (choices.totalWorths[ownCount + place] + priorWorth) / (count + PRIOR_VOTES);
      scores[place] *= meanWorth / (1 + discountPerVote * count);
      if (settings.novelty > 0) scores[place] /= count ** settings.novelty;
    }
    const trust = focus * supportFor(knowledge);
    if (trust >= LEAST_TRUST) favourKin(scores, trust, { profile, profiles, listed, scale }, scratch);
    return scores;
  },
};

/**
 * From 0 to 1. A few strong opinions are a list of favourites, which asks for more of their kind. Many or mixed ratings
 * are a record of what was seen, which everyone's favourites are the likeliest to join.
 */
function likenessToFavourites({ profile, scale }: RankingKnowledge): number {
  const opinions = opinionsOf(profile, scale, scratch);
  const strong = Math.min(1, dot(opinions, opinions) / opinions.length / FULL_FOCUS_STRENGTH) ** 3;
  return strong / (1 + (opinions.length / HALF_FOCUS_RATINGS) ** 4);
}

/** From 0 to 1. Items that few held profiles have are unrelated or rare, and correlate with others by chance. */
function supportFor({ profile: { items }, peers, votes }: RankingKnowledge): number {
  const share = items.reduce((sum, item) => sum + votes(item), 0) / (items.length * peers.length);
  return Math.min(1, share / FULL_SUPPORT) ** 3;
}

function atFocus({ plain, focused }: { plain: number; focused: number }, focus: number): number {
  return plain + focus * (focused - plain);
}

/** How much of the peer's own choices each held profile has. Under focus, sharing several beats sharing one often. */
function affinitiesTo(
  { profile, peers, scale }: RankingKnowledge,
  choices: Choices,
  emphases: Float64Array,
  focus: number,
): Float64Array {
  const own = scratch.floats(choices.variances.length);
  const worth = likingOf(profile, scale, atFocus(LEAST_WORTH.own, focus));
  for (let i = 0; i < profile.ratings.length; i++) own[i] = emphases[i] * worth.of(profile.ratings[i]);
  const affinities = scratch.floats(peers.length);
  choices.multiply(own, affinities);
  for (let row = 0; row < peers.length; row++) affinities[row] = affinities[row] ** (1 + focus / 2) + LEAST_AFFINITY;
  return affinities;
}

/** With X the choices and C their confidences, solves (X C Xᵀ + penalties) w = affinities, and returns C Xᵀ w. */
function mix(choices: Choices, affinities: Float64Array, penalty: number): Float64Array {
  const penalties = scratch.floats(affinities.length);
  let firstError = 0;
  for (let row = 0; row < affinities.length; row++) {
    penalties[row] = penalty * (choices.squaredNorms[row] + PRIOR_CHOICES);
    firstError += affinities[row] ** 2 / penalties[row];
  }
  const solver = new RidgeSolver(choices, affinities, scratch);
  solver.solve(penalties, TOLERANCE * Math.sqrt(firstError / affinities.length));
  return solver.weights;
}
