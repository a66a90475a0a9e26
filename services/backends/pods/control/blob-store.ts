import { type JetStreamManager, NatsError, StorageType, type StoredMsg } from 'nats';
import type { Bus } from './bus.js';
import type { Blobs, OpenBlobs } from './transport.js';

/** Below NATS's limit of 1 MiB a message. */
const CHUNK_BYTES = 2 ** 19;
const COUNT_BYTES = 4;
const [NO_MESSAGE, NO_STREAM] = [10_037, 10_059];

function unless(code: number): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof NatsError && error.api_error?.err_code === code)) throw error;
    return undefined;
  };
}

export function blobsOn(bus: Bus): OpenBlobs {
  return (name) => new BlobStore(bus, name);
}

/**
 * Blobs in a JetStream stream. NATS's own object store frees space by filtered purges, which NATS 2.9 never takes off
 * its count, so a volume would fill with nothing.
 */
export class BlobStore implements Blobs {
  private readonly stream: string;
  private readonly prefix: string;
  private manager: JetStreamManager | undefined;

  constructor(
    private readonly bus: Bus,
    name: string,
  ) {
    this.stream = `kindred_${bus.scope}_${name}`;
    this.prefix = `${bus.subject(name)}.`;
  }

  /** Chunk 0 holds the count and goes last, so a value is there whole or not at all. */
  async put(key: string, bytes: Uint8Array): Promise<void> {
    const count = Buffer.alloc(COUNT_BYTES);
    count.writeUInt32LE(Math.max(1, Math.ceil(bytes.length / CHUNK_BYTES)));
    for (let chunk = count.readUInt32LE() - 1; chunk >= 0; chunk--) {
      const part = bytes.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES);
      const payload = chunk === 0 ? Buffer.concat([count, part]) : part;
      await this.call((manager) => manager.jetstream().publish(`${this.prefix}${key}.${chunk}`, payload));
    }
  }

  async get(key: string): Promise<Buffer | undefined> {
    const first = await this.read(`${key}.0`);
    if (first === undefined) return undefined;
    const chunks = [first.data.subarray(COUNT_BYTES)];
    for (const count = Buffer.from(first.data).readUInt32LE(); chunks.length < count; ) {
      const next = await this.read(`${key}.${chunks.length}`);
      if (next === undefined) return undefined;
      chunks.push(next.data);
    }
    return Buffer.concat(chunks);
  }

  async keys(pattern: string): Promise<string[]> {
    return (await this.chunks(`${pattern}.0`)).map((chunk) => chunk.slice(0, -'.0'.length));
  }

  async delete(key: string): Promise<void> {
    for (const chunk of await this.chunks(`${key}.>`)) {
      await this.call(async ({ streams }) => {
        const message = await streams
          .getMessage(this.stream, { last_by_subj: this.prefix + chunk })
          .catch(unless(NO_MESSAGE));
        if (message) await streams.deleteMessage(this.stream, message.seq, false);
      });
    }
  }

  async clear(): Promise<void> {
    await this.call(({ streams }) => streams.purge(this.stream));
  }

  private async chunks(pattern: string): Promise<string[]> {
    const { state } = await this.call(({ streams }) =>
      streams.info(this.stream, { subjects_filter: this.prefix + pattern }),
    );
    return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(this.prefix.length));
  }

  private read(chunk: string): Promise<StoredMsg | undefined> {
    return this.call(({ streams }) =>
      streams.getMessage(this.stream, { last_by_subj: this.prefix + chunk }).catch(unless(NO_MESSAGE)),
    );
  }

  private call<T>(task: (manager: JetStreamManager) => Promise<T>): Promise<T> {
    return this.bus.persistently(async () => {
      try {
        this.manager ??= await this.open();
        return await task(this.manager);
      } catch (error) {
        // The server may have come back without the stream.
        this.manager = undefined;
        throw error;
      }
    });
  }

  private async open(): Promise<JetStreamManager> {
    const manager = await this.bus.connection.jetstreamManager();
    const settings = {
      name: this.stream,
      subjects: [`${this.prefix}>`],
      storage: StorageType.File,
      max_msgs_per_subject: 1,
    };
    if (!(await manager.streams.info(this.stream).catch(unless(NO_STREAM)))) await manager.streams.add(settings);
    return manager;
  }
}
