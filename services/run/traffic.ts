import { totalsOf } from '../host/network/ledger.js';
import type { Experiment } from '../scenario/schema.js';
import { keepsRealTime } from './cadence.js';
import type { RoundOutcome } from './fleet.js';
import type { BackendName, Ledger, Round } from './result.js';

export const UNTIMED = {
  searchP50Ms: null,
  searchP90Ms: null,
  searchP99Ms: null,
  queueMs: null,
  peakQueueMs: null,
  lagMs: null,
};

type Traffic = Pick<
  Round,
  | 'timeouts'
  | 'reach'
  | 'searchMs'
  | 'messages'
  | 'bytes'
  | 'peakMessages'
  | 'peakBytes'
  | 'counters'
  | 'ledger'
  | keyof typeof UNTIMED
>;

function share(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** Adds up the hosts' reports of a round, on top of the totals of the round before. */
export function trafficOf(
  { reports, complete }: RoundOutcome,
  online: number,
  before: Traffic | undefined,
  { experiment, on }: { experiment: Experiment; on: BackendName },
): Traffic {
  const byType: Ledger['byType'] = {};
  let [sent, sentBytes] = [0, 0];
  for (const { name, messages, bytes } of reports.flatMap((report) => report.sent)) {
    byType[name] = { messages: messages + (byType[name]?.messages ?? 0), bytes: bytes + (byType[name]?.bytes ?? 0) };
    sent += messages;
    sentBytes += bytes;
  }
  const { counts, peaks, dropped, counters } = totalsOf(reports);
  const { delivered, visits } = counts;
  const searchesMs = Uint32Array.from(reports.flatMap((report) => report.searchMs)).sort();
  const percentile = (percent: number): number | null =>
    searchesMs[Math.ceil((percent * searchesMs.length) / 100) - 1] ?? null;
  const hasRates = (experiment.network.uploadKbps ?? experiment.network.downloadKbps) !== null;
  return {
    timeouts: counts.timeouts,
    // A plug-in that talks but never counts a visit has not reached nobody.
    reach: visits === 0 && delivered > 0 ? null : share(visits, counts.searches * (online - 1)),
    searchMs: share(
      searchesMs.reduce((sum, ms) => sum + ms, 0),
      searchesMs.length,
    ),
    searchP50Ms: percentile(50),
    searchP90Ms: percentile(90),
    searchP99Ms: percentile(99),
    queueMs: hasRates ? share(counts.queueMs, sent - dropped.uplink) : null,
    peakQueueMs: hasRates ? peaks.queueMs : null,
    lagMs: keepsRealTime(experiment, on) ? peaks.lagMs : null,
    messages: (before?.messages ?? 0) + sent,
    bytes: (before?.bytes ?? 0) + sentBytes,
    peakMessages: peaks.messages,
    peakBytes: peaks.bytes,
    counters,
    ledger: {
      sent,
      overWire: counts.forwarded,
      delivered,
      dropped: Object.values(dropped).reduce((total, count) => total + count),
      inFlight: counts.inFlight,
      droppedBy: dropped,
      byType,
      complete,
    },
  };
}
