import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect } from 'vitest';

export function readTable(folder, file) {
  return Papa.parse(readFileSync(join(folder, file), 'utf8'), { header: true, delimiter: ',', skipEmptyLines: true })
    .data;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Works MAE and nDCG out again from the files alone. */
export function expectExportToMatch(folder, { status, error, data, final }) {
  expect([status, error]).toEqual(['complete', null]);
  const [train, test, predictions, lists, peers] = ['train', 'test', 'predictions', 'lists', 'peers'].map((name) =>
    readTable(folder, `${name}.csv`),
  );
  expect([train.length, test.length]).toEqual([data.trainingRatings, data.testRatings]);
  if (final.mae !== null) {
    expect(mean(predictions.map(({ rating, predicted }) => Math.abs(rating - predicted)))).toBeCloseTo(final.mae, 12);
  }
  const gain = (ranks) => ranks.reduce((sum, rank) => sum + 1 / Math.log2(1 + Number(rank)), 0);
  const ndcgs = peers.flatMap(({ user, evaluated, relevantRating, listLength, ndcgAtN }) => {
    if (evaluated === '0') return [];
    const relevant = test.filter((row) => row.user === user && Number(row.rating) >= Number(relevantRating));
    if (relevant.length === 0) return [];
    const hits = lists.filter((row) => row.user === user && relevant.some(({ item }) => item === row.item));
    const ndcg = gain(hits.map(({ rank }) => rank)) / gain(relevant.slice(0, listLength).map((_, place) => place + 1));
    expect(Number(ndcgAtN)).toBeCloseTo(ndcg, 12);
    return ndcg;
  });
  expect(ndcgs).toHaveLength(final.rankedPeers);
  expect(mean(ndcgs)).toBeCloseTo(final.ndcgAtN, 12);
}
