import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { predictors, similarities } from '../../services/recommender/built-ins.js';
import { createProfile, ratingOf } from '../../services/recommender/profile.js';
import { favourKin } from '../../services/recommender/rankers/mixture/kinship.js';
import { mixture } from '../../services/recommender/rankers/mixture/mixture.js';
import { Votes } from '../../services/recommender/rankers/votes.js';
import { Recommender } from '../../services/recommender/recommender.js';
import { Scratch } from '../../services/recommender/regression/scratch.js';
import { profileOf } from '../support/profiles.js';

const STARS = { min: 1, max: 5 };
const DEFAULTS = Object.fromEntries(Object.entries(mixture.settings).map(([name, each]) => [name, each.default]));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (xs, ys) => sum(xs.map((x, i) => x * ys[i]));
const rated = (items, rating = 5) => Object.fromEntries(items.map((item) => [item, rating]));
const heldOf = (others) => others.map((profile) => ({ profile, similarity: 0 }));
const votesIn = (others) => (item) => others.filter(({ items }) => items.includes(item)).length;
const candidatesOf = (own, others) =>
  [...new Set(others.flatMap(({ items }) => [...items]))].filter((item) => !own.items.includes(item));

const stars = fc.dictionary(fc.nat(29).map(String), fc.integer({ min: 1, max: 5 }), { maxKeys: 20, size: 'max' });
const circles = fc
  .tuple(stars, fc.array(stars, { minLength: 1, maxLength: 12 }))
  .map(([own, others]) => ({ own: profileOf(0, own), others: others.map((each, id) => profileOf(id + 1, each)) }))
  .filter(({ own, others }) => own.items.length > 0 && candidatesOf(own, others).length > 0);
const settings = fc.record({
  penalty: fc.constantFrom(0.3, 1.2, 100),
  focus: fc.constantFrom(0, 0.2, 1),
  rarity: fc.constantFrom(0, 0.25, 1),
  novelty: fc.constantFrom(0, 0.5),
});

function scoresOf(own, others, chosen, scale = STARS) {
  const knowledge = { profile: own, peers: heldOf(others), scale, votes: votesIn(others) };
  return [...mixture.score(knowledge, candidatesOf(own, others), chosen)];
}

function listOf(own, others, changes = {}, scale = STARS) {
  const parts = { similarity: similarities.overlap, predictor: predictors.resnick, ranker: mixture };
  const recommender = new Recommender(parts, { ranker: { ...DEFAULTS, ...changes }, scale });
  const held = heldOf(others.map((ratings, id) => profileOf(id + 1, ratings)));
  return recommender.rank({ profile: profileOf(0, own), neighbours: [], held }, 10);
}

