import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csvFiles } from '../../services/report/csv.js';
import { criticalT, estimate } from '../../services/report/estimate.js';
import { groupResults } from '../../services/report/groups.js';
import { saveNewFile } from '../../services/report/output-folder.js';
import { accumulation, errorOrder, plainFormula, tenPercent } from '../../services/report/paper/claims.js';
import { saveReport } from '../../services/report/save-report.js';
import { standardReport } from '../../services/report/standard-report.js';
import { reportText } from '../../services/report/terminal.js';
import { scratch } from '../support/cli.js';
import { DEAD, labelsOf, reportOf, result, rowsOf, tableOf } from '../support/results.js';

describe('confidence intervals', () => {
  test.each([
    [1, 12.7062],
    [2, 4.3027],
    [3, 3.1824],
    [4, 2.7764],
    [9, 2.2622],
    [30, 2.0423],
    [1000, 1.9623],
  ])("Student's t with %i degrees of freedom is the tables' %f", (freedom, value) => {
    expect(criticalT(freedom)).toBeCloseTo(value, 4);
  });

  test('the interval of 1 to 5 is 3 ± 1.9632, and what was not measured is left out', () => {
    expect(estimate([1, 2, null, 3, 4, 5])).toEqual({ mean: 3, margin: expect.closeTo(1.9632, 4), count: 5 });
    expect(estimate([2])).toEqual({ mean: 2, margin: null, count: 1 });
    expect(estimate([null])).toBeNull();
  });

  test('they reach the closing table and the summary', () => {
    const runs = [0.1, 0.2, 0.3, 0.4, 0.5].map((mae, seed) => result({ seed }, { mae }));
    expect(reportText(reportOf(...runs))).toContain('0.3000 ± 0.1963');
    const rows = rowsOf(csvFiles(groupResults(runs))['summary.csv']);
    expect(rows.find(({ metric }) => metric === 'mae')).toMatchObject({
      runs: 5,
      low: expect.closeTo(0.1037, 4),
      high: expect.closeTo(0.4963, 4),
    });
  });
});

describe('comparing results', () => {
  test('a label names what differs, but not the settings that come with a protocol', () => {
    const topk = (ttl) => result({ protocol: { name: 'topk', k: 5, ttl } });
    expect(labelsOf(topk(1), topk(2))).toEqual(['protocol.ttl=1', 'protocol.ttl=2']);
    expect(labelsOf(result(), topk(2))).toEqual(['protocol.name=community', 'protocol.name=topk']);
    expect(labelsOf(result({ name: 'a' }), result({ name: 'b', pods: 9 }))).toEqual(['a', 'b']);
  });

  test('a label names no more than it takes, and shortens a long value', () => {
    const varied = (pods) => result({ pods, rounds: 10 * pods, roundSeconds: pods });
    const labels = labelsOf(varied(1), varied(2), varied(3));
    expect(new Set(labels).size).toBe(3);
    for (const label of labels) expect(label).toMatch(/^\w+=\d+$/);
    const from = (file) => result({ data: { source: `/a/very/long/path/to/the/ratings/${file}` } });
    expect(labelsOf(from('a.csv'), from('b.csv'))[1]).toBe('data.source=…th/to/the/ratings/b.csv');
  });

  test('cost is shown as totals and the peak of all rounds, and lists by their length', () => {
    const runs = [1, 2].map((seed) => result({ seed }, { ndcgAtN: 0.5 }));
    for (const { rounds } of runs) Object.assign(rounds[1], { peakMessages: 987_654, peakBytes: 5e9 });
    const report = reportOf(...runs);
    expect(tableOf(report, /cost over the whole run/)).toMatchObject([
      { 'Total messages': '44,237 ± 0', 'Peak messages': '987,654 ± 0', 'Peak bytes': '5.0 GB ± 0 B' },
    ]);
    expect(reportText(report)).toContain('nDCG@10');
  });

  test('digests are compared seed by seed', () => {
    const run = (name, seed, digest = `${seed}`) => result({ name, seed }, {}, { data: { ...result().data, digest } });
    const warningsWith = (other) => reportOf(run('a', 1), run('a', 2), other).warnings;
    const [seeds, digests] = [/different seeds/, /digests differ/].map((text) => expect.stringMatching(text));
    expect(warningsWith(run('b', 2))).toEqual([seeds]);
    expect(warningsWith(run('b', 3))).toEqual([seeds]);
    expect(warningsWith(run('b', 2, 'other'))).toEqual([digests, seeds]);
  });

  test('a repeated seed and an unfinished run are not averaged in', () => {
    const unfinished = result({ seed: 2 }, {}, { status: 'interrupted' });
    expect(labelsOf(result(), result(), unfinished)).toEqual(['community', 'community #2', 'community (interrupted)']);
  });

  test('other ratings are warned of', () => {
    const other = result({ name: 'b' }, {}, { data: { ...result().data, digest: 'other' } });
    expect(reportOf(result(), other).warnings).toEqual([expect.stringMatching(/digests differ/)]);
    expect(reportOf(result(), result({ name: 'b' })).warnings).toEqual([]);
  });
});

