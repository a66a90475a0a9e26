import type { Random } from '../foundation/random.js';
import type { Layer, LayerBehaviour, LayerOf } from '../protocols/layers/layers.js';
import type { Acquaintance, Behaviour, FailureDetector, HashTable, Message, Peer, Timer } from '../protocols/plugin.js';
import type { Profile, RatingScale } from '../recommender/profile.js';
import { ReplyTimeout } from './network/reply-timeout.js';
import { type Role, TO_PROTOCOL } from './role.js';

/** What a host does for its peers. */
export interface PeerServices {
  readonly itemCount: number;
  readonly scale: RatingScale;
  send(sender: HostedPeer, to: number, message: Message): void;
  expectReply(peer: HostedPeer, hops: number, callback: () => void): Timer;
  after(peer: HostedPeer, delayMs: number, callback: () => void): Timer;
  similarity(caller: HostedPeer, subject: Profile, candidate: Profile): number;
  countVisit(): void;
  count(counter: string, amount: number): void;
  countAnswer(peer: HostedPeer): void;
}

/** What a peer starts a life with. */
export interface Birth {
  readonly role: Role;
  readonly profile: Profile;
  readonly links: readonly number[];
  readonly contacts: readonly number[];
  readonly random: Random;
  readonly timeoutMs: number;
  /** The run's round, which the peer itself never learns. */
  readonly round: number;
}

/** One life of a peer: the `Peer` that its protocol sees, and what the host keeps about it. */
export class HostedPeer implements Peer {
  // What each message touches comes first, so that it shares a line of the processor's cache.
  online = true;
  /** Whether it has handled a message since searches were last forgotten. */
  touched = false;
  /** Sent and received in this round. */
  loadMessages = 0;
  loadBytes = 0;
  readonly id: number;
  readonly #host: PeerServices;
  readonly #role: Role;
  /** Whether all messages go straight to and from its behaviour, with no layer, `incoming` or `outgoing` between. */
  private isDirect = false;
  readonly behaviour: Behaviour;
  profile: Profile;
  readonly links: readonly number[];
  readonly contacts: readonly number[];
  readonly random: Random;
  round = 1;
  /** Whether it has had a turn since it last ended a round. */
  acted = false;
  turnsSinceForgetting = 0;
  readonly timeout: ReplyTimeout;
  readonly #roundsBeforeBirth: number;
  readonly layers: readonly LayerBehaviour[];

  constructor(host: PeerServices, { role, profile, links, contacts, random, timeoutMs, round }: Birth) {
    this.#host = host;
    this.#role = role;
    this.#roundsBeforeBirth = round - 1;
    this.id = profile.owner;
    this.profile = profile;
    this.links = links;
    this.contacts = contacts;
    this.random = random;
    this.timeout = new ReplyTimeout(timeoutMs);
    this.layers = role.layers.map((layer) => layer.create(this, role.settings));
    this.behaviour = role.protocol.create(this, role.settings);
    checkMethods(this.behaviour, role.protocol.name);
    this.isDirect = role.takesAll && !this.behaviour.incoming && !this.behaviour.outgoing;
  }

  /** A number for each of a peer's turns, from which their events are seeded. */
  static turnOf(peer: HostedPeer): number {
    return peer.#roundsBeforeBirth + peer.round;
  }

  get itemCount(): number {
    return this.#host.itemCount;
  }

  get scale(): RatingScale {
    return this.#host.scale;
  }

  /** How long it would wait for the farthest answer to a search, and for one reply more. */
  get longestWaitMs(): number {
    return (this.#role.hops + 1) * this.timeout.perHopMs;
  }

  get liveness(): FailureDetector {
    return this.#require('liveness', 'peer.liveness');
  }

  get dht(): HashTable {
    return this.#require('dht', 'peer.dht');
  }

  send(to: number, message: Message): void {
    // There is no behaviour while `create` runs, and the host says why that may not send.
    if (this.isDirect || !this.behaviour?.outgoing) {
      this.#host.send(this, to, message);
      return;
    }
    const sent = this.behaviour.outgoing(to, message);
    if (sent) this.#host.send(this, to, sent);
  }

  expectReply(hops: number, onTimeout: () => void): Timer {
    return this.#host.expectReply(this, hops, onTimeout);
  }

  after(delayMs: number, callback: () => void): Timer {
    return this.#host.after(this, delayMs, callback);
  }

  similarity(subject: Profile, candidate: Profile): number {
    return this.#host.similarity(this, subject, candidate);
  }

  randomPeers(count: number): number[] {
    return this.#require('sampling', 'randomPeers').sample(count);
  }

  countVisit(): void {
    this.#host.countVisit();
  }

  countAnswer(): void {
    this.#host.countAnswer(this);
  }

  count(counter: string, amount = 1): void {
    this.#host.count(counter, amount);
  }

  act(): void {
    this.acted = true;
    for (const layer of this.layers) layer.act();
    this.behaviour.act();
  }

  receive(from: number, message: Message): void {
    if (this.isDirect) this.behaviour.receive(from, message);
    else this.route(from, message);
  }

  private route(from: number, arrived: Message): void {
    const { behaviour } = this;
    const message = behaviour.incoming ? behaviour.incoming(from, arrived) : arrived;
    if (!message) return;
    const route = this.#role.routeOf(message.type);
    if (route === TO_PROTOCOL) behaviour.receive(from, message);
    else if (route !== undefined) this.layers[route].receive(from, message);
  }

  endRound(): void {
    const { layers, behaviour } = this;
    for (const layer of layers) layer.endRound();
    behaviour.endRound?.();
    for (const layer of layers) layer.afterRound?.(behaviour);
    this.timeout.endRound();
    this.acted = false;
    this.round++;
  }

  /** What its layers and its protocol keep, beside the profiles that it holds. */
  *stored(): Iterable<Profile | ArrayBufferView> {
    for (const keeper of [...this.layers, this.behaviour]) yield* keeper.stored?.() ?? [];
  }

  forget(guest: number): void {
    for (const keeper of [...this.layers, this.behaviour]) keeper.forget?.(guest);
  }

  /** Whether the protocol or its failure detector takes this peer for gone. */
  suspects({ profile, suspected }: Acquaintance): boolean {
    return suspected ?? this.#layer('liveness')?.suspects(profile.owner) ?? false;
  }

  #layer<Name extends Layer['name']>(name: Name): LayerOf<Name> | undefined {
    const place = this.#role.layers.findIndex((layer) => layer.name === name);
    return place < 0 ? undefined : (this.layers[place] as LayerOf<Name>);
  }

  #require<Name extends Layer['name']>(name: Name, user: string): LayerOf<Name> {
    const layer = this.#layer(name);
    if (layer === undefined) throw new TypeError(`${user} needs a protocol with \`${name}\``);
    return layer;
  }
}

function checkMethods(behaviour: Partial<Behaviour> | undefined, protocol: string): void {
  const { act, receive, held, predict, rank } = behaviour ?? {};
  if (act && receive && (held ?? predict ?? rank)) return;
  throw new TypeError(`create() of "${protocol}" must return an object with act, receive, and held, predict or rank`);
}
