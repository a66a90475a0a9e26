import type { Random } from '../../foundation/random.js';

/** Γ(x), by Stirling's series once x is shifted to where it is accurate. */
function gamma(x: number): number {
  if (x < 10) return gamma(x + 1) / x;
  return Math.sqrt((2 * Math.PI) / x) * (x / Math.E) ** x * Math.exp(1 / (12 * x) - 1 / (360 * x ** 3));
}

function exponential(random: Random): number {
  return -Math.log(1 - random.next());
}

/** A gamma variate of shape ≥ 1, by rejection from an exponential of the same mean (Fishman, 1976). */
function gammaVariate(shape: number, random: Random): number {
  for (;;) {
    const candidate = exponential(random);
    if (exponential(random) >= (shape - 1) * (candidate - Math.log(candidate) - 1)) return shape * candidate;
  }
}

/** Durations with a given mean. Shape 1 is the exponential distribution. */
export class Weibull {
  private readonly scale: number;

  constructor(
    private readonly shape: number,
    mean: number,
  ) {
    this.scale = mean / gamma(1 + 1 / shape);
  }

  duration(random: Random): number {
    return this.scale * exponential(random) ** (1 / this.shape);
  }

  /** What is left of a duration met at a random moment, which is more likely to fall in a long one. */
  remainder(random: Random): number {
    return random.next() * this.scale * gammaVariate(1 + 1 / this.shape, random) ** (1 / this.shape);
  }
}
