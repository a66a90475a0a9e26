/** What the control plane needs of NATS. Tests put a faulty network in its place. */

export interface Outage {
  readonly seconds: number;
  /** Whether another server process answered afterwards. */
  readonly wasRestart: boolean;
}

/** Messages may be lost, but those of one sender keep their order. */
export interface Transport {
  readonly isConnected: boolean;
  readonly isClosed: boolean;
  /** Those that are over, oldest first. */
  readonly outages: readonly Outage[];
  publish(subject: string, bytes: Uint8Array): void;
  subscribe(subject: string, listener: (bytes: Uint8Array, respond: (bytes: Uint8Array) => void) => void): void;
  /** Undefined if no answer came. */
  request(subject: string, bytes: Uint8Array, timeoutMs: number): Promise<Uint8Array | undefined>;
}

/** Durable values of any size, under dotted keys. Every call can be repeated. */
export interface Blobs {
  put(key: string, bytes: Uint8Array): Promise<void>;
  get(key: string): Promise<Uint8Array | undefined>;
  /** The keys that match a pattern, in which `*` stands for one part. */
  keys(pattern: string): Promise<string[]>;
  /** Deletes a key and all keys below it. */
  delete(key: string): Promise<void>;
  clear(): Promise<void>;
}

export type OpenBlobs = (name: string) => Blobs;

export function describeOutage({ seconds, wasRestart }: Outage): string {
  return `NATS ${wasRestart ? 'restarted, and was away' : 'was out of reach'} for ${seconds.toFixed(1)} s`;
}
