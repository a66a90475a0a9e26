import { type Estimate, estimate } from './estimate.js';
import { distinct } from './format.js';
import type { Group, RoundFigure } from './groups.js';

/** With more groups than this, each is set against the first alone. */
const MAX_GROUPS_ALL_PAIRED = 8;

export interface Pair {
  readonly group: Group;
  readonly baseline: Group;
  /** How many seeds both have. */
  readonly seeds: number;
  /** Whether the baseline is the first group of its format. */
  readonly isHeadline: boolean;
}

/** Finished groups that share a seed. Formats are never paired, as their figures do not mean the same. */
export function pairsOf(groups: readonly Group[]): Pair[] {
  const finished = groups.filter(({ runs }) => runs[0].status === 'complete');
  return distinct(finished.map(({ settings }) => settings.formatVersion)).flatMap((format) => {
    const alike = finished.filter(({ settings }) => settings.formatVersion === format);
    return alike.slice(0, alike.length > MAX_GROUPS_ALL_PAIRED ? 1 : undefined).flatMap((baseline, at) =>
      alike.slice(at + 1).flatMap((group) => {
        const seeds = pairedDifference(group, baseline, ({ round }) => round)?.count;
        return seeds ? [{ group, baseline, seeds, isHeadline: at === 0 }] : [];
      }),
    );
  });
}

/** The first minus the second, over the seeds that both have. The luck of each seed's split thus cancels out. */
export function pairedDifference(first: Group, second: Group, measure: RoundFigure): Estimate | null {
  const subtrahends = new Map(second.runs.map(({ experiment, final }) => [experiment.seed, final && measure(final)]));
  return estimate(
    first.runs.map(({ experiment, final }) => {
      const [minuend, subtrahend] = [final && measure(final), subtrahends.get(experiment.seed)];
      return typeof minuend === 'number' && typeof subtrahend === 'number' ? minuend - subtrahend : null;
    }),
  );
}
