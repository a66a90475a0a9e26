import { setTimeout as sleep } from 'node:timers/promises';
import { digestOf } from '../../../foundation/digest.js';
import { stackOf } from '../../../foundation/input-error.js';
import { BlobStore } from './blob-store.js';
import type { Bus } from './bus.js';
import {
  type Command,
  commandCodec,
  type Heartbeat,
  heartbeatCodec,
  type Parcel,
  parcelCodec,
  type Reply,
  replyCodec,
} from './messages.js';

const MAX_INLINE_BYTES = 900_000;
const REQUEST_TIMEOUT_MS = 1000;
const RETRY_MS = 100;

type Address = Pick<Heartbeat, 'pod' | 'incarnation'>;
type Label = Pick<Parcel, 'run' | 'sequence'>;

/** Carries heartbeats, commands and replies between the orchestrator and the pods. */
export class ControlRpc {
  readonly blobs: BlobStore;

  constructor(readonly bus: Bus) {
    this.blobs = new BlobStore(bus, 'partitions');
  }

  announce(heartbeat: Heartbeat): void {
    this.bus.connection.publish(this.bus.subject('heartbeat'), heartbeatCodec.encode(heartbeat));
  }

  onHeartbeat(listener: (heartbeat: Heartbeat) => void): void {
    this.bus.connection.subscribe(this.bus.subject('heartbeat'), {
      callback: (error, message) => void (error || listener(heartbeatCodec.decode(message.data))),
    });
  }

  /** Sends a command until it is answered, or until `isWanted` says to give up. A partition is always pulled. */
  async command(to: Address, label: Label, command: Command, isWanted: () => boolean): Promise<Reply | undefined> {
    const parcel = await this.pack(
      `command-${to.pod}`,
      label,
      commandCodec.encode(command),
      command.load !== undefined,
    );
    while (!this.bus.connection.isClosed() && isWanted()) {
      const response = await this.bus.connection
        .request(this.subjectOf(to), parcel, { timeout: REQUEST_TIMEOUT_MS })
        .catch(() => sleep(RETRY_MS));
      if (response)
        return replyCodec.decode(await this.unpack(`reply-${to.incarnation}`, parcelCodec.decode(response.data)));
    }
    return undefined;
  }

  /** Carries out each command once, however often it arrives. */
  serve(self: Address, obey: (run: string, command: Command) => Promise<Reply>): void {
    let latest: Label & { response: Promise<Uint8Array> } = {
      run: '',
      sequence: 0,
      response: Promise.resolve(Buffer.of()),
    };
    const respond = async (parcel: Parcel): Promise<Uint8Array> => {
      try {
        const command = commandCodec.decode(await this.unpack(`command-${self.pod}`, parcel));
        return await this.pack(`reply-${self.incarnation}`, parcel, replyCodec.encode(await obey(parcel.run, command)));
      } catch (error) {
        return parcelCodec.encode({
          run: parcel.run,
          sequence: parcel.sequence,
          content: replyCodec.encode({ fault: stackOf(error) }),
        });
      }
    };
    this.bus.connection.subscribe(this.subjectOf(self), {
      callback: (error, message) => {
        if (error) return;
        const parcel = parcelCodec.decode(message.data);
        const { run, sequence } = parcel;
        if (run === latest.run && sequence < latest.sequence) return;
        if (run !== latest.run || sequence > latest.sequence) {
          // One after the other, so that a slow command of a run that was stopped cannot overtake the next run's.
          latest = { run, sequence, response: latest.response.then(() => respond(parcel)) };
        }
        void latest.response.then((response) => message.respond(response));
      },
    });
  }

  private subjectOf({ pod, incarnation }: Address): string {
    return this.bus.subject('pod', pod, incarnation);
  }

  private async pack(name: string, { run, sequence }: Label, content: Uint8Array, asBlob = false): Promise<Uint8Array> {
    if (!asBlob && content.length <= MAX_INLINE_BYTES) return parcelCodec.encode({ run, sequence, content });
    await this.blobs.put(name, content);
    return parcelCodec.encode({ run, sequence, blobDigest: digestOf(content) });
  }

  private async unpack(name: string, { content, blobDigest }: Parcel): Promise<Uint8Array> {
    if (!blobDigest) return Buffer.from(content ?? []);
    const stored = await this.blobs.get(name);
    if (stored === undefined || digestOf(stored) !== blobDigest)
      throw new Error(`${name} in JetStream is not what was sent`);
    return stored;
  }
}
