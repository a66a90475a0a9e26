export const GOLDEN_RATIO = 0x9e3779b9 | 0;

/** Scrambles 32 bits with MurmurHash3's finaliser. */
export function scramble(bits: number): number {
  let x = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** Hashes two 32-bit integers into one. */
export function mix(state: number, value: number): number {
  return scramble((Math.imul(state, GOLDEN_RATIO) + scramble((value + GOLDEN_RATIO) | 0)) | 0);
}

/** Maps 32 bits to [0, 1). */
export function toUnit(bits: number): number {
  return (bits >>> 0) / 2 ** 32;
}

/** A seeded stream (Doty-Humphrey's sfc32). Each component takes its own, so none shifts another's draws. */
export class Random {
  private a: number;
  private b: number;
  private c: number;
  private counter = 1;

  constructor(seed: number, component: string, ...indices: number[]) {
    const key = [...[...component].map((letter) => letter.charCodeAt(0)), ...indices];
    [this.a, this.b, this.c] = [1, 2, 3].map((lane) => key.reduce(mix, mix(lane, seed)));
  }

  /** Uniform in [0, 1). */
  next(): number {
    const bits = (((this.a + this.b) | 0) + this.counter) | 0;
    this.counter = (this.counter + 1) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + bits) | 0;
    return toUnit(bits);
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  /** Up to `count` distinct entries, in random order. */
  sample<T>(entries: readonly T[], count: number): T[] {
    const pool = entries.slice();
    const taken = Math.max(0, Math.min(count, pool.length));
    for (let i = 0; i < taken; i++) {
      const j = i + this.below(pool.length - i);
      const chosen = pool[j];
      pool[j] = pool[i];
      pool[i] = chosen;
    }
    pool.length = taken;
    return pool;
  }

  shuffled<T>(entries: readonly T[]): T[] {
    return this.sample(entries, entries.length);
  }
}
