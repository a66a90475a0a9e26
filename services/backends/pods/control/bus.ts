import { setTimeout as sleep } from 'node:timers/promises';
import { connect, Events, type NatsConnection, NatsError } from 'nats';
import { messageOf } from '../../../foundation/input-error.js';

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
export class Bus {
  connected = true;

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

  subject(...tokens: (string | number)[]): string {
    return ['kindred', this.scope, ...tokens].join('.');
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
        if (performance.now() > giveUpAtMs || this.connection.isClosed()) {
          throw new Error(`NATS is not answering: ${messageOf(error)}`);
        }
        await sleep(RETRY_MS);
      }
    }
  }

  private async followStatus(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type === Events.Disconnect) this.connected = false;
      if (type === Events.Reconnect) this.connected = true;
    }
  }
}
