/** The plug-in interface, which the package exports and the built-in protocols use. */

import type { SettingsOf } from '../foundation/setting.js';
import type { Predictor } from '../recommender/predictors/predictor.js';
import type { HeldProfile, Profile, RatingScale } from '../recommender/profile.js';
import type { Ranker } from '../recommender/rankers/ranker.js';
import type { Similarity } from '../recommender/similarity/similarity.js';
import type { DhtSettings, HashTable } from './layers/dht/hash-table.js';
import type { FailureDetector, LivenessSettings } from './layers/watchlist.js';

export type { Setting, SettingsOf } from '../foundation/setting.js';
export type { Knowledge, Predictor } from '../recommender/predictors/predictor.js';
export type { HeldProfile, Profile, RatingScale } from '../recommender/profile.js';
export type { Ranker, RankingKnowledge } from '../recommender/rankers/ranker.js';
export type { Similarity } from '../recommender/similarity/similarity.js';
export type { DhtSettings, HashTable, Matches, Reading } from './layers/dht/hash-table.js';
export type { FailureDetector, LivenessSettings } from './layers/watchlist.js';

/** `type` names a message of the protocol's schema, and the other keys are its fields. Never change one once sent. */
export interface Message {
  readonly type: string;
}

export interface Timer {
  cancel(): void;
}

/** A peer's own seeded stream. */
export interface PeerRandom {
  /** Uniform in [0, 1). */
  next(): number;
  /** A whole number in [0, bound). */
  below(bound: number): number;
  /** Up to `count` distinct entries, in random order. */
  sample<T>(entries: readonly T[], count: number): T[];
}

/** All that a peer knows of the world, and all that it can do. */
export interface Peer<Sent extends Message = Message> {
  readonly id: number;
  /** Its own training ratings; none for a peer that is no user. */
  readonly profile: Profile;
  /** Items are numbered from 0 up to this. */
  readonly itemCount: number;
  readonly scale: RatingScale;
  /** Its edges in the starting topology. */
  readonly links: readonly number[];
  /** Whom it knows when it joins: its links, or k random peers for a newcomer. They may be dead. */
  readonly contacts: readonly number[];
  /** Its own count of its rounds, from 1 when it joins. It does not know how old the network is. */
  readonly round: number;
  readonly random: PeerRandom;
  /** Delivery is not promised, and a failure is silent. */
  send(to: number, message: Sent): void;
  /**
   * Calls back, and counts a timeout, unless cancelled in time for a reply that is `hops` away. Cancel it when a direct
   * reply comes, even late: that is how the peer learns how long to wait.
   */
  expectReply(hops: number, onTimeout: () => void): Timer;
  /** Calls back later. In lockstep the round waits for it. */
  after(delayMs: number, callback: () => void): Timer;
  /** Scores `candidate` as a neighbour for `subject`, which counts toward the subject's `probed`. */
  similarity(subject: Profile, candidate: Profile): number;
  /** Up to `count` peers from the sampling layer, which the protocol asks for with `sampling`. They may be dead. */
  randomPeers(count: number): number[];
  /** The failure detector, which the protocol asks for with `liveness`. */
  readonly liveness: FailureDetector;
  /** The distributed hash table, which the protocol asks for with `dht`. */
  readonly dht: HashTable;
  /** For `reach`: call once when another peer's search arrives here. */
  countVisit(): void;
  /** For search latency: call when an answer to this peer's own search arrives. */
  countAnswer(): void;
  /** Adds to one of the protocol's `counters`. */
  count(counter: string, amount?: number): void;
}

export interface Acquaintance extends HeldProfile {
  /** A suspected peer is no neighbour, but a predictor that uses all held profiles still gets it. */
  readonly suspected?: boolean;
}

