import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { generateRatings, SYNTHETIC_SCALE } from '../../services/data/synthetic.js';
import { Random } from '../../services/foundation/random.js';
import { range } from '../../services/foundation/range.js';
import type { Knowledge, Predictor } from '../../services/recommender/predictors/predictor.js';
import { predictRatings } from '../../services/recommender/predictors/predictor.js';
import { resnick } from '../../services/recommender/predictors/resnick.js';
import { gatherEvidence } from '../../services/recommender/predictors/ridge/evidence.js';
import { Features } from '../../services/recommender/predictors/ridge/features.js';
import { describeRaters } from '../../services/recommender/predictors/ridge/raters.js';
import { type RidgeSettings, ridge } from '../../services/recommender/predictors/ridge/ridge.js';
import { bySimilarity, createProfile, type Profile } from '../../services/recommender/profile.js';
import { Scratch } from '../../services/recommender/regression/scratch.js';
import { RidgeSolver } from '../../services/recommender/regression/solver.js';
import { measureFor } from '../support/profiles.js';

type Rating = [item: number, rating: number];

const STARS = { min: 1, max: 5 };
const DEFAULTS: RidgeSettings = {
  penalty: ridge.settings?.penalty.default as number,
  outlierThreshold: ridge.settings?.outlierThreshold.default as number,
};

function profileOf(ratings: readonly Rating[], owner = 0): Profile {
  const sorted = ratings.toSorted(([a], [b]) => a - b);
  return createProfile(
    owner,
    Uint32Array.from(sorted, ([item]) => item),
    Float64Array.from(sorted, ([, rating]) => rating),
  );
}

function predict(knowledge: Knowledge, items: readonly number[], settings = DEFAULTS): number[] {
  return Array.from(ridge.predict(knowledge, items, settings));
}

function rescale({ profile, peers, scale }: Knowledge, convert: (rating: number) => number): Knowledge {
  const converted = ({ owner, items, ratings }: Profile) => createProfile(owner, items, ratings.map(convert));
  return {
    profile: converted(profile),
    peers: peers.map((peer) => ({ ...peer, profile: converted(peer.profile) })),
    scale: { min: convert(scale.min), max: convert(scale.max) },
  };
}

const anyProfile = (minLength: number) =>
  fc
    .uniqueArray(fc.tuple(fc.nat(24), fc.integer(STARS)), { minLength, maxLength: 20, selector: ([item]) => item })
    .map((ratings) => profileOf(ratings));
const anyKnowledge = (least = 0): fc.Arbitrary<Knowledge> =>
  fc.record({
    profile: anyProfile(1),
    peers: fc.array(
      fc.record({ profile: anyProfile(least), similarity: fc.double({ min: -1, max: 1, noNaN: true }) }),
      {
        minLength: least,
      },
    ),
    scale: fc.constant(STARS),
  });
// With repeats, items that the peer rated itself and items that nobody rated.
const anyItems = fc.array(fc.nat(80), { maxLength: 30, size: 'max' });

describe('ridge', () => {
  it('follows any shift and scaling of the ratings', () => {
    const anyFactor = fc.constantFrom(1e-9, 0.1, 1, 7, 1e9);
    fc.assert(
      fc.property(
        anyKnowledge(),
        anyItems,
        anyFactor,
        fc.integer({ min: -100, max: 100 }),
        (known, items, by, shift) => {
          const expected = predict(known, items);
          const rescaled = rescale(known, (rating) => (rating + shift) * by);
          for (const [place, rating] of predict(rescaled, items).entries()) {
            expect(rating / by - shift).toBeCloseTo(expected[place], 5);
          }
        },
      ),
      { numRuns: 500 },
    );
  });

  it('gives a finite rating for each item under any settings', () => {
    const anySettings = fc.record({
      penalty: fc.constantFrom(0.01, 1, 1e9),
      outlierThreshold: fc.constantFrom(0.1, 3, 1e9),
    });
    fc.assert(
      fc.property(anyKnowledge(), anyItems, anySettings, (knowledge, items, settings) => {
        expect(predict(knowledge, items, settings).filter(Number.isFinite)).toHaveLength(items.length);
      }),
      { numRuns: 500 },
    );
  });

  it('stays finite when a protocol reports a huge similarity', () => {
    const peers = [1e6, -1e6].map((similarity) => ({ profile: profileOf([[1, 5]]), similarity }));
    expect(predict({ profile: profileOf([[0, 2]]), peers, scale: STARS }, [1])[0]).toSatisfy(Number.isFinite);
  });

  it.each([0, 0.1, -3])('predicts %d when that is the only rating ever given', (only) => {
    fc.assert(
      fc.property(anyKnowledge(), anyItems, fc.constantFrom(0, 4), (knowledge, items, width) => {
        const constant = { ...rescale(knowledge, () => only), scale: { min: only, max: only + width } };
        for (const rating of predict(constant, items)) expect(rating).toBeCloseTo(only, 4);
      }),
    );
  });

  it("falls back on the user's mean when it holds no ratings of others", () => {
    const profile = profileOf([
      [0, 2],
      [1, 5],
    ]);
    for (const peers of [[], [{ profile: profileOf([]), similarity: 0 }]]) {
      expect(predict({ profile, peers, scale: STARS }, [0, 9])).toEqual([3.5, 3.5]);
    }
  });

  it('predicts an item alike whatever else is asked, in this call or before it', () => {
    fc.assert(
      fc.property(anyKnowledge(), anyKnowledge(), anyItems, (knowledge, other, items) => {
        const together = predict(knowledge, items);
        predict(other, range(100));
        expect(items.map((item) => predict(knowledge, [item])[0])).toEqual(together);
      }),
    );
  });

  it('beats resnick on generated ratings, from the same 30 neighbours', () => {
    const users = generatedUsers();
    const ours = errorsOf(ridge, users);
    const theirs = errorsOf(resnick, users);
    expect(ours.mae).toBeLessThan(theirs.mae - 0.01);
    expect(ours.rmse).toBeLessThan(theirs.rmse - 0.02);
  });
});

