import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NOT_EVALUATED } from '../../services/evaluation/quality.js';
import { csvFiles } from '../../services/report/csv.js';
import { groupResults } from '../../services/report/groups.js';
import { pageHtml } from '../../services/report/page.js';
import { summarise } from '../../services/report/summary.js';
import { reportText } from '../../services/report/terminal.js';
import { plotsOf, reportOf, result, rowsOf, tableOf, withRounds } from '../support/results.js';
import { simulateHere } from '../support/simulate.js';

const prose = (report) => reportText(report).replace(/\s+/g, ' ');
const NO_ERROR = { mae: null, rmse: null, coverage: null, globalMae: null, biasMae: null, userMeanMae: null };

describe('a real run with a role and a counter', async () => {
  const counting = {
    kind: 'protocol',
    name: 'counting',
    extends: 'random',
    counters: { acts: 'How often a peer acted' },
    create: (peer, _, base) => ({
      act() {
        peer.count('acts');
        base.act();
      },
    }),
  };
  const document = { rounds: 4, data: { users: 60 }, protocol: { name: 'random', k: 5, samples: 5 } };
  const roles = { counting: { share: 0.25, protocol: { name: 'counting' } } };
  const { result: run } = await simulateHere({ ...document, roles }, { plugins: [counting] });
  const report = reportOf(run);

  test('shows each figure just before its yardsticks', () => {
    const rows = tableOf(report, /^After round/).map(({ Measure, Value }) => `${Measure} ${Value}`);
    const { ndcgAtN, popularNdcg, globalNdcg, mae, globalMae, biasMae, userMeanMae, rmse, rankedPeers } = run.final;
    const [lists, errors] = [
      [ndcgAtN, popularNdcg, globalNdcg].map((value) => value.toFixed(3)),
      [mae, globalMae, biasMae, userMeanMae, rmse].map((value) => value.toFixed(4)),
    ];
    expect(rows.join()).toContain(
      ['nDCG@10', 'Popular nDCG', 'Global nDCG'].map((name, at) => `${name} ${lists[at]}`).join(),
    );
    expect(rows.join()).toContain(
      ['MAE', 'Global MAE', 'Bias MAE', 'User-mean MAE', 'RMSE'].map((name, at) => `${name} ${errors[at]}`).join(),
    );
    expect(rows).toContain(`Ranked peers ${rankedPeers}`);
    expect(prose(report)).toMatch(
      /scale of 1 to 5, and a test rating of 4 or more is relevant.*Catalogue coverage.*List pop/,
    );
  });

  test('never says "recall" without saying of what', () => {
    const pair = reportOf(run, { ...run, experiment: { ...run.experiment, name: 'b' } });
    const texts = [report, pair].flatMap(({ findings, details }) => [...findings, ...details()]);
    const shown = JSON.stringify(texts, (key, value) => (key === 'name' ? undefined : value));
    expect(shown).toMatch(/Neighbour recall/);
    expect(shown.match(/.{20}(?<!neighbour |threshold )recall(?!@)/gi)).toBeNull();
  });

  test('plots nDCG against rounds and against bytes, with both yardsticks', () => {
    const plots = plotsOf(report);
    const ends = (name) => Object.fromEntries(plots[name].map(({ label, x, y }) => [label, [x, y]]));
    const { ndcgAtN, popularNdcg, globalNdcg, bytes } = run.final;
    const at = (x) => ({
      random: [x, ndcgAtN],
      'Most-liked items (popular nDCG)': [x, popularNdcg],
      'Exact neighbours (global nDCG)': [x, globalNdcg],
    });
    expect([ends('ndcg'), ends('ndcg-cost')]).toEqual([at(4), at(bytes / 60)]);
  });

  test('breaks quality down by how many ratings a user has, and by role', () => {
    const cells = ({ mae, popularNdcg }) => ({ MAE: mae.toFixed(4), 'Popular nDCG': popularNdcg?.toFixed(3) ?? '-' });
    expect(tableOf(report, /how many ratings/)).toMatchObject(run.breakdown.byRatings.map(cells));
    expect(tableOf(report, /by role/)).toMatchObject([
      { Role: 'counting', Peers: '15', ...cells(run.breakdown.byRole[0]) },
      { Role: 'default', Peers: '45', ...cells(run.breakdown.byRole[1]) },
    ]);
  });

  test('shows the counter in total and round by round', () => {
    expect(tableOf(report, /counters/)).toContainEqual({ Counter: 'acts', Total: '60' });
    const rounds = rowsOf(csvFiles(groupResults([run]))['rounds.csv']);
    expect(rounds.map((row) => row['counters.acts'])).toEqual([15, 15, 15, 15]);
  });
});

