import type { Random } from '../foundation/random.js';

/** Draws an index in proportion to its weight, in constant time (Walker's alias method). */
export class Lottery {
  /** Each index has a slot of equal chance. It keeps this share of it, and its alias has the rest. */
  private readonly kept: Float64Array;
  private readonly aliases: Uint32Array;

  constructor(weights: Float64Array) {
    const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
    const kept = weights.map((weight) => weight / mean);
    const aliases = new Uint32Array(weights.length);
    const light: number[] = [];
    const heavy: number[] = [];
    for (let index = 0; index < kept.length; index++) {
      aliases[index] = index;
      (kept[index] < 1 ? light : heavy).push(index);
    }
    while (light.length > 0 && heavy.length > 0) {
      const slot = light.pop() as number;
      const alias = heavy[heavy.length - 1];
      aliases[slot] = alias;
      kept[alias] -= 1 - kept[slot];
      if (kept[alias] < 1) light.push(heavy.pop() as number);
    }
    this.kept = kept;
    this.aliases = aliases;
  }

  draw(random: Random): number {
    const point = random.next() * this.kept.length;
    const slot = Math.floor(point);
    return point - slot < this.kept[slot] ? slot : this.aliases[slot];
  }
}
