import type { Entry } from '../run/journal.js';
import { withRecovery } from '../run/recovery.js';
import type { Recovery, Round } from '../run/result.js';
import type { ChurnEvent, EventKind } from '../scenario/churn/schedule.js';
import type { Experiment } from '../scenario/schema.js';

const KEPT_ROUNDS = 1000;
const KEPT_EVENTS = 50;
const UNDOINGS: readonly EventKind[] = ['pod-return', 'mass-return', 'heal'];

/** Judges a run's latest blow while the run goes on, by the result's own rules and in bounded memory. */
export class RecoveryWatch {
  private rounds: Pick<Round, 'round' | 'recall' | 'messages'>[] = [];
  private events: ChurnEvent[] = [];

  constructor(private readonly experiment: Experiment) {}

  follow({ round, events = [] }: Entry): void {
    if (round) this.rounds.push({ round: round.round, recall: round.recall, messages: round.messages });
    if (this.rounds.length > KEPT_ROUNDS) this.rounds.shift();
    const first = this.rounds[0]?.round ?? 0;
    this.events = [...this.events, ...events].filter((event) => event.round > first).slice(-KEPT_EVENTS);
  }

  /** Null until the run has recovered from it, and undefined if there is none to judge. */
  get latest(): Recovery | null | undefined {
    const judged = withRecovery(this.events, this.rounds, this.experiment);
    const recovery = judged.findLast(({ kind }) => !UNDOINGS.includes(kind))?.recovery;
    return typeof recovery === 'string' ? null : recovery;
  }
}