/** One peer's state machine. It needs at least one of `held`, `predict` and `rank`. */
export interface Behaviour<Received extends Message = Message> {
  /** The peer's turn, once a round. In lockstep the round lasts until no message or timer is left. */
  act(): void;
  receive(from: number, message: Received): void;
  /** The profiles it holds, in any order. Its neighbours are the k most similar of them. */
  held?(): Iterable<Acquaintance>;
  /** What else it keeps, for `storedBytes`: the profiles that it stores for others, or the arrays of a model. */
  stored?(): Iterable<Profile | ArrayBufferView>;
  /** Ratings from its own state, in place of the run's predictor. Undefined, for no evidence, gives the user's mean. */
  predict?(items: readonly number[]): ArrayLike<number | undefined>;
  /** Up to `count` items that it has not rated, best first. By default `predict` orders them, or else the run's ranker. */
  rank?(count: number): Iterable<number>;
  /** Sees each message that arrives, a layer's too, and returns the one to handle, or nothing to ignore it. */
  incoming?(from: number, message: Received): Received | undefined;
  /** The same for each message that the peer sends. */
  outgoing?(to: number, message: Received): Received | undefined;
  /** Ends the peer's round: in lockstep once all have acted, and on clocks just before its next turn. It may not send. */
  endRound?(): void;
  /**
   * The state of the searches that came by before the previous call can go. With `areAllOver`, as always in lockstep, so
   * can that of the rest. It may not send.
   */
  forgetSearches?(areAllOver: boolean): void;
  /** `peer.profile` has gained ratings. It may not send. */
  profileChanged?(): void;
  /** A guest has gone. Its profile is emptied, and whatever else was learnt from it should go too. It may not send. */
  forget?(guest: number): void;
  /** Its overlay edges, for the report's picture; by default, its neighbours. */
  links?(): readonly number[];
  /** For `thresholdRecall`: who answered its last search. */
  found?(): readonly number[];
}

/** The settings that every protocol has. */
export interface CommonSettings {
  /** How many neighbours a peer wants. */
  readonly k: number;
  /** How many hops a broadcast travels. */
  readonly ttl: number;
}

export interface SamplingSettings {
  /** How many random peers each peer knows. */
  readonly viewSize: number;
  /** How many of them it swaps each round. */
  readonly shuffleLength: number;
}

/** What a protocol declares about itself. */
interface Declaration<Settings> {
  readonly kind: 'protocol';
  /** What `protocol.name` calls it. */
  readonly name: string;
  /** Its messages, as proto3 source. The type `Profile` is built in. */
  readonly schema?: string | readonly string[];
  readonly settings?: SettingsOf<Settings>;
  /** What each of its counters counts, by name. */
  readonly counters?: Readonly<Record<string, string>>;
  /** Returns what is wrong with a combination of settings, if anything. */
  check?(settings: Settings & CommonSettings): string | undefined;
  /** The most hops that a request travels before it is answered; by default `ttl`. */
  hops?(settings: Settings & CommonSettings): number;
  /** The similarity above which `found()` should have everyone; by default its setting named `threshold`. */
  threshold?(settings: Settings & CommonSettings): number;
  /** Runs Cyclon under the protocol, for `peer.randomPeers`. Its messages count. */
  sampling?(settings: Settings & CommonSettings): SamplingSettings;
  /** Pings the peers in `links()` and `held()`, and a silent one is then no neighbour. Its messages count. */
  liveness?(settings: Settings & CommonSettings): LivenessSettings;
  /** Runs Kademlia under the protocol, for `peer.dht`. Its routing, storage and repair count. */
  dht?(settings: Settings & CommonSettings): DhtSettings;
}

export interface Protocol<Settings = object, Messages extends Message = Message> extends Declaration<Settings> {
  /** Called when a peer joins, or returns without its state. It may not send. */
  create(peer: Peer<Messages>, settings: Settings & CommonSettings): Behaviour<Messages>;
}

/** A protocol made from another. It has the other's messages, settings, counters and layers as well as its own. */
export interface Extension<Settings = object, Messages extends Message = Message> extends Declaration<Settings> {
  /** The name of a built-in, or of a plug-in loaded before. */
  readonly extends: string;
  /** The methods returned replace those of `base`, and may call them. */
  create?(
    peer: Peer<Messages>,
    settings: Settings & CommonSettings,
    base: Behaviour<Messages>,
  ): Partial<Behaviour<Messages>>;
}

/** Anything that an experiment can name. */
export type Part = Protocol | Similarity | Predictor | Ranker;

/** A plug-in module's default export. */
export type Plugin = Part | Extension | readonly (Part | Extension)[];
