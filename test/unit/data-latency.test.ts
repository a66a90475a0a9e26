import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { inputsKey } from '../../services/data/settings.js';
import { decodeSubmission, encodeSubmission } from '../../services/orchestrator/submission.js';
import { experimentSchema } from '../../services/scenario/schema.js';
import { fileOf, inputsOf, refusalOf, tableOf } from '../support/data-files.js';

const data = { users: 4, ratingsPerUser: 5 };
const withMatrix = (latencyMatrix, seed = 1) => inputsOf({ seed, data, network: { latencyMatrix } });
const read = (content, name) => withMatrix(fileOf(content, name));

const ROWS = [
  [0, 12.5, 80, 150],
  [12.5, 0, 95.25, 1200],
  [80, 95.25, 0, 40],
  [150, 1200, 40, 0],
];
const NAMES = ['New York', 'Boston', 'Paris', 'Tel Aviv'];
const changed = (change) => ROWS.map((row, from) => row.map((ms, to) => change(ms, from, to)));
const named = (rows, names = NAMES) => rows.map((row, at) => [names[at], ...row]);
const lower = (extra) => ROWS.map((row, at) => row.slice(0, at + extra));
const upper = (extra) => ROWS.map((row, at) => row.slice(at + 1 - extra));

describe('a latency matrix', () => {
  test.each(
    Object.entries({
      tabs: tableOf(ROWS, '\t'),
      'runs of spaces': tableOf(ROWS, '   '),
      'a separator after each row': tableOf(ROWS).replaceAll('\n', ',\r\n'),
      'decimal commas': tableOf(ROWS, ';').replaceAll('.', ','),
      'decimal commas between spaces': tableOf(ROWS, ' ').replaceAll('.', ','),
      'grouped thousands': tableOf(ROWS, '\t').replaceAll('1200', '1,200'),
      units: tableOf(changed((ms) => `${ms} ms`)),
      'a header': tableOf([NAMES, ...ROWS]),
      names: tableOf(named(ROWS), ' '),
      'a title, a header, names and a note': `RTT in 2017\n\n${tableOf([['', ...NAMES], ...named(ROWS)])}Source: ping`,
      'rows in another order than the columns': tableOf([['from', ...NAMES], ...named(ROWS).toReversed()]),
      "pandas' numbers": tableOf([['', 0, 1, 2, 3], ...named(ROWS, [0, 1, 2, 3])]),
      'numbers above only': tableOf([[0, 1, 2, 3], ...ROWS]),
      'numbers beside only': tableOf(named(ROWS, [1, 2, 3, 4])),
      'ids under a corner': tableOf([['id', 7, 31, 8, 90], ...named(ROWS, [7, 31, 8, 90])]),
      Markdown: `|   | a | b | c | d |\n|---|---|---|---|---|\n${named(ROWS)
        .map((row) => `| ${row.join(' | ')} |\n`)
        .join('')}`,
      'a count of sites': `4\n${tableOf(ROWS, ' ')}`,
      'an empty diagonal': tableOf(changed((ms) => ms || '')),
      'an empty first cell': tableOf(ROWS).slice(1),
      'a lower triangle': tableOf(lower(1), ' '),
      'a lower triangle with names and no diagonal': tableOf(named(lower(0))),
      'an upper triangle': tableOf(upper(1), ' '),
      'an upper triangle with no diagonal': tableOf(upper(0), ' '),
      'an empty lower half': tableOf(changed((ms, from, to) => (to > from ? ms : ''))),
      'zeros in the upper half': tableOf(changed((ms, from, to) => (to < from ? ms : 0))),
    }),
  )('reads the same with %s', async (_, text) => {
    expect((await read(text)).roundTripsMs).toEqual(ROWS.flat());
  });

  test('may be gzip, and keeps each direction', async () => {
    expect((await read(gzipSync('0 10\n30 0\n'), 'rtt.txt.gz')).roundTripsMs).toEqual([0, 10, 30, 0]);
  });

  test.each([0, -1, 'NA', ''])('fills in a pair marked "%s", and says so', async (mark) => {
    const { roundTripsMs, notices } = await read(tableOf(changed((ms) => (ms === 1200 ? mark : ms))));
    expect([roundTripsMs[7], roundTripsMs[13]]).toEqual([(95.25 + 150) / 2, (95.25 + 150) / 2]);
    expect(notices.join('\n')).toMatch(/between 4 sites.*\n.*1 of 6 pairs not measured/);
  });

  test('leaves out a site that never answered', async () => {
    const { roundTripsMs, notices } = await read('0 -1 20\n-1 0 -1\n20 -1 0\n');
    expect(roundTripsMs).toEqual([0, 20, 20, 0]);
    expect(notices.at(-1)).toContain('left out 1 site');
  });

  test.each([
    ['not square: it has 3 rows, and line 1 has 4 figures', tableOf(ROWS.slice(1))],
    ['not square', tableOf(ROWS.map((row, at) => row.slice(at === 1 ? 1 : 0)))],
    ['pivot it', 'from,to,rtt\na,b,10\na,c,20\nb,c,30\nc,a,20\n'],
    ['looks like seconds', tableOf(changed((ms) => ms / 1000))],
    ['looks like microseconds', tableOf(changed((ms) => ms * 1000))],
    ['line 2: "slow" is not a round trip', tableOf(changed((ms, from) => (ms === 95.25 && from === 1 ? 'slow' : ms)))],
    ['line 3: "-40" is not a round trip', tableOf(changed((ms) => (ms === 40 ? -ms : ms)))],
    ['line 2: 999999 is above the limit', tableOf(changed((ms) => (ms === 1200 ? 999_999 : ms)))],
    ['may have decimals or thousands', '0;1,200\n90;0\n'],
    ['has no round trip', '0 0\n0 0\n'],
    ['has no matrix', ''],
    ['limit of 3,000 sites', `${'1,'.repeat(5000)}\n`.repeat(2)],
  ])('is refused as: %s', async (cause, text) => {
    expect(await refusalOf(read(text))).toContain(cause);
  });
});

