const Z_95 = 1.96;

/** A ratio of two sums over peers, such as error over ratings; with weights of 1, a mean. */
export class Ratio {
  weight = 0;
  private count = 0;
  private total = 0;
  private totalSquares = 0;
  private weightSquares = 0;
  private products = 0;

  add(amount: number, weight = 1): void {
    this.count++;
    this.total += amount;
    this.weight += weight;
    this.totalSquares += amount * amount;
    this.weightSquares += weight * weight;
    this.products += amount * weight;
  }

  get value(): number | null {
    return this.weight === 0 ? null : this.total / this.weight;
  }

  /** Half the width of a 95% interval, when the peers added are a random `share` of all. */
  samplingError(share: number): number | null {
    const { value, count } = this;
    if (value === null || count < 2 || share >= 1) return null;
    const residualSquares = Math.max(
      0,
      this.totalSquares - 2 * value * this.products + value ** 2 * this.weightSquares,
    );
    return (Z_95 * Math.sqrt(((1 - share) * residualSquares * count) / (count - 1))) / this.weight;
  }
}
