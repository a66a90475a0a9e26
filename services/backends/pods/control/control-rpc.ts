import { type Clock, sleep } from '../../../foundation/clock.js';
import { digestOf } from '../../../foundation/digest.js';
import { stackOf } from '../../../foundation/input-error.js';
import { OutOfMemoryError } from '../../../foundation/memory.js';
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
import type { Blobs, OpenBlobs, Transport } from './transport.js';

const MAX_INLINE_BYTES = 900_000;
const REQUEST_TIMEOUT_MS = 1000;
const RETRY_MS = 100;

type Address = Pick<Heartbeat, 'pod' | 'incarnation'>;
type Label = Pick<Parcel, 'run' | 'term' | 'sequence'>;

/** Carries heartbeats, commands and replies between the orchestrator and the pods. */
export class ControlRpc {
  readonly blobs: Blobs;

  constructor(
    readonly transport: Transport,
    openBlobs: OpenBlobs,
    readonly clock: Clock,
  ) {
    this.blobs = openBlobs('partitions');
  }

  announce(heartbeat: Heartbeat): void {
    this.transport.publish('heartbeat', heartbeatCodec.encode(heartbeat));
  }

  onHeartbeat(listener: (heartbeat: Heartbeat) => void): void {
    this.transport.subscribe('heartbeat', (bytes) => listener(heartbeatCodec.decode(bytes)));
  }

  /** Sends a command until it is answered, or until `isWanted` says to give up. A partition is always pulled. */
  async command(to: Address, label: Label, command: Command, isWanted: () => boolean): Promise<Reply | undefined> {
    const parcel = await this.pack(`command-${to.pod}`, label, commandCodec.encode(command), Boolean(command.load));
    while (!this.transport.isClosed && isWanted()) {
      const response = await this.transport.request(subjectOf(to), parcel, REQUEST_TIMEOUT_MS);
      if (response)
        return replyCodec.decode(await this.unpack(`reply-${to.incarnation}`, parcelCodec.decode(response)));
      await sleep(this.clock, RETRY_MS);
    }
    return undefined;
  }

  /** Carries out each command once, however often it arrives, and none from an orchestrator that has been replaced. */
  serve(self: Address, obey: (run: string, command: Command) => Promise<Reply>): void {
    let latest: Label = { run: '', term: 0, sequence: 0 };
    let response: Promise<Uint8Array> = Promise.resolve(Buffer.of());
    const carryOut = async (parcel: Parcel): Promise<Uint8Array> => {
      try {
        const command = commandCodec.decode(await this.unpack(`command-${self.pod}`, parcel));
        return await this.pack(`reply-${self.incarnation}`, parcel, replyCodec.encode(await obey(parcel.run, command)));
      } catch (error) {
        const reply = error instanceof OutOfMemoryError ? { shortage: error.message } : { fault: stackOf(error) };
        return parcelCodec.encode({ ...labelOf(parcel), content: replyCodec.encode(reply) });
      }
    };
    this.transport.subscribe(subjectOf(self), (bytes, respond) => {
      const parcel = parcelCodec.decode(bytes);
      const lead = parcel.run === latest.run ? parcel.term - latest.term || parcel.sequence - latest.sequence : 1;
      if (lead < 0) return;
      if (lead > 0) {
        latest = labelOf(parcel);
        // One after the other, so that a slow command of a run that was stopped cannot overtake the next run's.
        response = response.then(() => carryOut(parcel));
      }
      void response.then(respond);
    });
  }

  private async pack(name: string, label: Label, content: Uint8Array, asBlob = false): Promise<Uint8Array> {
    if (!asBlob && content.length <= MAX_INLINE_BYTES) return parcelCodec.encode({ ...labelOf(label), content });
    await this.blobs.put(name, content);
    return parcelCodec.encode({ ...labelOf(label), blobDigest: digestOf(content) });
  }

  private async unpack(name: string, { content, blobDigest }: Parcel): Promise<Uint8Array> {
    if (!blobDigest) return Buffer.from(content ?? []);
    const stored = await this.blobs.get(name);
    if (stored === undefined || digestOf(stored) !== blobDigest)
      throw new Error(`${name} in JetStream is not what was sent`);
    return stored;
  }
}

function subjectOf({ pod, incarnation }: Address): string {
  return `pod.${pod}.${incarnation}`;
}

function labelOf({ run, term, sequence }: Label): Label {
  return { run, term, sequence };
}
