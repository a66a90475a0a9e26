import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { csvFiles } from '../../services/report/csv.js';
import { groupResults } from '../../services/report/groups.js';
import { summarise } from '../../services/report/summary.js';
import { reportText } from '../../services/report/terminal.js';
import {
  DEAD,
  labelsOf,
  oldResult,
  plotsOf,
  reportOf,
  result,
  rowsOf,
  tableOf,
  withRounds,
} from '../support/results.js';

const pointsOf = (...results) => summarise(groupResults(results));
const csvOf = (name, results) => rowsOf(csvFiles(groupResults(results))[name]);

describe('a run that ends with no peer online', () => {
  const holed = [
    result({ name: 'a', seed: 1 }, { mae: 0.7, messages: 100 }),
    result({ name: 'a', seed: 2 }, { ...DEAD, messages: 9000 }),
    result({ name: 'a', seed: 3 }, { mae: 0.9, messages: 300 }),
  ];
  const runs = [...holed, ...[1, 2, 3].map((seed) => result({ name: 'b', seed }))];

  test('is in no table, and a warning names it', () => {
    const report = reportOf(...runs);
    const [errors, costs] = [/Prediction error/, /cost over the whole run/].map((title) => tableOf(report, title));
    expect(errors).toMatchObject([{ Seeds: '2', MAE: expect.stringMatching(/^0\.8000 /) }, { Seeds: '3' }]);
    expect(costs[0]).toMatchObject({ Seeds: '2', 'Total messages': expect.stringMatching(/^200 /) });
    expect(tableOf(report, /Events/)[0].Seeds).toBe('2');
    expect(report.warnings).toEqual([expect.stringMatching(/^a, seed 2: Left out of every figure.*no peer online/)]);
  });

  test('is in no summary, though rounds.csv keeps its rounds', () => {
    const [point] = pointsOf(...runs);
    expect(point).toMatchObject({ seeds: [1, 3], leftOutSeeds: [2], metrics: { messages: { mean: 200 } } });
    const counts = csvOf('summary.csv', holed).map(({ runs }) => runs);
    expect(new Set(counts)).toEqual(new Set([2]));
    const marked = csvOf('rounds.csv', holed).filter(({ leftOut }) => leftOut);
    expect(marked.map(({ seed }) => seed)).toEqual(Array(12).fill(2));
  });

  test('is in no round of a plot, whose legend gives each n', () => {
    const early = [0.6, 5, 0.8].map((mae, seed) => withRounds({ name: 'a', seed }, [{ mae }, mae > 1 ? DEAD : {}]));
    const { mae } = plotsOf(reportOf(...early, withRounds({ name: 'b' }, [{}, {}])));
    expect(mae.find(({ label, x }) => label === 'a (n = 2)' && x === 1).y).toBeCloseTo(0.7);
    expect(mae.map(({ label }) => label)).toContain('b (n = 1)');
  });
});

test('a cell that is over fewer seeds than its row gives its own n', () => {
  const runs = [0.2, null, 0.4].map((reach, seed) => result({ seed }, { reach }));
  expect(tableOf(reportOf(...runs), /Neighbours/)).toMatchObject([
    { Seeds: '3', Reach: expect.stringMatching(/^30\.0% ± .* \(n = 2\)$/) },
  ]);
});

test('a line breaks at a round in which one seed had no peer online, instead of following the others', () => {
  const runs = [{ mae: 0.1 }, DEAD].map((middle, seed) => withRounds({ seed }, [{}, middle, {}]));
  const points = plotsOf(reportOf(...runs)).mae.filter(({ label }) => label === 'community');
  expect(new Set(points.map(({ x, stretch }) => `${x} ${stretch}`))).toEqual(new Set(['1 0', '3 1']));
});

describe('the table of events', () => {
  const kill = (peers, rest = {}) => ({ ...result().events[0], peers, ...rest });
  const rowsFor = (...bySeed) =>
    tableOf(reportOf(...bySeed.map((events, seed) => result({ seed }, {}, { events }))), /Events/);

  test('keeps two kills of one round apart, in one seed and in several', () => {
    const events = [kill(10_000), kill(5000, { recovery: { rounds: 9, messages: 1 } })];
    expect(rowsFor(events)).toMatchObject([{ Peers: '10,000' }, { Peers: '5,000', 'Rounds taken': '9' }]);
    expect(rowsFor(events, events)).toMatchObject([
      { Peers: '10,000', Seeds: '2', 'Rounds taken': '1 ± 0' },
      { Peers: '5,000', Seeds: '2', 'Rounds taken': '9 ± 0' },
    ]);
  });

  test('never takes the accidents of two seeds for one event', () => {
    const [first, second] = [10, 20].map((peers) => [kill(peers, { planned: false })]);
    expect(rowsFor(first, second)).toMatchObject(['10', '20'].map((Peers) => ({ Peers, Seeds: '1' })));
  });

  test('tells every outcome, why, and over how many seeds the rounds are', () => {
    const lost = kill(16, { recovery: 'not recovered', reason: 'it never returned', repair: { rounds: 4 } });
    expect(rowsFor([kill(15)], [lost])).toMatchObject([
      {
        Peers: '15–16',
        Outcome: '1 of 2 recovered; 1 of 2 not recovered: it never returned',
        'Rounds taken': '1 (n = 1)',
        'Rounds to repair': '4 (n = 1)',
      },
    ]);
  });
});

