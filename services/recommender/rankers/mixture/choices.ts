import { ItemSlots } from '../../item-slots.js';
import type { Profile, RatingScale } from '../../profile.js';
import type { Scratch } from '../../regression/scratch.js';
import type { Design } from '../../regression/solver.js';

// Fitted on validation data.
/** Liking starts midway between the rater's mean and the middle of the scale, and is full this share of it higher. */
const LIKING_SPAN = 0.3;

const slots = new ItemSlots();

/**
 * What one rater's choices are worth: `least` up to the rating `from`, rising to `most` over `span`. Without a span
 * all are worth `most`. One class serves every use, since a second would slow the loop that calls it by half.
 */
export class Worth {
  private readonly slope: number;
  private readonly offset: number;

  constructor(
    from: number,
    span: number,
    private readonly least: number,
    private readonly most: number,
  ) {
    this.slope = span === 0 ? 0 : 1 / span;
    this.offset = span === 0 ? 1 : -from * this.slope;
  }

  of(rating: number): number {
    const rise = rating * this.slope + this.offset;
    // Clips to [0, 1] without a branch, which ratings would make the processor mispredict.
    const clipped = 0.5 * (Math.abs(rise) - Math.abs(rise - 1) + 1);
    return this.least + (this.most - this.least) * clipped;
  }
}

/** `least` for an item merely chosen, and up to 1 for one liked. */
export function likingOf({ mean }: Profile, { min, max }: RatingScale, least: number): Worth {
  const indifference = (mean + (min + max) / 2) / 2;
  return new Worth(indifference, LIKING_SPAN * (max - min), least, 1);
}

/** A sparse matrix of worths, with a row for each profile and a column for each item. */
export class Choices implements Design {
  readonly variances: Float64Array;
  /** By row. */
  readonly squaredNorms: Float64Array;
  /** By column. */
  readonly totalWorths: Float64Array;
  /** Where each row starts in `columns` and `worths`, then where the last one ends. */
  private readonly starts: Int32Array;
  private readonly columns: Int32Array;
  private readonly worths: Float64Array;

  /** `listed` gives the columns, and must have every item of the profiles. */
  constructor(
    profiles: readonly Profile[],
    listed: readonly number[],
    worthOf: (profile: Profile) => Worth,
    scratch: Scratch,
  ) {
    const slotOf = slots.index(listed);
    const size = profiles.reduce((sum, { items }) => sum + items.length, 0);
    const starts = scratch.integers(profiles.length + 1);
    const columns = scratch.integers(size);
    const worths = scratch.floats(size);
    const totalWorths = scratch.floats(listed.length);
    this.squaredNorms = scratch.floats(profiles.length);
    for (let row = 0, at = 0; row < profiles.length; row++) {
      const { items, ratings } = profiles[row];
      const worth = worthOf(profiles[row]);
      let squares = 0;
      for (let i = 0; i < items.length; i++, at++) {
        const column = slotOf[items[i]] - 1;
        const value = worth.of(ratings[i]);
        columns[at] = column;
        worths[at] = value;
        totalWorths[column] += value;
        squares += value * value;
      }
      starts[row + 1] = at;
      this.squaredNorms[row] = squares;
    }
    this.starts = starts;
    this.columns = columns;
    this.worths = worths;
    this.totalWorths = totalWorths;
    this.variances = scratch.floats(listed.length).fill(1);
  }

  addSquaresTo(byColumn: Float64Array): void {
    const { columns, worths } = this;
    for (let at = 0; at < columns.length; at++) byColumn[columns[at]] += worths[at] * worths[at];
  }

  multiply(byColumn: Float64Array, byRow: Float64Array): void {
    const { starts, columns, worths } = this;
    for (let row = 0; row < byRow.length; row++) {
      let sum = 0;
      for (let at = starts[row], end = starts[row + 1]; at < end; at++) sum += byColumn[columns[at]] * worths[at];
      byRow[row] = sum;
    }
  }

  multiplyTransposed(byRow: Float64Array, byColumn: Float64Array): void {
    const { starts, columns, worths } = this;
    byColumn.fill(0);
    for (let row = 0; row < byRow.length; row++) {
      const amount = byRow[row];
      for (let at = starts[row], end = starts[row + 1]; at < end; at++) byColumn[columns[at]] += amount * worths[at];
    }
  }
}
