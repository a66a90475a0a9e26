import type { Scratch } from './scratch.js';
import { addScaled, dot } from './vectors.js';

/** Bounds the work when a tiny penalty leaves the system ill-conditioned. */
const MAX_STEPS = 100;

/** A matrix X, known by its products, and the prior variance of the weight on each column. */
export interface Design {
  readonly variances: Float64Array;
  multiply(weights: Float64Array, result: Float64Array): void;
  multiplyTransposed(amounts: Float64Array, result: Float64Array): void;
}

/**
 * Finds the weights w that minimise Σ (target − Xw)² / noise + Σ w² / variance. It runs conjugate gradients on the
 * dual, (X V Xᵀ + noise) a = target with w = V Xᵀ a, so each step costs two passes over X and no matrix is formed.
 */
export class RidgeSolver {
  readonly weights: Float64Array;
  /** Target − Xw for each row. */
  readonly errors: Float64Array;
  private readonly dual: Float64Array;
  private readonly remainder: Float64Array;
  private readonly direction: Float64Array;
  private readonly directionWeights: Float64Array;
  private readonly directionFit: Float64Array;

  constructor(
    private readonly design: Design,
    targets: Float64Array,
    scratch: Scratch,
  ) {
    this.weights = scratch.floats(design.variances.length);
    this.directionWeights = scratch.floats(design.variances.length);
    this.errors = scratch.floats(targets.length);
    this.dual = scratch.floats(targets.length);
    this.remainder = scratch.floats(targets.length);
    this.direction = scratch.floats(targets.length);
    this.directionFit = scratch.floats(targets.length);
    this.errors.set(targets);
  }

  /** Goes on from the last solution until the equations' root mean square error is within `tolerance`. */
  solve(noise: Float64Array, tolerance: number): void {
    const { weights, errors, dual, remainder, direction, directionWeights, directionFit } = this;
    let previousGap = Number.POSITIVE_INFINITY;
    for (let step = 0; step < MAX_STEPS; step++) {
      let gap = 0;
      for (let row = 0; row < errors.length; row++) {
        remainder[row] = errors[row] / noise[row] - dual[row];
        gap += remainder[row] * remainder[row] * noise[row];
      }
      if (gap <= tolerance * tolerance * errors.length) return;

      const momentum = gap / previousGap;
      let curvature = 0;
      for (let row = 0; row < errors.length; row++) {
        direction[row] = remainder[row] + momentum * direction[row];
        curvature += direction[row] * direction[row] * noise[row];
      }
      this.followDirection();
      const length = gap / (curvature + dot(direction, directionFit));
      addScaled(dual, length, direction);
      addScaled(weights, length, directionWeights);
      addScaled(errors, -length, directionFit);
      previousGap = gap;
    }
  }

  /** Works out how the weights and the fit change along the direction. */
  private followDirection(): void {
    const { design, direction, directionWeights, directionFit } = this;
    const { variances } = design;
    design.multiplyTransposed(direction, directionWeights);
    for (let column = 0; column < variances.length; column++) directionWeights[column] *= variances[column];
    design.multiply(directionWeights, directionFit);
  }
}
