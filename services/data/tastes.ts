import type { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';

/** Each cluster favours one dimension, as if it were a genre, so clusters are equally far apart for every seed. */
const DIMENSIONS = 8;
const SUBCLUSTERS = 6;
/** The shares of a taste's variance that come from its cluster, its subcluster and the user alone. */
const VARIANCE = { cluster: 0.5, subcluster: 0.3, own: 0.2 };

/** A standard normal draw (Box and Muller). */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
}

/** Films and users as points in one space. Clusters nest, so a similar user's similar users are similar too. */
export class Tastes {
  private readonly traits: Float64Array;
  /** The taste at the middle of each subcluster. */
  readonly centres: readonly Float64Array[];

  constructor(
    items: number,
    private readonly random: Random,
  ) {
    this.traits = Float64Array.from({ length: items * DIMENSIONS }, () => normal(random) / Math.sqrt(DIMENSIONS));
    this.centres = range(DIMENSIONS).flatMap((genre) => {
      const cluster = new Float64Array(DIMENSIONS);
      cluster[genre] = Math.sqrt(DIMENSIONS * VARIANCE.cluster);
      return range(SUBCLUSTERS).map(() => this.near(cluster, VARIANCE.subcluster));
    });
  }

  drawTaste(subcluster: number): Float64Array {
    return this.near(this.centres[subcluster], VARIANCE.own);
  }

  /** How well a film suits a taste, with mean 0 and variance 1. */
  affinity(taste: Float64Array, item: number): number {
    let sum = 0;
    for (let i = 0; i < DIMENSIONS; i++) sum += taste[i] * this.traits[item * DIMENSIONS + i];
    return sum;
  }

  private near(centre: Float64Array, variance: number): Float64Array {
    return centre.map((value) => value + Math.sqrt(variance) * normal(this.random));
  }
}
