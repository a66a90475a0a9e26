import { mix } from '../../../foundation/random.js';
import type { Profile } from '../../../recommender/profile.js';

/** Bounds the work of one reading of a popular key. */
const MAX_SCORED = 64;

/** The profiles that one node stores, each once however many keys it is under. It changes only at the round's end. */
export class KeyStore {
  readonly profiles = new Map<number, Profile>();
  /** By key and then by owner, the last round of the lease. */
  private readonly leases = new Map<number, Map<number, number>>();
  private readonly arrived = new Map<number, Profile>();
  private puts: { readonly key: number; readonly owner: number }[] = [];

  /** The copy with this many ratings, if it is here or has just come. */
  copyOf(owner: number, ratings: number): Profile | undefined {
    const copy = this.arrived.get(owner) ?? this.profiles.get(owner);
    return copy?.items.length === ratings ? copy : undefined;
  }

  put(key: number, profile: Profile): void {
    this.arrived.set(profile.owner, profile);
    this.puts.push({ key, owner: profile.owner });
  }

  /** Of a crowded key, a stretch that differs with the lot. */
  under(key: number, lot: number): Profile[] {
    const owners = [...(this.leases.get(key)?.keys() ?? [])];
    const start = (mix(key, lot) >>> 0) % owners.length;
    const chosen = owners.length <= MAX_SCORED ? owners : [...owners, ...owners].slice(start, start + MAX_SCORED);
    return chosen.map((owner) => this.profiles.get(owner) as Profile);
  }

  forget(guest: number): void {
    this.arrived.delete(guest);
    this.puts = this.puts.filter(({ owner }) => owner !== guest);
  }

  endRound(round: number, leaseRounds: number): void {
    const { leases, profiles, arrived } = this;
    for (const { key, owner } of this.puts.splice(0).sort((a, b) => a.owner - b.owner)) {
      leases.set(key, (leases.get(key) ?? new Map()).set(owner, round + leaseRounds));
    }
    for (const [owner, profile] of arrived) profiles.set(owner, profile);
    arrived.clear();
    const leased = new Set<number>();
    for (const [key, owners] of leases) {
      for (const [owner, lastRound] of owners) {
        if (lastRound > round) leased.add(owner);
        else owners.delete(owner);
      }
      if (owners.size === 0) leases.delete(key);
    }
    if (leased.size < profiles.size)
      for (const owner of profiles.keys()) if (!leased.has(owner)) profiles.delete(owner);
  }
}
