import type { Scratch } from '../../regression/scratch.js';
import type { Design } from '../../regression/solver.js';
import { addScaled, dot } from '../../regression/vectors.js';
import type { Evidence } from './evidence.js';

// Fitted on validation data.
/** How far users differ in the weight that they give to each trait of an item, as variances. */
const TRAIT_VARIANCE = { constant: 0.36, quality: 0.036, popularity: 0.026, audience: 1.9 };
/** The same for the weights on one peer, before allowing for the numbers of own ratings and of peers. */
const PEER_VARIANCE = { opinion: 0.019, choice: 0.065 };
/** Users who rate alike also like what each other chose, so a peer's opinion includes its choice at this weight. */
const CHOICE_IN_OPINION = 2.9;

export const TRAITS = ['quality', 'popularity', 'audience'] as const;

/**
 * The regression's features, with a row for each item. Each peer has two columns: its opinion (its residuals) and
 * its choice (whether it rated the item, less the turnout, times the rarity). The traits and a constant follow.
 */
export class Features implements Design {
  readonly variances: Float64Array;
  private readonly peerCount: number;
  private readonly traits: readonly Float64Array[];
  private readonly byRow: Float64Array;

  constructor(
    private readonly evidence: Evidence,
    ownRatings: number,
    scratch: Scratch,
  ) {
    const rowCount = evidence.quality.length;
    const peerCount = evidence.residuals.starts.length - 1;
    const damping = Math.cbrt(ownRatings);
    this.peerCount = peerCount;
    this.traits = [...TRAITS.map((trait) => evidence[trait]), scratch.floats(rowCount).fill(1)];
    this.byRow = scratch.floats(rowCount);
    this.variances = scratch.floats(2 * peerCount + this.traits.length);
    this.variances.fill(PEER_VARIANCE.opinion / damping, 0, peerCount);
    this.variances.fill((PEER_VARIANCE.choice * Math.sqrt(peerCount)) / damping, peerCount, 2 * peerCount);
    this.variances.set([...TRAITS.map((trait) => TRAIT_VARIANCE[trait]), TRAIT_VARIANCE.constant], 2 * peerCount);
  }

  multiply(weights: Float64Array, result: Float64Array): void {
    const { peerCount, traits, byRow: choices } = this;
    const { residuals, turnout, rarity } = this.evidence;
    const { starts, rows, values } = residuals;
    result.fill(0);
    choices.fill(0);
    // The turnout is taken off once at the end, which keeps the choice columns sparse.
    let allChoices = 0;
    for (let peer = 0; peer < peerCount; peer++) {
      const opinion = weights[peer];
      const choice = weights[peerCount + peer] + CHOICE_IN_OPINION * opinion;
      allChoices += choice;
      for (let at = starts[peer], end = starts[peer + 1]; at < end; at++) {
        const row = rows[at];
        result[row] += opinion * values[at];
        choices[row] += choice;
      }
    }
    for (let row = 0; row < result.length; row++) {
      result[row] += (choices[row] - allChoices * turnout[row]) * rarity[row];
    }
    for (let trait = 0; trait < traits.length; trait++)
      addScaled(result, weights[2 * peerCount + trait], traits[trait]);
  }

  multiplyTransposed(amounts: Float64Array, result: Float64Array): void {
    const { peerCount, traits, byRow: rareAmounts } = this;
    const { residuals, turnout, rarity } = this.evidence;
    const { starts, rows, values } = residuals;
    for (let row = 0; row < amounts.length; row++) rareAmounts[row] = amounts[row] * rarity[row];
    const usualChoice = dot(rareAmounts, turnout);
    for (let peer = 0; peer < peerCount; peer++) {
      let opinion = 0;
      let choice = -usualChoice;
      for (let at = starts[peer], end = starts[peer + 1]; at < end; at++) {
        const row = rows[at];
        opinion += amounts[row] * values[at];
        choice += rareAmounts[row];
      }
      result[peer] = opinion + CHOICE_IN_OPINION * choice;
      result[peerCount + peer] = choice;
    }
    for (let trait = 0; trait < traits.length; trait++) result[2 * peerCount + trait] = dot(amounts, traits[trait]);
  }
}
