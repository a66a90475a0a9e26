import { Random } from '../foundation/random.js';
import type { Profile } from '../recommender/profile.js';
import type { Envelope } from '../wire/envelope.js';
import { withdrawProfile } from '../wire/profile-codec.js';
import { Answerer } from './answerer.js';
import type {
  Answer,
  Arrival,
  HostSettings,
  Partition,
  Question,
  Resident,
  RoundReport,
  RoundStart,
} from './contract.js';
import { HostedPeer } from './hosted-peer.js';
import { Network, type Surroundings } from './network/network.js';
import type { Registry } from './plugins/registry.js';
import { revealedProfile } from './reveal.js';
import { type Setup, setUp } from './setup.js';

/** Runs the peers of one partition through the rounds. It does no I/O: its driver hands it time and messages. */
export class Host {
  private readonly settings: HostSettings;
  private readonly setup: Setup;
  private readonly answerer: Answerer;
  private readonly network: Network;
  private readonly residents: Map<number, Resident>;
  /** By id; undefined for a peer that is elsewhere or has no state. */
  private readonly peers: (HostedPeer | undefined)[];
  private searching: HostedPeer[] = [];
  private searchesStartedMs = 0;

  constructor(
    partition: Partition,
    registry: Registry,
    private readonly surroundings: Surroundings,
  ) {
    const { settings, residents, tracked } = partition;
    this.settings = settings;
    this.setup = setUp(settings, registry);
    this.answerer = new Answerer(this.setup);
    this.residents = new Map(residents.map((resident) => [resident.profile.owner, resident]));
    this.peers = Array.from({ length: settings.population }, () => undefined);
    this.network = new Network(this.setup, tracked, surroundings, this.peers);
  }

  get pendingMessages(): number {
    return this.network.pendingMessages;
  }

  nextDueMs(): number {
    return this.network.nextDueMs();
  }

  beginRound(start: RoundStart): void {
    this.network.beginRound(start);
    for (const id of start.leaving) {
      const peer = this.peers[id];
      if (peer !== undefined) peer.online = false;
    }
    for (const id of start.erased) {
      if (id >= this.settings.population) this.withdraw(id);
      this.peers[id] = undefined;
    }
    for (const arrival of start.joining) this.admit(arrival, start.round);
    if (this.settings.revealRounds > 1) this.revealRatings(start.round);
  }

  /** Lets these peers act. The searches before them must be over on every host. */
  startSearches(ids: readonly number[]): void {
    this.searchesStartedMs = this.network.nowMs();
    for (const id of ids) {
      const peer = this.peers[id];
      if (!peer?.online) continue;
      peer.answeredAtMs = -1;
      this.searching.push(peer);
      this.network.act(peer);
    }
  }

  /** Call when no message or timer is left on any host. */
  endSearches(): void {
    const { network } = this;
    for (const { answeredAtMs } of this.searching) {
      if (answeredAtMs < 0) continue;
      network.ledger.counts.answeredSearches++;
      network.ledger.counts.searchMs += answeredAtMs - this.searchesStartedMs;
      this.surroundings.onSearch?.(answeredAtMs - this.searchesStartedMs);
    }
    for (const peer of network.touched) {
      peer.touched = false;
      peer.behaviour.forgetSearches?.();
    }
    this.searching = [];
    network.touched = [];
  }

  advance(untilMs: number, limit: number): void {
    this.network.advance(untilMs, limit);
  }

  accept(envelope: Envelope, eventSeed: number): void {
    this.network.accept(envelope, eventSeed);
  }

  endRound(): RoundReport {
    const { ledger } = this.network;
    for (const peer of this.peers) {
      if (!peer?.online) continue;
      if (peer.acted) peer.endRound();
      ledger.peakMessages = Math.max(ledger.peakMessages, peer.loadMessages);
      ledger.peakBytes = Math.max(ledger.peakBytes, peer.loadBytes);
      peer.loadMessages = 0;
      peer.loadBytes = 0;
    }
    return this.network.endRound();
  }

  /** Peers that are offline or elsewhere do not answer. */
  ask(questions: readonly Question[]): Answer[] {
    return questions.flatMap((question) => {
      const peer = this.peers[question.peer];
      return peer?.online ? [this.answerer.answer(peer, question)] : [];
    });
  }

  private admit({ peer: id, contacts, profile }: Arrival, round: number): void {
    const { settings } = this;
    const returning = this.peers[id];
    const resident = profile ? { profile, links: contacts, role: 0 } : this.residents.get(id);
    if (returning !== undefined) {
      returning.online = true;
    } else if (resident !== undefined) {
      this.peers[id] = new HostedPeer(this.network, {
        role: this.setup.roles[resident.role],
        profile: this.handOut(profile ?? revealedProfile(resident.profile, round, settings)),
        links: resident.links,
        contacts: contacts.length > 0 ? contacts : resident.links,
        random: new Random(settings.seed, 'peer', id, round),
        round,
      });
    }
  }

  private handOut(profile: Profile): Profile {
    return this.setup.audit?.isolate(profile) ?? profile;
  }

  /** A peer that brought its own ratings takes them with it. This host's peers share at most two copies of them. */
  private withdraw(id: number): void {
    const { decodedProfiles } = this.setup.catalogue;
    for (const copy of [this.peers[id], decodedProfiles.get(id)]) if (copy) withdrawProfile(copy.profile);
    decodedProfiles.delete(id);
    for (const peer of this.peers) peer?.behaviour.forget?.(id);
  }

  private revealRatings(round: number): void {
    for (const [id, resident] of this.residents) {
      const peer = this.peers[id];
      if (!peer?.online) continue;
      const profile = revealedProfile(resident.profile, round, this.settings);
      if (profile.items.length === peer.profile.items.length) continue;
      peer.profile = this.handOut(profile);
      peer.behaviour.profileChanged?.();
    }
  }
}
