import type { Random } from '../foundation/random.js';
import { Cyclon, type CyclonMessage } from '../protocols/layers/cyclon.js';
import type { Behaviour, CommonSettings, Message, Peer, Protocol, Timer } from '../protocols/plugin.js';
import type { Profile } from '../recommender/profile.js';

/** What a host does for its peers. */
export interface PeerServices {
  readonly round: number;
  send(sender: HostedPeer, to: number, message: Message): void;
  expectReply(peer: number, hops: number, callback: () => void): Timer;
  after(peer: number, delayMs: number, callback: () => void): Timer;
  similarity(subject: Profile, candidate: Profile): number;
  countVisit(): void;
  nowMs(): number;
}

/** One life of a peer: the `Peer` that its protocol sees, and what the host keeps about it. */
export class HostedPeer implements Peer {
  readonly id: number;
  online = true;
  /** Whether it has handled a message since searches were last forgotten. */
  touched = false;
  /** Sent and received in this round. */
  loadMessages = 0;
  loadBytes = 0;
  /** When its search last got an answer; −1 before the first. */
  answeredAtMs = -1;
  readonly #host: PeerServices;
  readonly sampling: Cyclon | undefined;
  readonly behaviour: Behaviour;

  constructor(
    host: PeerServices,
    public profile: Profile,
    readonly links: readonly number[],
    readonly contacts: readonly number[],
    readonly random: Random,
    protocol: Protocol,
    settings: CommonSettings,
  ) {
    this.#host = host;
    this.id = profile.owner;
    this.sampling = protocol.sampling && new Cyclon(this, protocol.sampling(settings));
    this.behaviour = protocol.create(this, settings);
  }

  get round(): number {
    return this.#host.round;
  }

  send(to: number, message: Message): void {
    this.#host.send(this, to, message);
  }

  expectReply(hops: number, onTimeout: () => void): Timer {
    return this.#host.expectReply(this.id, hops, onTimeout);
  }

  after(delayMs: number, callback: () => void): Timer {
    return this.#host.after(this.id, delayMs, callback);
  }

  similarity(subject: Profile, candidate: Profile): number {
    return this.#host.similarity(subject, candidate);
  }

  randomPeers(count: number): number[] {
    if (this.sampling === undefined) throw new TypeError('randomPeers needs a protocol with `sampling`');
    return this.sampling.sample(count);
  }

  countVisit(): void {
    this.#host.countVisit();
  }

  countAnswer(): void {
    this.answeredAtMs = this.#host.nowMs();
  }

  receive(from: number, message: Message): void {
    if (this.sampling !== undefined && (message.type === 'Shuffle' || message.type === 'ShuffleReply')) {
      this.sampling.receive(from, message as CyclonMessage);
    } else {
      this.behaviour.receive(from, message);
    }
  }
}
