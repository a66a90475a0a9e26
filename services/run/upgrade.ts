import { NO_BREAKDOWN, NO_REFERENCE, NOT_EVALUATED } from '../evaluation/quality.js';
import type { Result, Round } from './result.js';

/**
 * Gives a stored result the keys that later formats added, empty. No figure changes, and neither does `formatVersion`,
 * which tells a reader what the figures mean.
 */
export function upgradeResult(stored: Result): Result {
  const { data, experiment, reference, rounds, final, events } = stored;
  const round = (figures: Round): Round => filled(figures, { ...NOT_EVALUATED, counters: {} });
  const relevantRating = experiment.evaluation.relevantRating ?? null;
  return {
    ...filled(stored, { notices: [], incidents: [], memoryEstimate: null, breakdown: NO_BREAKDOWN }),
    data: data && filled(data, { scale: null, feedback: 'ratings', relevantRating }),
    reference: filled(reference, NO_REFERENCE),
    rounds: rounds.map(round),
    final: final && round(final),
    events: events.map((event) =>
      filled(event, { reason: null, recallBefore: null, lowestRecall: null, repair: null }),
    ),
  };
}

/** The stored keys keep their order, which is that of a CSV file's columns. */
function filled<Whole extends object>(stored: Whole, blanks: Partial<Whole>): Whole {
  return { ...stored, ...blanks, ...stored };
}
