import type { MessageKind } from '../../wire/catalogue.js';
import { DROP_REASONS, type DropReason, type RoundReport } from '../contract.js';

/** One host's counts for one round. Sent, delivered and dropped are counted apart, so that they can be checked. */
export class Ledger {
  forwarded = 0;
  delivered = 0;
  timeouts = 0;
  searches = 0;
  visits = 0;
  answeredSearches = 0;
  searchMs = 0;
  peakMessages = 0;
  peakBytes = 0;
  readonly dropped = DROP_REASONS.map(() => 0);
  private readonly messages: Float64Array;
  private readonly bytes: Float64Array;

  private readonly counters: Map<string, number>;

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
    this.dropped[DROP_REASONS.indexOf(reason)]++;
  }

  count(counter: string, amount: number): void {
    const total = this.counters.get(counter);
    if (total === undefined) throw new TypeError(`the protocol's \`counters\` do not declare "${counter}"`);
    if (!(amount >= 0 && Number.isFinite(amount))) throw new TypeError(`counter "${counter}" cannot grow by ${amount}`);
    this.counters.set(counter, total + amount);
  }

  report(probes: readonly number[]): RoundReport {
    const { kinds, messages, bytes, counters, ...counts } = this;
    const sent = kinds.map(({ name, number }) => ({ name, messages: messages[number], bytes: bytes[number] }));
    return { ...counts, sent, counters: Object.fromEntries(counters), probes };
  }
}
