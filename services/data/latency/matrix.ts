import { InputError } from '../../foundation/input-error.js';
import { range } from '../../foundation/range.js';
import { localFile } from '../../foundation/text-file.js';
import { counted, formatCount } from '../../foundation/wording.js';
import { MAX_MATRIX_BYTES, MAX_ROUND_TRIP_MS, MAX_SITES } from '../limits.js';
import type { Notices } from '../notices.js';
import { refuseOtherFormat } from '../table/explain.js';
import { refusalAt } from '../table/form.js';
import { COMMENT_MARK, filledWidth, lineBlocks, TRAILING_COMMENT } from '../table/split-rows.js';
import { cellsOf, figuresOf, type Line, separatorOf } from './figures.js';
import { findGrid, tooManySites } from './grid.js';
import { syntheticRoundTrips } from './synthetic.js';

/** A median outside these is in another unit. */
const USUAL_MS = { least: 1, most: 5000 };
/** For titles, a header and notes, or the words of a name. */
const SPARE_LINES = 100;

/** The round trips in ms between the sites that `network.latencyMatrix` names, row by row. */
export async function readRoundTrips(source: string, seed: number, notices: Notices): Promise<number[]> {
  if (source === 'synthetic') {
    const roundTripsMs = syntheticRoundTrips(seed);
    notices.add('network.latencyMatrix', `synthetic delays, generated and not measured: ${describe(roundTripsMs)}`);
    return roundTripsMs;
  }
  const { rows, remarks } = findGrid(source, await readLines(source));
  const figures = figuresOf(source, rows);
  checkUnit(source, figures, rows);
  const { roundTripsMs, repairs } = completed(source, figures);
  notices.add(source, `took ${describe(roundTripsMs)}${remarks.length > 0 ? `; found ${remarks.join(', ')}` : ''}`);
  for (const repair of repairs) notices.add(source, repair);
  return roundTripsMs;
}

async function readLines(path: string): Promise<Line[]> {
  const texts: { line: number; text: string }[] = [];
  let line = 0;
  for await (const block of lineBlocks(await localFile(path), MAX_MATRIX_BYTES)) {
    if (line === 0) refuseOtherFormat(path, block);
    for (const text of block.split('\n')) {
      line++;
      const isRule = /^[\s,;|:"]*$|^[\s|:+=-]*[=-]{3}[\s|:+=-]*$/.test(text);
      if (!isRule && !COMMENT_MARK.test(text)) texts.push({ line, text: text.replace(TRAILING_COMMENT, '') });
    }
    if (texts.length > MAX_SITES + SPARE_LINES) throw tooManySites(path);
  }
  const middle = Math.max(0, (texts.length >> 1) - 2);
  const separator = separatorOf(texts.slice(middle, middle + 5).map(({ text }) => text));
  const lines = texts.map(({ line, text }) => {
    const cells = cellsOf(text, separator);
    if (filledWidth(cells) > (separator === ' ' ? 4 : 1) * (MAX_SITES + SPARE_LINES)) throw tooManySites(path);
    return { line, cells: cells.slice(0, Math.max(filledWidth(cells), texts.length + SPARE_LINES)) };
  });
  return lines.filter(({ cells }) => cells.some(Boolean));
}

/** Of the measured pairs of two sites, in order. */
function measuredIn(figures: ArrayLike<number>): Float64Array {
  const sites = Math.sqrt(figures.length);
  return Float64Array.from(figures)
    .filter((ms, at) => ms > 0 && at % (sites + 1) !== 0)
    .sort();
}

function quantile(sorted: Float64Array, share: number): number {
  return sorted[Math.floor(share * sorted.length)];
}

function describe(roundTripsMs: readonly number[]): string {
  const measured = measuredIn(roundTripsMs);
  const [median, p90, p99] = [0.5, 0.9, 0.99].map((share) => Math.round(quantile(measured, share)));
  return `round trips between ${counted(Math.sqrt(roundTripsMs.length), 'site')} (median ${median} ms, 90th percentile ${p90}, 99th ${p99})`;
}

function checkUnit(path: string, figures: Float64Array, rows: readonly Line[]): void {
  const median = quantile(measuredIn(figures), 0.5);
  if (median === undefined) throw new InputError(`${path}: has no round trip between two sites`);
  if (median < USUAL_MS.least) {
    throw new InputError(
      `${path}: its median is ${median}, which looks like seconds; multiply by 1,000 for ms. For a local network, use network.latencyMs`,
    );
  }
  if (median > USUAL_MS.most)
    throw new InputError(`${path}: its median is ${median}, which looks like microseconds; divide by 1,000 for ms`);
  const at = figures.findIndex((ms) => ms > MAX_ROUND_TRIP_MS);
  if (at < 0) return;
  throw refusalAt(
    path,
    rows[Math.floor(at / rows.length)].line,
    `${figures[at]} is above the limit of ${formatCount(MAX_ROUND_TRIP_MS)} ms; mark a pair that was not measured with -1`,
  );
}

/** A pair that was not measured takes the figure of its way back, or else the mean of its two sites' medians. */
function completed(path: string, figures: Float64Array): { roundTripsMs: number[]; repairs: string[] } {
  const all = range(Math.sqrt(figures.length));
  const given = (from: number, to: number): number => figures[from * all.length + to];
  const eitherWay = (from: number, to: number): number => given(from, to) || given(to, from);
  const medians = all.map((from) => {
    const row = Float64Array.from(all, (to) => (to === from ? 0 : eitherWay(from, to)));
    return quantile(row.filter((ms) => ms > 0).sort(), 0.5);
  });
  const sites = all.filter((site) => medians[site] !== undefined);
  const roundTripsMs: number[] = [];
  let [mirrored, estimated] = [0, 0];
  for (const from of sites) {
    for (const to of sites) {
      if (from !== to && given(from, to) === 0) given(to, from) > 0 ? mirrored++ : estimated++;
      roundTripsMs.push(eitherWay(from, to) || (from === to ? 0 : (medians[from] + medians[to]) / 2));
    }
  }
  const pairs = (sites.length * (sites.length - 1)) / 2;
  const unmeasured = `${formatCount(estimated / 2)} of ${counted(pairs, 'pair')}`;
  if (estimated > pairs) throw new InputError(`${path}: ${unmeasured} were not measured, which is too many to fill in`);
  const repairs = [
    sites.length < all.length && `left out ${counted(all.length - sites.length, 'site')} with no measurement`,
    mirrored > 0 && `${counted(mirrored, 'pair')} measured one way only got that figure both ways`,
    estimated > 0 && `${unmeasured} not measured (0, -1, NA or empty) got the mean of their two sites' medians`,
  ];
  return { roundTripsMs, repairs: repairs.filter((repair) => repair !== false) };
}
