import type { MessageKind } from '../../wire/catalogue.js';
import { DROP_REASONS, type DropReason, type RoundReport } from '../contract.js';

export type Count = keyof Ledger['counts'];

/** One host's counts for one round. Sent, delivered and dropped are counted apart, so that they can be checked. */
export class Ledger {
  /** These are added up over the hosts. A message is `forwarded` when it goes to another one. */
  readonly counts = {
    forwarded: 0,
    delivered: 0,
    timeouts: 0,
    searches: 0,
    visits: 0,
    answeredSearches: 0,
    searchMs: 0,
  };
  peakMessages = 0;
  peakBytes = 0;
  private readonly dropped = Object.fromEntries(DROP_REASONS.map((reason) => [reason, 0]));
  private readonly counters: Map<string, number>;
  private readonly messages: Float64Array;
  private readonly bytes: Float64Array;

  constructor(
    private readonly kinds: readonly MessageKind[],
    counters: readonly string[],
  ) {
    this.counters = new Map(counters.map((name) => [name, 0]));
    this.messages = new Float64Array(kinds.length);
    this.bytes = new Float64Array(kinds.length);
  }

  countSent(type: number, bytes: number): void {
    this.messages[type]++;
    this.bytes[type] += bytes;
  }

  countDropped(reason: DropReason): void {
    this.dropped[reason]++;
  }

  /** Adds to one of the protocols' own counters. */
  count(counter: string, amount: number): void {
    const total = this.counters.get(counter);
    if (total === undefined) throw new TypeError(`the protocol's \`counters\` do not declare "${counter}"`);
    if (!(amount >= 0 && Number.isFinite(amount))) throw new TypeError(`counter "${counter}" cannot grow by ${amount}`);
    this.counters.set(counter, total + amount);
  }

  report(probes: readonly number[]): RoundReport {
    const { kinds, messages, bytes, counters, ...figures } = this;
    const sent = kinds.map(({ name, number }) => ({ name, messages: messages[number], bytes: bytes[number] }));
    return { ...figures, dropped: this.dropped, sent, counters: Object.fromEntries(counters), probes };
  }
}

/** One of the maps of the hosts' reports, added up by name. */
export function addUp(reports: readonly RoundReport[], part: 'counts'): Record<Count, number>;
export function addUp(reports: readonly RoundReport[], part: 'dropped'): Record<DropReason, number>;
export function addUp(reports: readonly RoundReport[], part: 'counters'): Record<string, number>;
export function addUp(
  reports: readonly RoundReport[],
  part: 'counts' | 'dropped' | 'counters',
): Record<string, number> {
  const totals = new Map<string, number>();
  for (const report of [new Ledger([], []).report([]), ...reports]) {
    for (const [name, count] of Object.entries(report[part])) totals.set(name, (totals.get(name) ?? 0) + count);
  }
  return Object.fromEntries(totals);
}
