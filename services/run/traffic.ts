import { DROP_REASONS, type RoundReport } from '../host/contract.js';
import type { RoundOutcome } from './fleet.js';
import type { Ledger, Round } from './result.js';

type Traffic = Pick<
  Round,
  'timeouts' | 'reach' | 'searchMs' | 'messages' | 'bytes' | 'peakMessages' | 'peakBytes' | 'counters' | 'ledger'
>;

/** Adds up the hosts' reports of a round, on top of the totals of the round before. */
export function trafficOf({ reports, complete }: RoundOutcome, online: number, before: Traffic | undefined): Traffic {
  const sum = (count: (report: RoundReport) => number): number => reports.reduce((total, r) => total + count(r), 0);
  const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
  const byType: Ledger['byType'] = {};
  let [sent, sentBytes] = [0, 0];
  for (const { name, messages, bytes } of reports.flatMap((report) => report.sent)) {
    byType[name] = { messages: messages + (byType[name]?.messages ?? 0), bytes: bytes + (byType[name]?.bytes ?? 0) };
    sent += messages;
    sentBytes += bytes;
  }
  const counters: Traffic['counters'] = {};
  for (const name of Object.keys(reports[0]?.counters ?? {})) counters[name] = sum((report) => report.counters[name]);
  const [visits, delivered] = [sum((report) => report.visits), sum((report) => report.delivered)];
  const drops = DROP_REASONS.map((_, reason) => sum((report) => report.dropped[reason]));
  return {
    timeouts: sum((report) => report.timeouts),
    // A plug-in that talks but never counts a visit has not reached nobody.
    reach: visits === 0 && delivered > 0 ? null : share(visits, sum((report) => report.searches) * (online - 1)),
    searchMs: share(
      sum((report) => report.searchMs),
      sum((report) => report.answeredSearches),
    ),
    messages: (before?.messages ?? 0) + sent,
    bytes: (before?.bytes ?? 0) + sentBytes,
    peakMessages: Math.max(0, ...reports.map((report) => report.peakMessages)),
    peakBytes: Math.max(0, ...reports.map((report) => report.peakBytes)),
    counters,
    ledger: {
      sent,
      overWire: sum((report) => report.forwarded),
      delivered,
      dropped: drops.reduce((total, count) => total + count),
      droppedBy: Object.fromEntries(DROP_REASONS.map((name, reason) => [name, drops[reason]])),
      byType,
      complete,
    },
  };
}