describe('the cost of reaching a quality', () => {
  /** Each of the fixture's 60 peers sends 1,000 bytes in 10 messages a round. */
  const searching = (name, recalls, seed = 1) =>
    withRounds(
      { name, seed },
      recalls.map((recall, at) => ({ recall, bytes: 60_000 * (at + 1), messages: 600 * (at + 1) })),
    );
  const costAt = (least, ...runs) => pointsOf(...runs)[0].costs.find(({ quality }) => quality.endsWith(`≥ ${least}`));

  test('charges a static search once, and says what it never reaches', () => {
    const runs = [searching('static', Array(40).fill(0.6)), searching('adaptive', [0.1, 0.4, 0.7, 0.95])];
    expect(tableOf(reportOf(...runs), /^Cost of reaching/).map(Object.values)).toEqual([
      ['static', '1.0 kB / 10 / 1', '1.0 kB / 10 / 1', 'never reached'],
      ['adaptive', '4.0 kB / 40 / 4', '3.0 kB / 30 / 3', '4.0 kB / 40 / 4'],
    ]);
    const rows = csvOf('costs.csv', runs).filter(({ point, cost }) => point === 'static' && cost === 'bytesPerPeer');
    expect(rows.map(({ reached, mean }) => [reached, mean])).toEqual([
      ...Array(3).fill([1, 1000]),
      ...Array(3).fill([0, null]),
    ]);
  });

  test('is a mean over all seeds or none', () => {
    const runs = [searching('a', [0.5, 0.9, 0.9], 1), searching('a', [0.1, 0.2, 0.6], 2)];
    expect(costAt(0.5, ...runs)).toMatchObject({ reached: 2, rounds: { mean: 2 }, bytesPerPeer: { mean: 2000 } });
    expect(costAt(0.9, ...runs)).toMatchObject({ runs: 2, reached: 1, rounds: null, bytesPerPeer: null });
  });

  test('is not that of a quality which was lost again', () => {
    const runs = [searching('crowd', [1, 0.2, 0.6, 0.6]), searching('collapse', [1, 1, 1, null])];
    expect(tableOf(reportOf(...runs), /^Cost of reaching/)).toMatchObject([
      { 'Neighbour recall ≥ 0.5': '3.0 kB / 30 / 3', 'Neighbour recall ≥ 0.95': 'not kept' },
      { 'Neighbour recall ≥ 0.5': 'not kept' },
    ]);
  });

  test('is marked as an upper bound after a round that was not measured', () => {
    const run = searching('a', [0.5, null, 0.9]);
    expect([0.5, 0.9].map((least) => costAt(least, run).isUpperBound)).toEqual([false, true]);
  });

  test('sets the same levels of nDCG and MAE for every point', () => {
    const run = (name, ...figures) =>
      withRounds(
        { name },
        figures.map(([ndcgAtN, mae]) => ({ ndcgAtN, mae, popularNdcg: 0.2, userMeanMae: 0.9 })),
      );
    const [weak, strong] = pointsOf(run('weak', [0.31, 0.85]), run('strong', [0.3, 0.79], [0.4, 0.7])).map(
      ({ costs }) => costs.slice(-4).map(({ quality, rounds }) => [quality, rounds?.mean]),
    );
    const levels = ['nDCG@10 ≥ 0.300', 'nDCG@10 ≥ 0.380', 'MAE ≤ 0.8000', 'MAE ≤ 0.7200'];
    expect(weak).toEqual(levels.map((level, at) => [level, at === 0 ? 1 : undefined]));
    expect(strong).toEqual(levels.map((level, at) => [level, 1 + (at % 2)]));
  });
});

