import { NO_BREAKDOWN, NO_REFERENCE, NOT_EVALUATED } from '../evaluation/quality.js';
import type { ChurnEvent } from '../scenario/churn/schedule.js';
import type { RecordedEvent, Result, Round } from './result.js';
import { UNTIMED } from './traffic.js';

const FORMAT_1_TOLERANCE = 0.05;
const UNJUDGED = { reason: null, recallBefore: null, lowestRecall: null, repair: null };

/**
 * Gives a stored result the keys that later formats added, empty. No figure changes, and neither does `formatVersion`,
 * which tells a reader what the figures mean.
 */
export function upgradeResult(stored: Result): Result {
  const { data, experiment, reference, rounds, final, events } = stored;
  const round = (figures: Round): Round =>
    filled(figures, { ...NOT_EVALUATED, ...UNTIMED, exposure: null, counters: {} });
  const relevantRating = experiment.evaluation.relevantRating ?? null;
  return {
    ...filled(stored, { notices: [], incidents: [], memoryEstimate: null, breakdown: NO_BREAKDOWN }),
    data: data && filled(data, { scale: null, feedback: 'ratings', relevantRating }),
    reference: filled(reference, NO_REFERENCE),
    rounds: rounds.map(round),
    final: final && round(final),
    events: events.map((event) => filled(event, UNJUDGED)),
  };
}

/**
 * A journal holds no verdicts, so one of format 1 gets those that it was always fetched with: recovered once recall
 * stays within 0.05 of its best before, until the next event.
 */
export function withFormat1Recovery(events: readonly ChurnEvent[], rounds: readonly Round[]): RecordedEvent[] {
  const eventRounds = new Set(events.map(({ round }) => round));
  const recoveryFrom = ({ round: first }: ChurnEvent): RecordedEvent['recovery'] => {
    const [before, after] = [rounds.slice(0, first - 1), rounds.slice(first - 1)];
    const best = before.reduce((most, { recall }) => Math.max(most, recall ?? -1), -1);
    if (best < 0 || after.every(({ evaluatedPeers }) => evaluatedPeers === null)) return 'not measured';
    let back: Round | undefined;
    for (const round of after) {
      if (back && eventRounds.has(round.round)) break;
      if (round.recall !== null) back = round.recall >= best - FORMAT_1_TOLERANCE ? (back ?? round) : undefined;
    }
    if (back === undefined) return 'not recovered';
    return { rounds: back.round - first + 1, messages: back.messages - before[before.length - 1].messages };
  };
  return events.map((event) => ({ ...event, recovery: recoveryFrom(event), ...UNJUDGED }));
}

/** The stored keys keep their order, which is that of a CSV file's columns. */
function filled<Whole extends object>(stored: Whole, blanks: Partial<Whole>): Whole {
  return { ...stored, ...blanks, ...stored };
}