describe("one run's closing table", () => {
  test('shows sampling error, duplicates, the all-profiles MAE, events and overload', () => {
    const rest = {
      data: { ...result().data, duplicates: 7 },
      reference: { allProfilesMae: 0.7123 },
      testbed: { overloaded: true, warnings: ['round 2: queues overflowed'] },
    };
    const report = reportOf(result({}, { mae: 0.75, maeError: 0.01 }, rest));
    const text = reportText(report).replace(/\s+/g, ' ');
    for (const part of [
      'Synthetic data',
      '0.7500 ± 0.0100',
      '7 duplicate ratings',
      'All-profiles MAE 0.7123',
      'pod kill 5 15',
    ]) {
      expect(text).toContain(part);
    }
    expect(report.warnings).toEqual([expect.stringMatching(/overloaded.*queues overflowed/s)]);
  });

  test('shows a dash for a headline measure that is missing', () => {
    const text = reportText(reportOf(result({}, { mae: null, globalMae: null, userMeanMae: null, recall: null })));
    for (const label of ['MAE', 'Global MAE', 'User-mean MAE', 'Neighbour recall'])
      expect(text).toMatch(new RegExp(`^  ${label} +- `, 'm'));
  });

  test("tells of the testbed's incidents, and why a pod died unplanned", () => {
    const events = [{ ...result().events[0], planned: false, cause: 'was deleted' }];
    const incidents = [{ round: 3, kind: 'nats-restart', text: 'NATS restarted' }];
    expect(reportOf(result({}, {}, { events, incidents })).warnings).toEqual([
      '1 pod died unplanned: the pod was deleted.',
      'Round 3: NATS restarted',
    ]);
  });

  test('a failure is an error, and an interruption a warning', () => {
    const endedAs = (status) => reportOf(result({}, {}, { status }));
    expect(endedAs('failed')).toMatchObject({ errors: [expect.stringMatching(/^Run failed/)], warnings: [] });
    expect(endedAs('interrupted')).toMatchObject({ errors: [], warnings: [expect.stringMatching(/^Run interrupted/)] });
  });

  test.each([
    ['no rounds', { rounds: [], final: null, events: [] }],
    ['no data', { rounds: [], final: null, events: [], data: null, topology: null }],
  ])('a failed run with %s still has a report, alone or beside another', async (_, rest) => {
    const failed = result({}, {}, { status: 'failed', error: 'it broke', ...rest });
    for (const groups of [groupResults([failed]), groupResults([failed, result()])]) {
      const folder = scratch();
      await saveReport(folder, standardReport('test', groups), groups);
      const page = readFileSync(join(folder, 'report.html'), 'utf8');
      expect(page).toContain('failed after 0 of 12 rounds: it broke');
      expect(page).not.toMatch(/NaN|undefined/);
    }
  });
});

test('text stays text in the CSV files and on a terminal', () => {
  const names = ['=1+1', '@a\nb', 'a,"b"\u001b[2J'];
  const results = names.map((name) => result({ name }, { similarity: -0.5 }));
  const files = csvFiles(groupResults(results));
  expect(rowsOf(files['differences.csv'])[0]).toMatchObject({ point: "'@a\nb", minus: "'=1+1" });
  for (const text of [files['rounds.csv'], files['summary.csv'], files['costs.csv']]) {
    const points = new Set(rowsOf(text).map(({ point }) => point));
    expect([...points]).toEqual(["'=1+1", "'@a\nb", names[2]]);
  }
  expect(rowsOf(files['rounds.csv']).at(-1).similarity).toBe(-0.5);
  expect(reportText(reportOf(...results))).not.toContain('\u001b');
});

