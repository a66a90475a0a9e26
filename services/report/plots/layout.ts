import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { OverlayLink } from '../../run/result.js';

const SMOOTHING_STEPS = 40;

/**
 * Places peers on the unit disc so that linked ones lie close. Random positions are averaged along the links, which
 * approaches a spectral layout in milliseconds where a force layout takes seconds, and are then spread out by rank.
 */
export function layOut(peers: number, links: readonly OverlayLink[]): { x: number; y: number }[] {
  const random = new Random(1, 'layout');
  let [xs, ys] = [0, 1].map(() => range(peers).map(() => random.next()));
  for (let step = 0; step < SMOOTHING_STEPS; step++) {
    xs = standardised(smoothed(xs, links));
    ys = standardised(smoothed(ys, links));
    // Else both axes would converge on the same direction.
    const overlap = xs.reduce((sum, x, peer) => sum + x * ys[peer], 0) / peers;
    ys = standardised(ys.map((y, peer) => y - overlap * xs[peer]));
  }
  const turns = ranks(xs.map((x, peer) => Math.atan2(ys[peer], x)));
  const areas = ranks(xs.map((x, peer) => Math.hypot(x, ys[peer])));
  return turns.map((turn, peer) => {
    const [angle, radius] = [2 * Math.PI * turn, Math.sqrt(areas[peer])];
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
}

function smoothed(values: readonly number[], links: readonly OverlayLink[]): number[] {
  const [sums, counts] = [values.slice(), values.map(() => 1)];
  for (const link of links) {
    sums[link[0]] += values[link[1]];
    sums[link[1]] += values[link[0]];
    counts[link[0]]++;
    counts[link[1]]++;
  }
  // Half a step, or hubs and their followers would swap sides for ever.
  return sums.map((sum, peer) => (values[peer] + sum / counts[peer]) / 2);
}

function standardised(values: readonly number[]): number[] {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const spread = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  return values.map((value) => (value - mean) / (spread || 1));
}

/** Each value's place among all, from just above 0 to 1. */
function ranks(values: readonly number[]): number[] {
  const places = values.slice();
  const order = range(values.length).sort((a, b) => values[a] - values[b]);
  for (const [place, peer] of order.entries()) places[peer] = (place + 1) / values.length;
  return places;
}
