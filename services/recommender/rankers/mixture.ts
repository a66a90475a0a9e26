import { ItemSlots } from '../item-slots.js';
import type { Profile, RatingScale } from '../profile.js';
import { Scratch } from '../regression/scratch.js';
import { type Design, RidgeSolver } from '../regression/solver.js';
import { dot } from '../regression/vectors.js';
import type { Ranker, RankingKnowledge } from './ranker.js';

export interface MixtureSettings {
  readonly penalty: number;
  readonly novelty: number;
}

// Fitted on validation data.
/** What choosing an item is worth if its rating is in the lower half of the scale. The top mark is worth 1. */
const LEAST_WORTH = { held: 0.4, own: 0.6 };
/** Imagined choices that keep a very short profile from explaining much. */
const PRIOR_CHOICES = 20;
/** Affinities are raised to a power that falls from 1 + `extra` to 1, and is halfway at this many own ratings. */
const SHARPENING = { extra: 0.8, halfRatings: 10 };

/** Every profile counts a little, so a peer that shares nothing with any gets what they like most. */
const LEAST_AFFINITY = 1e-3;
/** The share of the equations' first error that may be left. */
const TOLERANCE = 0.01;

const slots = new ItemSlots();
const scratch = new Scratch();

/**
 * Writes the peer's own choices as a mixture of the held profiles, by ridge regression, and scores an item by its
 * worth in that mixture. Unlike in a vote, peers that repeat each other share one weight between them.
 */
export const mixture: Ranker<MixtureSettings> = {
  kind: 'ranker',
  name: 'mixture',
  uses: 'held',
  settings: {
    penalty: {
      default: 1.5,
      min: 0.01,
      max: 1e6,
      description: 'Higher values come nearer to a vote of the similar peers, and lower ones fit the user more closely',
    },
    novelty: {
      default: 0,
      min: 0,
      max: 1,
      description: "Scores are divided by this power of an item's votes, which trades accuracy for less obvious items",
    },
  },
  score(knowledge: RankingKnowledge, candidates: readonly number[], { penalty, novelty }): Float64Array {
    const { profile, peers, scale, votes } = knowledge;
    scratch.reset();
    const choices = new Choices(knowledge, [...profile.items, ...candidates]);
    const affinities = affinitiesTo(profile, choices, scale);
    const noise = choices.squaredNorms.map((squares) => penalty * (squares + PRIOR_CHOICES));
    const firstError = Math.sqrt(
      dot(
        affinities,
        affinities.map((affinity, peer) => affinity / noise[peer]),
      ) / peers.length,
    );
    const solver = new RidgeSolver(choices, affinities, scratch);
    solver.solve(noise, TOLERANCE * firstError);
    const scores = solver.weights.slice(profile.items.length);
    return novelty === 0 ? scores : scores.map((score, place) => score / votes(candidates[place]) ** novelty);
  },
};

function worthOf(rating: number, { min, max }: RatingScale, least: number): number {
  const liking = min === max ? 1 : (2 * rating - min - max) / (max - min);
  return least + (1 - least) * Math.max(0, liking);
}

/** How much of the peer's own choices each held profile has. With few ratings, sharing one of them says little. */
function affinitiesTo({ ratings }: Profile, choices: Choices, scale: RatingScale): Float64Array {
  const own = scratch.floats(choices.variances.length);
  for (let i = 0; i < ratings.length; i++) own[i] = worthOf(ratings[i], scale, LEAST_WORTH.own);
  const shared = scratch.floats(choices.squaredNorms.length);
  choices.multiply(own, shared);
  const power = 1 + (SHARPENING.extra * SHARPENING.halfRatings) / (SHARPENING.halfRatings + ratings.length);
  return shared.map((sum) => sum ** power + LEAST_AFFINITY);
}

/** A sparse matrix with a row for each held profile and a column for each item, of what its choice is worth. */
class Choices implements Design {
  readonly variances: Float64Array;
  readonly squaredNorms: Float64Array;
  /** Where each row starts in `columns` and `worths`, then where the last one ends. */
  private readonly starts: Int32Array;
  private readonly columns: Int32Array;
  private readonly worths: Float64Array;

  /** `listed` must have every item of the profiles. */
  constructor({ peers, scale }: RankingKnowledge, listed: readonly number[]) {
    const slotOf = slots.index(listed);
    const size = peers.reduce((sum, { profile }) => sum + profile.items.length, 0);
    const starts = scratch.integers(peers.length + 1);
    const columns = scratch.integers(size);
    const worths = scratch.floats(size);
    this.squaredNorms = scratch.floats(peers.length);
    let filled = 0;
    for (let peer = 0; peer < peers.length; peer++) {
      const { items, ratings } = peers[peer].profile;
      let squares = 0;
      for (let i = 0; i < items.length; i++, filled++) {
        const worth = worthOf(ratings[i], scale, LEAST_WORTH.held);
        columns[filled] = slotOf[items[i]] - 1;
        worths[filled] = worth;
        squares += worth * worth;
      }
      starts[peer + 1] = filled;
      this.squaredNorms[peer] = squares;
    }
    this.starts = starts;
    this.columns = columns;
    this.worths = worths;
    this.variances = scratch.floats(listed.length).fill(1);
  }

  multiply(byItem: Float64Array, byPeer: Float64Array): void {
    const { starts, columns, worths } = this;
    for (let peer = 0; peer < byPeer.length; peer++) {
      let sum = 0;
      for (let at = starts[peer], end = starts[peer + 1]; at < end; at++) sum += byItem[columns[at]] * worths[at];
      byPeer[peer] = sum;
    }
  }

  multiplyTransposed(byPeer: Float64Array, byItem: Float64Array): void {
    const { starts, columns, worths } = this;
    byItem.fill(0);
    for (let peer = 0; peer < byPeer.length; peer++) {
      const amount = byPeer[peer];
      for (let at = starts[peer], end = starts[peer + 1]; at < end; at++) byItem[columns[at]] += amount * worths[at];
    }
  }
}
