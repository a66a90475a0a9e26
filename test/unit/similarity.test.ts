import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CentralServer } from '../../services/evaluation/central-server.js';
import { SimilarityIndex } from '../../services/evaluation/similarity-index.js';
import { predictRatings } from '../../services/recommender/predictors/predictor.js';
import { resnick } from '../../services/recommender/predictors/resnick.js';
import { measureFor, profileOf, ratingsAmong } from '../support/profiles.js';

const settings = fc.record({
  name: fc.constantFrom('pearson', 'cosine', 'overlap', 'blend'),
  overlapCap: fc.constantFrom(1, 5, 50),
});
const population = (maxLength) =>
  fc
    .array(ratingsAmong(20), { minLength: 2, maxLength, size: 'max' })
    .map((all) => all.map((ratings, id) => profileOf(id, ratings)));

function naiveSimilarity(a, b, { name, overlapCap }) {
  const centred = (profile, items) => items.map((item) => profile.ratings[profile.items.indexOf(item)] - profile.mean);
  const dot = (xs, ys) => xs.reduce((sum, x, i) => sum + x * ys[i], 0);
  const shared = [...a.items].filter((item) => b.items.includes(item));
  const overlap = shared.length / Math.sqrt(a.items.length * b.items.length || 1);
  if (name === 'overlap') return overlap;
  if (name === 'blend') return (overlap * (1 + naiveSimilarity(a, b, { name: 'pearson', overlapCap }))) / 2;
  const norms = [a, b]
    .map((profile) => centred(profile, name === 'cosine' ? [...profile.items] : shared))
    .map((xs) => dot(xs, xs));
  if (shared.length < 2 || norms.some((norm) => norm < 1e-18)) return 0;
  const weight = Math.min(shared.length, overlapCap) / overlapCap;
  return (weight * dot(centred(a, shared), centred(b, shared))) / Math.sqrt(norms[0] * norms[1]);
}

describe('similarity', () => {
  it('follows its definition, and is the same to the last bit in a peer and in the evaluator', () => {
    fc.assert(
      fc.property(population(6), settings, (profiles, chosen) => {
        const measure = measureFor(chosen);
        const index = new SimilarityIndex(profiles, measure);
        for (const a of profiles) {
          const row = [...index.rowOf(a.owner)];
          for (const b of profiles) {
            expect(measure.between(a, b)).toBeCloseTo(naiveSimilarity(a, b, chosen), 9);
            expect([measure.between(a, b), measureFor(chosen).between(b, a)]).toEqual([row[b.owner], row[b.owner]]);
          }
        }
      }),
    );
  });
});

describe('the central server', () => {
  it('finds the exact top k of whoever is online', () => {
    const online = fc.array(
      fc.nat(9).map((n) => n < 2),
      { minLength: 90, maxLength: 90 },
    );
    fc.assert(
      fc.property(population(90), settings, fc.integer({ min: 1, max: 4 }), online, (profiles, chosen, k, few) => {
        const server = new CentralServer(profiles, measureFor(chosen), k);
        for (const present of [few.map(() => true), few, few.map((_, id) => id % 29 === 0)]) {
          const expected = profiles
            .map(({ owner }) => [owner, server.similarity(0, owner)])
            .filter(([id, score]) => id !== 0 && present[id] && score > 0)
            .sort((a, b) => b[1] - a[1] || a[0] - b[0]);
          expect(server.neighbours(0, present).map((held) => [held.profile.owner, held.similarity])).toEqual(
            expected.slice(0, k),
          );
        }
      }),
      { numRuns: 40 },
    );
  });
});

describe('resnick', () => {
  it('adds the weighted deviations to the mean, falls back to it, and clips', () => {
    const peers = [
      { profile: profileOf(1, { 5: 5, 6: 1 }), similarity: 0.75 },
      { profile: profileOf(2, { 5: 1, 7: 5 }), similarity: 0.25 },
    ];
    const knowledge = { profile: profileOf(0, { 0: 3, 1: 4 }), peers, scale: { min: 1, max: 5 } };
    expect(predictRatings(resnick, {}, knowledge, [5, 6, 7, 8])).toEqual([4.5, 1.5, 5, 3.5]);
  });
});
