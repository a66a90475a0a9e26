import { setTimeout as sleep } from 'node:timers/promises';
import { connect, Events, type NatsConnection, NatsError } from 'nats';
import { messageOf } from '../../../foundation/input-error.js';
import { describeOutage, type Outage, type Transport } from './transport.js';

const RETRY_MS = 200;
/** How long NATS may be away before the work that needs it fails. */
export const OUTAGE_LIMIT_MS = 90_000;
/** JetStream's codes for a store that has no room. */
const FULL_CODES = [10_002, 10_023, 10_028, 10_047, 10_077];

export interface BusSettings {
  readonly url: string;
  readonly user: string;
  readonly password: string;
  /** Keeps the releases that share a server apart. */
  readonly scope: string;
}

export class VolumeFullError extends Error {
  constructor() {
    super('the results volume is full: delete runs with `kindred runs delete`, or raise nats.storage.size');
  }
}

/** A connection to NATS that reconnects for as long as it takes. */
export class Bus implements Transport {
  isConnected = true;
  readonly outages: Outage[] = [];
  /** Hears of an outage as it begins, and again when it is over. */
  onOutage: ((account: string) => void) | undefined;

  private constructor(
    readonly connection: NatsConnection,
    readonly scope: string,
  ) {
    void this.followStatus();
  }

  static async connect({ url, user, password, scope }: BusSettings, waitOnFirstConnect = false): Promise<Bus> {
    const connection = await connect({
      servers: url,
      user,
      pass: password,
      waitOnFirstConnect,
      maxReconnectAttempts: -1,
      reconnectTimeWait: RETRY_MS,
      // A server that vanished with its pod sends no reset, to a dial or to an open socket.
      timeout: 3000,
      pingInterval: 1000,
      maxPingOut: 4,
      noAsyncTraces: true,
    });
    return new Bus(connection, scope);
  }

  get isClosed(): boolean {
    return this.connection.isClosed();
  }

  subject(name: string): string {
    return `kindred.${this.scope}.${name}`;
  }

  publish(subject: string, bytes: Uint8Array): void {
    this.connection.publish(this.subject(subject), bytes);
  }

  subscribe(subject: string, listener: Parameters<Transport['subscribe']>[1]): void {
    this.connection.subscribe(this.subject(subject), {
      callback: (error, message) => void (error || listener(message.data, (bytes) => message.respond(bytes))),
    });
  }

  async request(subject: string, bytes: Uint8Array, timeout: number): Promise<Uint8Array | undefined> {
    return (await this.connection.request(this.subject(subject), bytes, { timeout }).catch(() => undefined))?.data;
  }

  /** Repeats an idempotent JetStream task through a restart of the server. */
  async persistently<T>(task: () => Promise<T>): Promise<T> {
    const giveUpAtMs = performance.now() + OUTAGE_LIMIT_MS;
    for (;;) {
      try {
        return await task();
      } catch (error) {
        if (error instanceof NatsError && FULL_CODES.includes(error.api_error?.err_code ?? 0))
          throw new VolumeFullError();
        if (performance.now() > giveUpAtMs || this.isClosed) {
          throw new Error(`NATS is not answering: ${messageOf(error)}`);
        }
        await sleep(RETRY_MS);
      }
    }
  }

  private async followStatus(): Promise<void> {
    let [server, lostAtMs] = [this.connection.info?.server_id, 0];
    for await (const { type } of this.connection.status()) {
      if (type === Events.Disconnect && this.isConnected) {
        this.isConnected = false;
        lostAtMs = performance.now();
        this.onOutage?.('NATS is out of reach');
      } else if (type === Events.Reconnect) {
        const wasRestart = this.connection.info?.server_id !== server;
        const outage = { seconds: (performance.now() - lostAtMs) / 1000, wasRestart };
        server = this.connection.info?.server_id;
        this.isConnected = true;
        this.outages.push(outage);
        this.onOutage?.(describeOutage(outage));
      }
    }
  }
}
