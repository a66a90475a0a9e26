import { ItemSlots } from '../../item-slots.js';
import type { Scratch } from '../../regression/scratch.js';
import type { Raters } from './raters.js';

// Fitted on validation data.
/** Imagined votes that keep each figure near its neutral value for an item with few real ones. */
const PRIOR_VOTES = { quality: 4.3, popularity: 0.5, audience: 1, noise: 3.5, rarity: 2 };
/** The variance of ratings about an item's quality, in standard units. */
const USUAL_DISAGREEMENT = 0.75;

const slots = new ItemSlots();

/** A sparse matrix with a row for each item and a column for each peer. */
export interface Residuals {
  /** Where each column starts in `rows` and `values`, then where the last one ends. */
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  readonly values: Float64Array;
}

/** What the held profiles say about some items, in standard units. No item's figures depend on the other items. */
export interface Evidence {
  /** Each rating less its item's quality. */
  readonly residuals: Residuals;
  /** The trust-weighted mean rating. */
  readonly quality: Float64Array;
  /** The logarithm of the votes. */
  readonly popularity: Float64Array;
  /** The mean appeal of the peers that rated it. */
  readonly audience: Float64Array;
  /** The variance expected of one more rating: above 1 for an item that divides opinion. */
  readonly noise: Float64Array;
  /** The share of the peers that rated it. */
  readonly turnout: Float64Array;
  /** Having chosen the same item counts for more when few others did. */
  readonly rarity: Float64Array;
}

/** The items must be distinct. */
export function gatherEvidence(items: readonly number[], raters: Raters, scratch: Scratch): Evidence {
  const residuals = gatherRatings(items, raters, scratch);
  const { starts, rows, values } = residuals;
  const peerCount = raters.profiles.length;
  const votes = scratch.floats(items.length);
  const trusts = scratch.floats(items.length);
  const quality = scratch.floats(items.length);
  const audience = scratch.floats(items.length);
  for (let peer = 0; peer < peerCount; peer++) {
    const trust = raters.trust[peer];
    const appeal = raters.appeal[peer];
    for (let at = starts[peer], end = starts[peer + 1]; at < end; at++) {
      const row = rows[at];
      votes[row]++;
      trusts[row] += trust;
      quality[row] += trust * values[at];
      audience[row] += appeal;
    }
  }
  for (let row = 0; row < items.length; row++) quality[row] /= trusts[row] + PRIOR_VOTES.quality;

  const disagreement = scratch.floats(items.length);
  for (let at = 0, end = starts[peerCount]; at < end; at++) {
    const row = rows[at];
    const residual = values[at] - quality[row];
    values[at] = residual;
    disagreement[row] += residual * residual;
  }

  const popularity = scratch.floats(items.length);
  const noise = scratch.floats(items.length);
  const turnout = scratch.floats(items.length);
  const rarity = scratch.floats(items.length);
  for (let row = 0; row < items.length; row++) {
    const count = votes[row];
    popularity[row] = Math.log(count + PRIOR_VOTES.popularity);
    audience[row] /= count + PRIOR_VOTES.audience;
    noise[row] = Math.sqrt((disagreement[row] / USUAL_DISAGREEMENT + PRIOR_VOTES.noise) / (count + PRIOR_VOTES.noise));
    turnout[row] = count / peerCount;
    rarity[row] = 1 / Math.sqrt(count + PRIOR_VOTES.rarity);
  }
  return { residuals, quality, popularity, audience, noise, turnout, rarity };
}

/** The peers' ratings of the items, in standard units about each peer's baseline. */
function gatherRatings(listed: readonly number[], { profiles, baselines, gains }: Raters, scratch: Scratch): Residuals {
  const slotOf = slots.index(listed);
  const capacity = profiles.reduce((sum, { items }) => sum + Math.min(items.length, listed.length), 0);
  const starts = scratch.integers(profiles.length + 1);
  const rows = scratch.integers(capacity);
  const values = scratch.floats(capacity);
  let filled = 0;
  for (let peer = 0; peer < profiles.length; peer++) {
    const { items, ratings } = profiles[peer];
    const baseline = baselines[peer];
    const gain = gains[peer];
    for (let i = 0; i < items.length && items[i] < slotOf.length; i++) {
      const slot = slotOf[items[i]];
      if (slot === 0) continue;
      rows[filled] = slot - 1;
      values[filled] = (ratings[i] - baseline) * gain;
      filled++;
    }
    starts[peer + 1] = filled;
  }
  return { starts, rows, values };
}
