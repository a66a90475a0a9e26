import { describe, expect, test } from 'vitest';
import { csvFiles } from '../../services/report/csv.js';
import { groupResults } from '../../services/report/groups.js';
import { networkProgressText } from '../../services/report/terminal.js';
import { isEvaluated } from '../../services/run/cadence.js';
import { noticesOf } from '../../services/run/notices.js';
import { experimentSchema } from '../../services/scenario/schema.js';
import { oldResult, plotsOf, reportOf, result, rowsOf, tableOf, withRounds } from '../support/results.js';

const ledgerOf = (sent, uplink, inFlight) => ({ complete: true, sent, droppedBy: { uplink, loss: 0 }, inFlight });
const SEARCHES = { searchMs: 500, searchP50Ms: 420, searchP90Ms: 900, searchP99Ms: 2500 };

function onClocks(network = {}, last = {}, more = {}) {
  const settings = experimentSchema.parse({ rounds: 2, schedule: 'clocks', roundSeconds: 5, network });
  const { rounds, schedule, roundSeconds, churn, evaluation, evaluateEvery } = settings;
  const experiment = { rounds, schedule, roundSeconds, churn, evaluation, evaluateEvery, network: settings.network };
  return withRounds({ ...experiment, ...more }, [
    { ...SEARCHES, queueMs: 10, peakQueueMs: 3000, messages: 400, ledger: ledgerOf(400, 100, 9) },
    { ...SEARCHES, queueMs: 50, peakQueueMs: 80, messages: 500, ledger: ledgerOf(100, 0, 7), ...last },
  ]);
}

const valuesOf = (run) => Object.fromEntries(tableOf(reportOf(run), /After round/).map((it) => [it.Measure, it.Value]));

describe('the report of a run on links', () => {
  const run = onClocks({ latencyMatrix: 'synthetic', uploadKbps: 256 });

  test('gives latency as percentiles, and queueing and drops over the whole run', () => {
    expect(valuesOf(run)).toMatchObject({
      'Search p50': '420 ms',
      'Search p99': '2.50 s',
      Queueing: '20 ms',
      'Longest wait': '3.00 s',
      'Dropped at uplinks': '20.0%',
      'In flight': '7',
    });
    expect(networkProgressText(run.rounds[0], true)).toBe('  search 420 ms (p99 2.50 s)  100 dropped from queues');
  });

  test('describes its schedule and network, and calls synthetic delays so', () => {
    const report = reportOf(run);
    expect(report.lead[1]).toMatch(/own clocks, acting every 5 s for 10 s; delays from a synthetic.*256 kbit/);
    const { figures } = report.details().find(({ title }) => title === 'Latency and queues');
    expect(figures.map(({ name }) => name)).toEqual(['latency', 'queueing', 'drops']);
    for (const { spec } of figures) expect(spec.title.subtitle).toContain('synthetic delays');
    expect(rowsOf(csvFiles(groupResults([run]))['rounds.csv'])).toMatchObject([
      { second: 5, inFlight: 9, 'dropped.uplink': 100, syntheticDelays: true },
      { second: 10, inFlight: 7, 'dropped.uplink': 0 },
    ]);
  });

  test('tells time in seconds', () => {
    const recovery = { rounds: 2, seconds: 7.5, messages: 9 };
    const event = { round: 1, second: 2.5, kind: 'mass-exit', planned: true, peers: 3, pods: [], recovery };
    const report = reportOf({ ...run, events: [event] });
    expect(tableOf(report, /Events/)).toMatchObject([{ Second: '2.5', 'Seconds taken': '7.5' }]);
    expect(new Set(plotsOf(report).recall.map(({ x }) => x))).toEqual(new Set([2.5, 5, 10]));
  });

  test('says how far real pods fell behind, and how many rounds went unevaluated for it', () => {
    const real = { ...onClocks({}, { lagMs: 1800 }), environment: { ...run.environment, on: 'local' } };
    real.rounds[0].evaluatedPeers = null;
    expect(valuesOf(real)).toMatchObject({ 'Behind real time': '1.80 s', 'Late rounds': '1' });
    expect(noticesOf(real)[0]).toContain('1 of 2 rounds went unevaluated');
  });
});

test('a run in lockstep on a perfect network shows nothing of links', () => {
  const run = withRounds({}, [{}, {}]);
  expect(Object.keys(valuesOf(run)).join()).not.toMatch(/Search|Queue|flight|Behind|Late/);
  expect(reportOf(run).lead.join()).not.toContain('Network');
  expect(Object.keys(plotsOf(reportOf(run))).join()).not.toMatch(/latency|queueing|drops|lag|uplink/);
});

test('a sweep over a rate plots quality against it, with a line for each variant', () => {
  const runs = ['a', 'b'].flatMap((name) =>
    [512, 64, null].map((uploadKbps) => onClocks({ uploadKbps }, { recall: (uploadKbps ?? 1000) / 1000 }, { name })),
  );
  const marks = plotsOf(reportOf(...runs))['recall-uplink'].map(({ label, x, y }) => `${label} ${x} ${y}`);
  expect([...new Set(marks)]).toEqual(['a 64 0.064', 'a 512 0.512', 'b 64 0.064', 'b 512 0.512']);
});

test('the timeouts of 0.1.0 are among the figures that changed their meaning', () => {
  const changed = tableOf(reportOf(oldResult({}, { timeouts: 3 }), result()), /Figures here/);
  expect(changed.map(({ Figures }) => Figures).join()).toContain('searchMs');
});

test('real pods on clocks are asked at most once a second', () => {
  const experiment = experimentSchema.parse({ schedule: 'clocks', roundSeconds: 0.25, rounds: 10 });
  const asked = (on) => [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].filter((round) => isEvaluated(round, experiment, on));
  expect([asked('local'), asked('sim').length]).toEqual([[1, 4, 8, 10], 10]);
});