describe('variants are compared seed by seed', () => {
  const variant = (name, maeBySeed) =>
    Object.entries(maeBySeed).map(([seed, mae]) => result({ name, seed: Number(seed) }, { mae }));

  test('so a small steady gain shows through seeds that differ widely', () => {
    const runs = [...variant('a', { 1: 0.5, 2: 0.7, 3: 0.9, 4: 5 }), ...variant('b', { 1: 0.49, 2: 0.688, 3: 0.886 })];
    expect(tableOf(reportOf(...runs), /^Differences/)).toMatchObject([
      { Point: 'b', Minus: 'a', Seeds: '3', MAE: '* -0.0120 ± 0.0050', 'Neighbour recall': '0.000 ± 0.000' },
    ]);
    expect(csvOf('differences.csv', runs).find(({ metric }) => metric === 'mae')).toMatchObject({
      runs: 3,
      low: expect.closeTo(-0.017, 4),
      high: expect.closeTo(-0.007, 4),
    });
  });

  test('whatever order the results come in', () => {
    const runs = [...variant('a', { 1: 0.5, 2: 0.7, 3: 0.9 }), ...variant('b', { 1: 0.75, 2: 0.95, 3: 1.15 })];
    const shuffles = fc.shuffledSubarray(runs, { minLength: runs.length });
    const isExact = (shuffled) => {
      const { mean, margin, count } = pointsOf(...shuffled)[1].differences[0].metrics.mae;
      expect([Math.abs(mean), margin, count]).toEqual([expect.closeTo(0.25), expect.closeTo(0), 3]);
    };
    fc.assert(fc.property(shuffles, isExact), { numRuns: 20 });
  });

  test('each with each while they are few, and else with the first', () => {
    const pairsAmong = (count) =>
      pointsOf(...Array.from({ length: count }, (_, at) => result({ name: `${at}` }))).flatMap((p) => p.differences);
    expect([8, 9].map((count) => pairsAmong(count).length)).toEqual([28, 8]);
  });
});

describe("0.1.0's results beside new ones", () => {
  const runs = [oldResult({ seed: 1 }), oldResult({ seed: 2 }), result({ seed: 2 }), result({ seed: 3 })];
  const changedIn = (old) => tableOf(reportOf(old, result()), /changed their meaning/).map(({ Figures }) => Figures);

  test('are neither averaged nor paired with them, though every setting is the same', () => {
    expect(pointsOf(...runs)).toMatchObject([
      { label: 'community (0.1.0)', settings: { formatVersion: 1 }, seeds: [1, 2], differences: [] },
      { label: 'community', settings: { formatVersion: 2 }, seeds: [2, 3], differences: [] },
    ]);
    expect(labelsOf(oldResult(), result({ ranker: { name: 'other' } }))).toEqual(['community (0.1.0)', 'community']);
  });

  test('bring a warning, and the changes of meaning even to the terminal', () => {
    const report = reportOf(...runs);
    expect(report.warnings[0]).toMatch(/0\.1\.0.*changed their meaning/);
    expect(reportText(report)).toMatch(/changed their meaning after 0\.1\.0.*globalMae.*Recovery from events/s);
    expect(tableOf(reportOf(result(), result({ name: 'b' })), /meaning/)).toBeUndefined();
  });

  test('have their play counts told by a newer run on the same data', () => {
    const newer = result({}, {}, { data: { ...result().data, feedback: 'implicit' } });
    expect(tableOf(reportOf(oldResult(), newer), /changed their meaning/).at(-1).Figures).toMatch(/implicit/);
  });

  test('are told that the default similarity now depends on the data', () => {
    const tables = tableOf(reportOf(oldResult(), result({ similarity: { name: 'blend' } })), /changed their meaning/);
    expect(tables.at(-1).Figures).toMatch(/sparse/);
  });

  const calm = withRounds({}, [{ ndcgAtN: null }]);
  const plain = { rounds: calm.rounds, final: calm.final, events: [], data: { ...oldResult().data, synthetic: false } };
  const churned = { rounds: [{ ...calm.final, left: 3 }] };
  test.each([
    [[/ndcgAtN/], 'community', { final: oldResult().final }],
    [[/globalMae/], 'community', churned],
    [[/Recovery/], 'community', { events: oldResult().events }],
    [[/referral/], 'referral', {}],
    [[/vicinity's traffic/, /peakProfiles/], 'vicinity', {}],
    [[/globalMae/, /flood/], 'topk', churned],
    [[/globalMae/, /plug-in/], 'mine', churned],
    [[/no links/], 'community', { topology: { ...calm.topology, degrees: [[0, 5]] } }],
    [[/synthetic/], 'community', { data: oldResult().data }],
    [[/implicit/], 'community', { reference: { ...calm.reference, userMeanMae: 0 } }],
  ])('name just the changes that touch them: %s', (figures, name, rest) => {
    const old = oldResult({ protocol: { name, k: 5 } }, {}, { ...plain, ...rest });
    expect(changedIn(old)).toEqual(figures.map((text) => expect.stringMatching(text)));
  });
});