describe('RidgeSolver', () => {
  it('finds the weights that the dense normal equations give, and again after the noise changes', () => {
    fc.assert(
      fc.property(anyKnowledge(1), fc.nat(), ({ profile, peers, scale }, seed) => {
        const scratch = new Scratch();
        const random = new Random(seed, 'noise');
        const raters = describeRaters(profile, peers, scale, scratch);
        const evidence = gatherEvidence([...profile.items], raters, scratch);
        const features = new Features(evidence, profile.items.length, scratch);
        const columns = range(features.variances.length).map((column) => {
          const values = new Float64Array(profile.items.length);
          features.multiply(
            features.variances.map((_, other) => Number(other === column)),
            values,
          );
          return values;
        });
        const solver = new RidgeSolver(features, profile.ratings, scratch);
        for (let round = 0; round < 2; round++) {
          const noise = profile.ratings.map(() => 0.2 + random.next());
          solver.solve(noise, 1e-10);
          for (const [column, weight] of denseRidge(columns, features.variances, profile.ratings, noise).entries()) {
            expect(solver.weights[column]).toBeCloseTo(weight, 6);
          }
        }
      }),
    );
  });
});

/** Solves (Xᵀ X / noise + 1 / variance) w = Xᵀ targets / noise by Gauss-Jordan elimination. */
function denseRidge(
  columns: Float64Array[],
  variances: Float64Array,
  targets: Float64Array,
  noise: Float64Array,
): number[] {
  const product = (a: Float64Array, b: Float64Array) => a.reduce((sum, x, row) => sum + (x * b[row]) / noise[row], 0);
  const equations = columns.map((column) => [...columns, targets].map((other) => product(column, other)));
  for (const [i, equation] of equations.entries()) equation[i] += 1 / variances[i];
  for (const [i, pivot] of equations.entries()) {
    for (const equation of equations.filter((other) => other !== pivot)) {
      const factor = equation[i] / pivot[i];
      for (const [j, value] of pivot.entries()) equation[j] -= factor * value;
    }
  }
  return equations.map((equation, i) => equation[columns.length] / equation[i]);
}

interface User {
  readonly knowledge: Knowledge;
  readonly hidden: Rating[];
}

/** Each hides a fifth of their ratings and holds their 30 most similar peers. */
function generatedUsers(): User[] {
  const { starts, items, ratings, userIds } = generateRatings(400, 80, 7).ratings;
  const similarity = measureFor({ name: 'pearson', overlapCap: 50 });
  const split = userIds.map((_, user) => {
    const all = range(starts[user + 1] - starts[user]).map(
      (i): Rating => [items[starts[user] + i], ratings[starts[user] + i]],
    );
    const shown = all.filter((_, i) => i % 5 !== 0);
    return { profile: profileOf(shown, user), hidden: all.filter((_, i) => i % 5 === 0) };
  });
  return split.map(({ profile, hidden }) => {
    const peers = split
      .map((other) => ({ profile: other.profile, similarity: similarity.between(profile, other.profile) }))
      .filter((peer) => peer.profile !== profile && peer.similarity > 0)
      .sort(bySimilarity)
      .slice(0, 30);
    return { knowledge: { profile, peers, scale: SYNTHETIC_SCALE }, hidden };
  });
}

function errorsOf(predictor: Predictor, users: readonly User[]): { mae: number; rmse: number } {
  const errors = users.flatMap(({ knowledge, hidden }) => {
    const items = hidden.map(([item]) => item);
    return predictRatings(predictor, DEFAULTS, knowledge, items).map((rating, place) => rating - hidden[place][1]);
  });
  const meanOf = (loss: (error: number) => number) => errors.reduce((sum, x) => sum + loss(x), 0) / errors.length;
  return { mae: meanOf(Math.abs), rmse: Math.sqrt(meanOf((error) => error * error)) };
}