function solveByElimination(matrix, targets) {
  const rows = matrix.map((row, i) => [...row, targets[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      for (const j of row.keys()) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

/** The steps of docs/recommenders.md, on dense matrices. */
function naiveScores(own, others, { penalty, focus: fullFocus, rarity, novelty }) {
  const strength = sum([...own.ratings].map((rating) => ((rating - 3) / 2) ** 2)) / own.items.length;
  const focus = (fullFocus * Math.min(1, strength / 0.8) ** 3) / (1 + (own.items.length / 16) ** 4);
  const rowOf = (profile, least) =>
    range(30).map((item) => {
      const liking = Math.max(0, Math.min(1, (ratingOf(profile, item) - (profile.mean + 3) / 2) / 1.2));
      return profile.items.includes(item) ? least + (1 - least) * liking : 0;
    });
  const least = 0.5 + 0.175 * focus;
  const rows = others.map((profile) => rowOf(profile, least));
  const emphases = range(30).map((item) => (15 / (sum(rows.map((row) => row[item])) + 3)) ** rarity);
  const wanted = rowOf(own, 0.5 - 0.25 * focus).map((worth, item) => worth * emphases[item]);
  const trusted = rows.map((row) =>
    row.map((worth, item) => (own.items.includes(item) ? 2.5 * emphases[item] : 1) * worth),
  );
  const matrix = rows.map((a, i) => trusted.map((b, j) => dot(a, b) + (i === j ? penalty * (dot(a, a) + 50) : 0)));
  const affinities = rows.map((row) => dot(row, wanted) ** (1 + focus / 2) + 0.001);
  const weights = solveByElimination(matrix, affinities);
  const scores = candidatesOf(own, others).map((item) => {
    const column = rows.map((row) => row[item]);
    const votes = votesIn(others)(item);
    const meanWorth = (sum(column) + 1.5 * (1 + least)) / (votes + 3);
    return (dot(weights, column) * meanWorth) / (1 + (0.75 * focus * votes) / others.length) / votes ** novelty;
  });
  const support = sum([...own.items].map(votesIn(others))) / own.items.length / others.length;
  return { scores, size: Math.hypot(...weights), trust: focus * Math.min(1, support / 0.45) ** 3 };
}

/** The correlation of two items' values, once a line through the logarithms of the profiles' lengths is taken off. */
function naiveCorrelation(others, valueIn, prior) {
  const centred = (values) => values.map((value) => value - sum(values) / values.length);
  const lengths = centred(others.map(({ items }) => Math.log(1 + items.length)));
  const residuals = range(30).map((item) => {
    const values = centred(others.map((other) => (other.items.includes(item) ? valueIn(other, item) : 0)));
    const slope = dot(values, lengths) / (dot(lengths, lengths) + 1e-12);
    return values.map((value, row) => value - slope * lengths[row]);
  });
  const norms = residuals.map((values) => Math.sqrt(dot(values, values) + prior));
  return (a, b) => dot(residuals[a], residuals[b]) / norms[a] / norms[b];
}

function naiveKinship(own, others, scores, trust) {
  const candidates = candidatesOf(own, others);
  const chosen = naiveCorrelation(others, () => 1, 2);
  const loved = naiveCorrelation(others, (other, item) => 1 + 1.2 * (ratingOf(other, item) - other.mean), 5);
  const opinions = [...own.ratings].map((rating) => (rating - 3) / 2);
  const withOwn = (correlation, item) =>
    dot(
      opinions,
      [...own.items].map((mine) => correlation(mine, item)),
    ) / sum(opinions.map(Math.abs));
  const first = candidates.map(
    (item, place) => scores[place] * Math.exp(trust * (7 * withOwn(chosen, item) + 4 * withOwn(loved, item))),
  );
  const leaders = range(first.length)
    .sort((a, b) => first[b] - first[a])
    .slice(0, 3)
    .map((place) => candidates[place]);
  return candidates.map((item, place) => {
    const vouched = leaders.map((leader) => (leader === item ? withOwn(loved, item) : loved(leader, item)));
    return first[place] * Math.exp((trust * 4 * sum(vouched)) / leaders.length);
  });
}

describe('mixture', () => {
  it("gives the scores of its dense definition, within the solver's tolerance", () => {
    fc.assert(
      fc.property(circles, settings, ({ own, others }, chosen) => {
        const { scores, size, trust } = naiveScores(own, others, chosen);
        fc.pre(trust < 0.05);
        const errors = scoresOf(own, others, chosen).map((score, place) => Math.abs(score - scores[place]));
        expect(Math.max(...errors)).toBeLessThan(0.04 * size);
      }),
    );
  });

  it('raises kin as its dense definition does', () => {
    fc.assert(
      fc.property(circles, fc.constantFrom(0.1, 1), ({ own, others }, trust) => {
        fc.pre(own.ratings.some((rating) => rating !== 3));
        const candidates = candidatesOf(own, others);
        const scores = Float64Array.from(candidates, (item) => Math.sqrt(2 + item));
        const expected = naiveKinship(own, others, scores, trust).map((score) => expect.closeTo(Math.log(score), 6));
        const evidence = { profile: own, profiles: others, listed: [...own.items, ...candidates], scale: STARS };
        favourKin(scores, trust, evidence, new Scratch());
        expect([...scores].map(Math.log)).toEqual(expected);
      }),
    );
  });

  it('prefers what the lovers of five favourites love to what everyone has and loves', () => {
    const [ofTheKind, blockbuster, filler] = [10, 11, 12];
    const fans = new Array(10).fill({ ...rated([...range(5), ofTheKind, blockbuster]), [filler]: 1 });
    const crowd = new Array(30).fill({ ...rated([...range(5), 13, filler], 3), [blockbuster]: 5 });
    const first = (own) => listOf(own, [...fans, ...crowd], { focus: 1 })[0];
    expect(first(rated(range(5)))).toBe(ofTheKind);
    expect(first(rated([...range(5), ...range(60).map((item) => 100 + item)]))).toBe(blockbuster);
  });

  it('scores alike on any rating scale', () => {
    const scales = fc.constantFrom({ min: -10, max: 10 }, { min: 0, max: 1 }, { min: 1000, max: 1e6 });
    fc.assert(
      fc.property(circles, settings, scales, ({ own, others }, chosen, scale) => {
        const stretch = (rating) => scale.min + ((rating - 1) / 4) * (scale.max - scale.min);
        const moved = ({ owner, items, ratings }) => createProfile(owner, items, ratings.map(stretch));
        const expected = scoresOf(own, others, chosen).map((score) => expect.closeTo(score, 8));
        expect(scoresOf(moved(own), others.map(moved), chosen, scale)).toEqual(expected);
      }),
    );
  });

  it('puts an item that peers liked above one that they only chose', () => {
    expect(listOf(rated([0]), new Array(3).fill({ 0: 5, 1: 2, 2: 5 }))).toEqual([2, 1]);
  });

  it('follows the peers that chose what the user loves, not what the user hates', () => {
    expect(listOf({ 0: 1, 1: 5 }, [rated([0, 2]), rated([1, 3])])).toEqual([3, 2]);
  });

  it('ranks likes, which have no scale, by who else has them', () => {
    const others = [rated([0, 1, 9], 1), rated([0, 8], 1), rated([6, 7], 1)];
    expect(listOf(rated([0, 1], 1), others, {}, { min: 1, max: 1 }).slice(0, 2)).toEqual([9, 8]);
  });

  it('with rarity, follows the peers that share a rare item before those that share a common one', () => {
    const others = [rated([0, 8]), rated([0, 8]), ...range(20).map((peer) => rated([0, 20 + peer])), rated([1, 9])];
    expect([0, 1].map((rarity) => listOf(rated([0, 1]), others, { rarity, focus: 0 })[0])).toEqual([8, 9]);
  });

  it('gives a user who shares nothing what the held peers like most', () => {
    expect(listOf(rated([0]), [rated([1, 2, 3]), rated([2, 3]), rated([3]), {}])).toEqual([3, 2, 1]);
  });

  it('does not let copies of one profile outvote peers that differ', () => {
    const own = rated(range(40));
    const copies = new Array(12).fill(rated([...range(10), ...range(60).map((item) => 100 + item)]));
    const varied = range(3).map((peer) => rated([...range(10).map((item) => 10 * (peer + 1) + item), 200]));
    expect(listOf(own, [...copies, ...varied])[0]).toBe(200);
    expect(listOf(own, [...copies, ...varied], { penalty: 1e6 })[0]).toBe(100);
  });

  it("puts the kind of five favourites above everyone's favourite, with focus or novelty", () => {
    const [ofTheKind, blockbuster] = [10, 11];
    const fans = range(5).map((skipped) => rated([...range(5).filter((item) => item !== skipped), ofTheKind]));
    const crowd = range(30).map((peer) => rated([peer % 5, blockbuster]));
    const first = (changes) => listOf(rated(range(5)), [...fans, ...crowd], changes)[0];
    expect(first({ focus: 0 })).toBe(blockbuster);
    expect([first({ focus: 1 }), first({ focus: 0, novelty: 0.5 })]).toEqual([ofTheKind, ofTheKind]);
  });
});

describe('votes', () => {
  it('are counted afresh for each peer, and name each unrated item once', () => {
    const votes = new Votes();
    fc.assert(
      fc.property(circles, ({ own, others }) => {
        expect(votes.count(heldOf(others), own)).toEqual(candidatesOf(own, others));
        expect(range(99).map((item) => votes.for(item))).toEqual(range(99).map(votesIn(others)));
      }),
    );
  });
});
