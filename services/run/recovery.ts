import type { ChurnEvent } from '../scenario/churn/schedule.js';
import type { RecordedEvent, Round } from './result.js';

const RECALL_TOLERANCE = 0.05;

/**
 * A run has recovered from an event in the round from which its recall stays within 0.05 of the best before the event,
 * until another event or the end. The rounds and messages are counted from the event's round up to and including that one.
 */
export function recoveryFrom(
  event: ChurnEvent,
  rounds: readonly Round[],
  eventRounds: ReadonlySet<number>,
): RecordedEvent['recovery'] {
  const before = rounds.slice(0, event.round - 1);
  const after = rounds.slice(event.round - 1);
  const best = before.reduce((most, { recall }) => Math.max(most, recall ?? -1), -1);
  if (best < 0 || after.every(({ evaluatedPeers }) => evaluatedPeers === null)) return 'not measured';
  let recovered: Round | undefined;
  for (const round of after) {
    if (recovered && eventRounds.has(round.round)) break;
    if (round.recall !== null) recovered = round.recall >= best - RECALL_TOLERANCE ? (recovered ?? round) : undefined;
  }
  if (recovered === undefined) return 'not recovered';
  return {
    rounds: recovered.round - event.round + 1,
    messages: recovered.messages - before[before.length - 1].messages,
  };
}