test('a band of ratings is averaged with the same band, and gives the seeds that have it', () => {
  const band = (minRatings, mae) => ({ ...NOT_EVALUATED, minRatings, maxRatings: 2 * minRatings - 1, mae });
  const runs = [[band(10, 0.6)], [band(5, 2), band(10, 0.8)]].map((byRatings, seed) =>
    result({ seed }, {}, { breakdown: { byRatings, byRole: [] } }),
  );
  expect(tableOf(reportOf(...runs), /how many ratings/)).toEqual([
    { Ratings: '5–9', Seeds: '1', MAE: '2.0000' },
    { Ratings: '10–19', Seeds: '2', MAE: expect.stringMatching(/^0\.7000 ±/) },
  ]);
});

test('a counter is 0 in a round that lacks it, and missing for a protocol that does, whatever its name', () => {
  const runs = [withRounds({ name: 'a' }, [{ counters: { constructor: 2 } }, {}]), withRounds({ name: 'b' }, [{}])];
  const rounds = rowsOf(csvFiles(groupResults(runs))['rounds.csv']);
  expect(rounds.map((row) => row['counters.constructor'])).toEqual([2, 0, null]);
  expect(summarise(groupResults(runs))[0].counterTotals.constructor.mean).toBe(2);
});

describe('a metric that does not apply', () => {
  const without = (name, blanks, data = {}) => {
    const run = withRounds({ name }, [blanks, blanks]);
    return { ...run, data: { ...run.data, ...data } };
  };

  test('implicit feedback has no MAE in any table, plot or summary', () => {
    const runs = ['a', 'b'].map((name) => without(name, NO_ERROR, { feedback: 'implicit' }));
    for (const report of [reportOf(runs[0]), reportOf(...runs)]) {
      expect(prose(report)).toContain('Implicit feedback');
      expect(prose(report)).not.toMatch(/MAE|RMSE/);
      expect(Object.keys(plotsOf(report)).filter((name) => /mae|^cost/.test(name))).toEqual([]);
      expect(plotsOf(report).ndcg).not.toEqual([]);
    }
    expect(csvFiles(groupResults(runs))['summary.csv']).not.toMatch(/,mae,/);
  });

  test('a protocol without profiles has a dash for neighbour recall, no line, and no cost of reaching it', () => {
    const runs = [without('model', { recall: null }), without('profiles', {})];
    const report = reportOf(...runs);
    expect(tableOf(report, /^Neighbours/).map((row) => row['Neighbour recall'])).toEqual(['-', '0.923']);
    expect(tableOf(report, /^Cost of reaching/)[0]['Neighbour recall ≥ 0.5']).toBe('-');
    expect(new Set(plotsOf(report).recall.map(({ label }) => label))).toEqual(new Set(['profiles']));
    expect(plotsOf(reportOf(runs[0]))).not.toHaveProperty('recall');
  });
});

test('each notice is shown once, as text, and says whose it is unless every run has it', () => {
  const run = (name, seed, ...own) => result({ name, seed }, {}, { notices: ['<b>all</b>', ...own] });
  const report = reportOf(run('a', 1, 'both'), run('a', 2, 'both', 'one'), run('b', 1), run('b', 2));
  expect(report.notices).toEqual(['<b>all</b>', 'a: both', 'a, seed 2: one']);
  expect(prose(report)).toContain('Notice: a, seed 2: one');
  expect(pageHtml(report, [], new Map())).toContain('Notice: &#60;b&#62;all');
});

test('the terminal keeps to 120 columns and loses no figure, however long the names', () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z ]{0,98}[a-z]$/, { size: 'max' }), {
    minLength: 1,
    maxLength: 3,
  });
  const fits = (labels) => {
    const runs = labels.flatMap((name) =>
      [1, 2].map((seed) => result({ name, seed }, { biasMae: seed / 3, rmse: 1.2345 }, { notices: [name.repeat(3)] })),
    );
    const text = reportText(reportOf(...runs));
    expect(text.split('\n').filter(({ length }) => length > 120)).toEqual([]);
    expect(text.match(/1\.2345 ± 0\.0000/g)).toHaveLength(labels.length);
  };
  fc.assert(fc.property(names, fits), { numRuns: 20 });
});