test('a file is never replaced, and nothing partial stays behind', async () => {
  const folder = scratch();
  const written = await Promise.all(['first', 'second'].map((text) => saveNewFile(join(folder, 'a'), text)));
  expect(written.toSorted()).toEqual([false, true]);
  expect(readFileSync(join(folder, 'a'), 'utf8')).toBe(written[0] ? 'first' : 'second');
  expect(readdirSync(folder)).toEqual(['a']);
});

describe("the verdicts on the paper's claims follow the results", () => {
  const run = (seed, final) => {
    const whole = result({ seed }, { globalMae: 0.75, userMeanMae: 0.85, ...final });
    return { ...whole, rounds: [whole.final] };
  };
  const group = (final) => groupResults([1, 2].map((seed) => run(seed, final)))[0];

  test.each([
    [0.76, 0.84, 'Holds'],
    [0.74, 0.84, 'Holds in part'],
    [0.74, 0.73, 'Does not hold'],
  ])('community at %f and Gnutella at %f: %s', (ours, theirs, verdict) => {
    const gnutella = group({ mae: theirs });
    expect(errorOrder({ community: group({ mae: ours }), gnutella, wideGnutella: gnutella }).verdict).toBe(verdict);
  });

  test.each([
    [{ mae: 0.751, reach: 0.1, probed: 0.1 }, /^Holds$/],
    [{ mae: 0.751, reach: 0.1, probed: 0.6 }, /for one search/],
    [{ mae: 0.751, reach: 0.5, probed: 0.6 }, /Does not hold/],
    [{ mae: 0.8, reach: 0.1, probed: 0.1 }, /Does not hold/],
  ])('a tenth of the peers, given %j', (final, verdict) => {
    expect(tenPercent({ community: group(final), random: group(final) }).verdict).toMatch(verdict);
  });

  const seeds = (...maes) => groupResults(maes.map((mae, seed) => run(seed, { mae, reach: 0.1 })))[0];

  test.each([
    [[0.85, 0.83], 'Holds'],
    [[0.8, 0.88], 'Inconclusive'],
    [[1.1], 'Inconclusive'],
    [[1.1, 1.11], 'Does not hold'],
  ])('an error that goes from 1 to %j: %s', (maes, verdict) => {
    const runs = seeds(...maes).runs.map((run) => ({ ...run, rounds: [{ ...run.final, mae: 1 }, run.final] }));
    expect(accumulation({ accumulating: { runs, leftOut: [] } }).verdict).toBe(verdict);
  });

  test('a narrow interval around zero is a tie, and a wide one decides nothing', () => {
    const gnutella = seeds(1.5, 1.5);
    const orderWith = (community) => errorOrder({ community, gnutella, wideGnutella: gnutella });
    expect(orderWith(seeds(0.7499, 0.7501))).toMatchObject({
      verdict: 'Holds in part',
      unmet: [expect.stringContaining('they tie')],
    });
    const community = seeds(0.75, 0.78);
    expect(orderWith(community).verdict).toBe('Inconclusive');
    expect(tenPercent({ community, random: community }).verdict).toBe('Inconclusive');
  });

  test('a seed that is left out shifts no pair, and each figure over fewer seeds says so', () => {
    const of = (...finals) => groupResults(finals.map((final, seed) => run(seed, final)))[0];
    const community = of(DEAD, { mae: 0.8 }, { mae: 0.9 });
    const gnutella = of({ mae: 2 }, { mae: 0.9 }, { mae: 1 });
    const [evidence] = errorOrder({ community, gnutella, wideGnutella: gnutella }).evidence;
    expect(evidence).toMatch(/0\.8500 ± \S+ \(n = 2\) for the community and 1\.3000 ± \S+ for Gnutella/);
    expect(evidence).toContain('Gnutella minus community is 0.1000 ± 0.0000 (n = 2)');
  });

  test("plain Pearson must beat the user's mean", () => {
    const verdictAt = (mae) => plainFormula({ plainPearson: group({ mae }), byTtl: [group({})] }).verdict;
    expect([0.8, 0.9].map(verdictAt)).toEqual(['Holds', 'Does not hold']);
  });
});
