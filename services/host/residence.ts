import { Random } from '../foundation/random.js';
import type { Profile } from '../recommender/profile.js';
import { withdrawProfile } from '../wire/profile-codec.js';
import type { Arrival, Change, Resident } from './contract.js';
import { HostedPeer } from './hosted-peer.js';
import type { Network } from './network/network.js';
import { revealedProfile } from './reveal.js';
import type { Setup } from './setup.js';

/** Brings a host's peers to life and ends them, and hands them their ratings. */
export class Residence {
  private readonly residents: Map<number, Resident>;
  private revealedRound = 0;

  constructor(
    private readonly setup: Setup,
    residents: readonly Resident[],
    private readonly network: Network,
    /** By id; undefined for a peer that is elsewhere or has no state. */
    private readonly peers: (HostedPeer | undefined)[],
  ) {
    this.residents = new Map(residents.map((resident) => [resident.profile.owner, resident]));
  }

  apply({ leaving, erased, joining, split }: Change, round: number): void {
    const { population, revealRounds } = this.setup.settings;
    if (split) this.network.transit.conditions.sides = split.sides;
    for (const id of [...leaving, ...erased]) {
      const peer = this.peers[id];
      if (peer !== undefined) peer.online = false;
    }
    for (const id of erased) {
      if (id >= population) this.withdraw(id);
      this.peers[id] = undefined;
    }
    for (const arrival of joining) this.admit(arrival, round);
    if (round > this.revealedRound && this.revealedRound < revealRounds) {
      for (const id of this.residents.keys()) this.reveal(id, round);
      this.revealedRound = round;
    }
  }

  private admit({ peer: id, contacts, profile }: Arrival, round: number): void {
    const { settings, roles } = this.setup;
    const returning = this.peers[id];
    const resident = profile ? { profile, links: contacts, role: 0 } : this.residents.get(id);
    if (returning !== undefined) {
      returning.online = true;
      this.reveal(id, round);
      this.network.wake(returning);
    } else if (resident !== undefined) {
      this.peers[id] = new HostedPeer(this.network, {
        role: roles[resident.role],
        profile: this.handOut(profile ?? revealedProfile(resident.profile, round, settings)),
        links: resident.links,
        contacts: contacts.length > 0 ? contacts : resident.links,
        random: new Random(settings.seed, 'peer', id, round),
        timeoutMs: settings.network.timeoutMs,
        round,
      });
    }
  }

  private reveal(id: number, round: number): void {
    const [peer, resident] = [this.peers[id], this.residents.get(id)];
    if (!peer?.online || resident === undefined) return;
    const profile = revealedProfile(resident.profile, round, this.setup.settings);
    if (profile.items.length === peer.profile.items.length) return;
    peer.profile = this.handOut(profile);
    peer.behaviour.profileChanged?.();
  }

  private handOut(profile: Profile): Profile {
    return this.setup.audit?.handOut(profile) ?? profile;
  }

  /** A peer that brought its own ratings takes them with it. This host's peers share at most two copies of them. */
  private withdraw(id: number): void {
    const { decodedProfiles } = this.setup.catalogue;
    for (const copy of [this.peers[id], decodedProfiles.get(id)]) if (copy) withdrawProfile(copy.profile);
    decodedProfiles.delete(id);
    for (const peer of this.peers) peer?.forget(id);
  }
}
