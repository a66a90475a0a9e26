import type { Entry } from './journal.js';
import type { Result } from './result.js';

const MAX_WARNINGS = 20;

type Timing = Result['timing'];

/** How the machines fared in a run: where the time went, and the signs that they could not keep up. */
export class TestbedLog {
  private spent: Timing = { totalSeconds: 0, protocolSeconds: 0, evaluationSeconds: 0 };
  private warnings: readonly string[] = [];

  /** `startedMs` is on the clock of `performance.now`. */
  constructor(private readonly startedMs: number) {}

  /** Goes on from what an orchestrator that died had recorded. */
  resume({ timing, testbed }: Pick<Result, 'timing' | 'testbed'>): void {
    this.spent = { ...timing };
    this.warnings = testbed.warnings;
  }

  get timing(): Timing {
    return { ...this.spent, totalSeconds: this.spent.totalSeconds + secondsSince(this.startedMs) };
  }

  async timed<T>(account: Exclude<keyof Timing, 'totalSeconds'>, task: () => Promise<T>): Promise<T> {
    const startedMs = performance.now();
    const value = await task();
    this.spent[account] += secondsSince(startedMs);
    return value;
  }

  /** The part of a summary that these signs of overload change. */
  warn(signs: readonly string[], round: number): Entry['summary'] {
    const kept = signs.slice(0, MAX_WARNINGS - this.warnings.length);
    this.warnings = [...this.warnings, ...kept.map((sign) => `round ${round}: ${sign}`)];
    return kept.length > 0 ? { testbed: { overloaded: true, warnings: [...this.warnings] } } : {};
  }
}

function secondsSince(startedMs: number): number {
  return (performance.now() - startedMs) / 1000;
}
