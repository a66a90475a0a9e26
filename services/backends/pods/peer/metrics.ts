import { Counter, exponentialBuckets, Gauge, Histogram } from 'prom-client';

export const wireBatches = new Counter({ name: 'kindred_wire_batches_total', help: 'Batches sent to other pods' });
export const wireMessages = new Counter({ name: 'kindred_wire_messages_total', help: 'Messages sent to other pods' });

export const searchSeconds = new Histogram({
  name: 'kindred_search_seconds',
  help: 'From the start of a search to its last answer',
  buckets: exponentialBuckets(0.002, 2, 15),
});

export interface Backlog {
  readonly queuedBytes: number;
  readonly pendingMessages: number;
}

export function exposeBacklog(current: () => Backlog | undefined): void {
  const gauges = [
    ['kindred_queue_bytes', 'Bytes waiting to be sent to other pods', 'queuedBytes'],
    ['kindred_pending_messages', "Messages waiting to be delivered to this pod's peers", 'pendingMessages'],
  ] as const;
  for (const [name, help, key] of gauges) {
    const gauge: Gauge = new Gauge({ name, help, collect: () => gauge.set(current()?.[key] ?? 0) });
  }
}
