import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../services/foundation/package.js';
import { range } from '../../services/foundation/range.js';
import { fileOf, tableOf } from '../support/data-files.js';
import { u1 } from '../support/movielens.js';
import { simulateHere } from '../support/simulate.js';

const readyMade = (name) => parse(readFileSync(packagePath('deploy', 'experiments', `${name}.yaml`), 'utf8'));
const run = async (document) => (await simulateHere({ evaluateEvery: 1000, ...document })).result;

/** 120 users in clubs. Each has 6 of its club's 8 items. */
function clubs(count, ratingOf) {
  const rows = range(120).flatMap((user) =>
    range(6).map((place) => {
      const item = 8 * (user % count) + ((Math.floor(user / count) + place) % 8);
      return [user + 1, item + 1, ratingOf(user + place)];
    }),
  );
  return { source: fileOf(tableOf([['user', 'item', 'rating'], ...rows]), 'clubs.csv') };
}

describe('the similarity that is not named', () => {
  const stars = (n) => 1 + (n % 5);

  it('is pearson for ratings, with the cap that was set', async () => {
    const { experiment, notices } = await run({ rounds: 1, data: clubs(1, stars), similarity: { overlapCap: 3 } });
    expect(experiment.similarity).toEqual({ name: 'pearson', overlapCap: 3 });
    expect(notices.join()).not.toContain('pearson');
  });

  it('is blend, with a notice, where users share too few ratings to correlate', async () => {
    const { experiment, notices, final } = await run({ rounds: 5, data: clubs(12, stars) });
    expect(experiment.similarity.name).toBe('blend');
    expect(notices).toContainEqual(expect.stringContaining('too few for pearson'));
    expect(final.ndcgAtN).toBeGreaterThan(2 * final.popularNdcg);
  });

  it('is overlap for likes', async () => {
    const { experiment, final } = await run({ rounds: 5, data: clubs(12, () => 1) });
    expect(experiment.similarity).toEqual({ name: 'overlap' });
    expect(final.ndcgAtN).toBeGreaterThan(2 * final.popularNdcg);
  });
});

it('a correlation that is named for likes runs, and says why it finds nobody', async () => {
  const { experiment, notices } = await run({ rounds: 1, data: clubs(2, () => 1), similarity: { name: 'cosine' } });
  expect(experiment.similarity.name).toBe('cosine');
  expect(notices).toContainEqual(expect.stringContaining('cosine is 0 for every pair'));
});

it("the paper's experiment keeps the paper's similarity and order", () => {
  expect(readyMade('paper')).toMatchObject({ similarity: { name: 'pearson' }, ranker: { name: 'predicted' } });
});

it.skipIf(!u1)('best has nDCG ≥ 0.45 and MAE ≤ 0.7095 on u1, holding at most 94 profiles', async () => {
  const { final } = await run({ ...readyMade('best'), data: u1 });
  expect(final.peakProfiles).toBeLessThanOrEqual(94);
  expect(final.ndcgAtN).toBeGreaterThanOrEqual(0.45);
  expect(final.mae).toBeLessThanOrEqual(0.7095);
});
