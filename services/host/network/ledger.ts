import type { MessageKind } from '../../wire/catalogue.js';
import { DROP_REASONS, type DropReason, type RoundReport } from '../contract.js';

export type Count = keyof Ledger['counts'];
export type Peak = keyof Ledger['peaks'];

/** One host's counts for a round. Sent, delivered and dropped are counted apart, so that they can be checked. */
export class Ledger {
  /** These are added up over the hosts. A message is `forwarded` when it goes to another one. */
  readonly counts = { forwarded: 0, delivered: 0, inFlight: 0, timeouts: 0, searches: 0, visits: 0, queueMs: 0 };
  /** Of these the highest counts: one peer's load, one message's wait for a link, and how far the host fell behind. */
  readonly peaks = { messages: 0, bytes: 0, queueMs: 0, lagMs: 0 };
  readonly searchMs: number[] = [];
  readonly probes: number[] = [];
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

  /** Reports the round, and starts the next from nothing. */
  close(): RoundReport {
    const { kinds, messages, bytes } = this;
    const sent = kinds.map(({ name, number }) => ({ name, messages: messages[number], bytes: bytes[number] }));
    const counters = Object.fromEntries(this.counters);
    messages.fill(0);
    bytes.fill(0);
    for (const name of this.counters.keys()) this.counters.set(name, 0);
    const [counts, peaks, dropped] = [this.counts, this.peaks, this.dropped].map(takeFigures);
    return { sent, counts, peaks, dropped, counters, searchMs: this.searchMs.splice(0), probes: this.probes.splice(0) };
  }
}

function takeFigures(figures: Record<string, number>): Record<string, number> {
  const taken = { ...figures };
  for (const name of Object.keys(figures)) figures[name] = 0;
  return taken;
}

export interface Totals {
  readonly counts: Record<Count, number>;
  readonly peaks: Record<Peak, number>;
  readonly dropped: Record<DropReason, number>;
  readonly counters: Record<string, number>;
}

/** The named figures of several hosts' reports, as those of one. */
export function totalsOf(reports: readonly RoundReport[]): Totals {
  const all = [new Ledger([], []).close(), ...reports];
  const merged = (part: keyof Totals, merge = (a: number, b: number): number => a + b): Record<string, number> => {
    const totals = new Map<string, number>();
    for (const [name, figure] of all.flatMap((report) => Object.entries(report[part]))) {
      totals.set(name, merge(totals.get(name) ?? 0, figure));
    }
    return Object.fromEntries(totals);
  };
  return {
    counts: merged('counts'),
    peaks: merged('peaks', Math.max),
    dropped: merged('dropped'),
    counters: merged('counters'),
  };
}
