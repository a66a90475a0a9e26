import type { RoundReport } from '../../../host/contract.js';
import type { Standing } from '../control/messages.js';

/**
 * Where the pods stand when an orchestrator takes a run over from one that died.
 *
 * The old one opened an epoch only once every member had answered the step before. So the pods on the roster of the
 * one that is furthest are at most one step behind it, and any other had been given up. The first round that is not in
 * the journal may be half played: it is played again, leaving out all that a pod has already done in it.
 */
export class Takeover {
  readonly furthest: Standing | undefined;
  /** Whether any pod has begun the round. */
  readonly isUnderway: boolean;

  constructor(
    private readonly standings: ReadonlyMap<number, Standing>,
    private readonly round: number,
  ) {
    this.furthest = [...standings.values()].sort((a, b) => b.epoch - a.epoch)[0];
    this.isUnderway = this.furthest?.round === round;
  }

  /** False if some of the round's counts went with a pod, also with one that the old orchestrator gave up. */
  isIntact(reports: readonly RoundReport[]): boolean {
    const sent = reports.flatMap((report) => report.sent.map(({ messages }) => messages));
    const ended = reports.flatMap(({ counts, dropped }) => [counts.delivered, ...Object.values(dropped)]);
    const [sentInAll, endedInAll] = [sent, ended].map((counts) => counts.reduce((sum, count) => sum + count, 0));
    return sentInAll === endedInAll && this.furthest?.roster.every((pod) => this.standings.has(pod)) === true;
  }

  keeps(pod: number): boolean {
    return this.standings.has(pod) && (!this.isUnderway || this.furthest?.roster.includes(pod) === true);
  }

  yetToAct(actors: readonly number[]): number[] {
    const begun = [...this.standings.values()].filter(({ round }) => round === this.round);
    const acted = new Set(begun.flatMap((standing) => standing.acted));
    return begun.some(({ hasEnded }) => hasEnded) ? [] : actors.filter((peer) => !acted.has(peer));
  }

  hasBegun(pod: number): boolean {
    return this.standings.get(pod)?.round === this.round;
  }
}