test('synthetic delays follow the seed, say what they are, and have the percentiles of real ones', async () => {
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => withMatrix('synthetic', seed)));
  expect(again.roundTripsMs.join()).toBe(first.roundTripsMs.join());
  expect(other.roundTripsMs[1]).not.toBe(first.roundTripsMs[1]);
  expect(first.notices.at(-1)).toContain('synthetic delays, generated and not measured');
  const sorted = Float64Array.from(first.roundTripsMs).sort();
  for (const [share, planetLabMs] of Object.entries({ 0.1: 32, 0.5: 135, 0.9: 291, 0.99: 413 }))
    expect(Math.abs(sorted[Math.floor(share * sorted.length)] / planetLabMs - 1)).toBeLessThan(0.2);
});

test("a matrix travels with a submission, and tells a sweep's inputs apart", async () => {
  const inputs = await read(tableOf(ROWS));
  expect(decodeSubmission(encodeSubmission({ experiment: {}, inputs })).inputs.roundTripsMs).toEqual(ROWS.flat());
  const keys = ['a', 'b', null].map((latencyMatrix) =>
    inputsKey(experimentSchema.parse({ network: { latencyMatrix } })),
  );
  expect(new Set(keys).size).toBe(3);
});

test("on clocks a trace's events keep their times, through the end of the last round", async () => {
  const churn = { trace: fileOf('node,start,end\nx,0,25\nx,30,95\n'), traceWindow: { from: 0, to: 100 } };
  const roundsOf = async (schedule) =>
    (await inputsOf({ data, rounds: 10, schedule, churn })).trace
      .filter(({ peer }) => peer === 0)
      .map(({ round }) => round);
  expect(await roundsOf('clocks')).toEqual([1, 3.5, 4, 10.5]);
  expect(await roundsOf('rounds')).toEqual([1, 4, 4]);
});
