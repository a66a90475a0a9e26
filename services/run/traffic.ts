import { addUp } from '../host/network/ledger.js';
import type { RoundOutcome } from './fleet.js';
import type { Ledger, Round } from './result.js';

type Traffic = Pick<
  Round,
  'timeouts' | 'reach' | 'searchMs' | 'messages' | 'bytes' | 'peakMessages' | 'peakBytes' | 'counters' | 'ledger'
>;

/** Adds up the hosts' reports of a round, on top of the totals of the round before. */
export function trafficOf({ reports, complete }: RoundOutcome, online: number, before: Traffic | undefined): Traffic {
  const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
  const byType: Ledger['byType'] = {};
  let [sent, sentBytes] = [0, 0];
  for (const { name, messages, bytes } of reports.flatMap((report) => report.sent)) {
    byType[name] = { messages: messages + (byType[name]?.messages ?? 0), bytes: bytes + (byType[name]?.bytes ?? 0) };
    sent += messages;
    sentBytes += bytes;
  }
  const { delivered, forwarded, timeouts, visits, searches, searchMs, answeredSearches } = addUp(reports, 'counts');
  const droppedBy = addUp(reports, 'dropped');
  return {
    timeouts,
    // A plug-in that talks but never counts a visit has not reached nobody.
    reach: visits === 0 && delivered > 0 ? null : share(visits, searches * (online - 1)),
    searchMs: share(searchMs, answeredSearches),
    messages: (before?.messages ?? 0) + sent,
    bytes: (before?.bytes ?? 0) + sentBytes,
    peakMessages: Math.max(0, ...reports.map((report) => report.peakMessages)),
    peakBytes: Math.max(0, ...reports.map((report) => report.peakBytes)),
    counters: addUp(reports, 'counters'),
    ledger: {
      sent,
      overWire: forwarded,
      delivered,
      dropped: Object.values(droppedBy).reduce((total, count) => total + count),
      droppedBy,
      byType,
      complete,
    },
  };
}
