import { type ClientWritableStream, credentials, Metadata } from '@grpc/grpc-js';
import type { Envelope } from '../../../wire/envelope.js';
import { bearer } from '../control/bearer.js';
import type { Heartbeat } from '../control/messages.js';
import { type Batch, MESH_OPTIONS, Mesh } from './mesh-service.js';
import { wireBatches, wireMessages } from './metrics.js';

const BATCH_BYTES = 2 ** 18;
const MAX_QUEUE_BYTES = 32 * 2 ** 20;
/** About what an envelope, its event seed and its delay add to a payload. */
const OVERHEAD_BYTES = 20;

export type BatchHeader = Omit<Batch, 'envelopes' | 'eventSeeds' | 'delaysMs'>;

interface OpenBatch extends BatchHeader {
  readonly envelopes: Envelope[];
  readonly eventSeeds: number[];
  readonly delaysMs: number[];
  bytes: number;
}

/** The way to another pod. */
export interface Link {
  readonly target: Heartbeat;
  readonly queuedBytes: number;
  /** Returns false if the queue is full. */
  enqueue(header: BatchHeader, envelope: Envelope, eventSeed: number, delayMs: number): boolean;
  flush(): void;
  close(): void;
}

export type Dial = (target: Heartbeat) => Link;

/** The one stream to another pod, behind a queue that is bounded in bytes. */
export class GrpcLink implements Link {
  queuedBytes = 0;
  private queue: OpenBatch[] = [];
  private stream: ClientWritableStream<Batch> | undefined;
  private readonly client: InstanceType<typeof Mesh>;
  private readonly metadata = new Metadata({ waitForReady: true });

  constructor(
    readonly target: Heartbeat,
    token: string,
  ) {
    this.client = new Mesh(target.address, credentials.createInsecure(), MESH_OPTIONS);
    this.metadata.set('authorization', bearer(token));
  }

  enqueue(header: BatchHeader, envelope: Envelope, eventSeed: number, delayMs: number): boolean {
    if (this.queuedBytes > MAX_QUEUE_BYTES) return false;
    let batch = this.queue.at(-1);
    if (batch === undefined || batch.bytes > BATCH_BYTES || batch.epoch !== header.epoch) {
      batch = { ...header, envelopes: [], eventSeeds: [], delaysMs: [], bytes: 0 };
      this.queue.push(batch);
    }
    const bytes = envelope.payload.length + OVERHEAD_BYTES;
    batch.envelopes.push(envelope);
    batch.eventSeeds.push(eventSeed);
    batch.delaysMs.push(delayMs);
    batch.bytes += bytes;
    this.queuedBytes += bytes;
    return true;
  }

  flush(): void {
    if (this.queue.length === 0) return;
    this.stream ??= this.open();
    while (this.queue.length > 0 && !this.stream.writableNeedDrain) {
      const batch = this.queue.shift() as OpenBatch;
      this.queuedBytes -= batch.bytes;
      wireBatches.inc();
      wireMessages.inc(batch.envelopes.length);
      this.stream.write(batch);
    }
  }

  close(): void {
    this.discardQueue();
    this.stream?.cancel();
    this.client.close();
  }

  /** What a broken stream loses shows as a gap between the two pods' counts, which the orchestrator reports. */
  private open(): ClientWritableStream<Batch> {
    const stream: ClientWritableStream<Batch> = this.client.deliver(this.metadata, () => {
      this.stream = undefined;
      this.discardQueue();
    });
    return stream.on('drain', () => this.flush()).on('error', () => {});
  }

  private discardQueue(): void {
    this.queue = [];
    this.queuedBytes = 0;
  }
}
