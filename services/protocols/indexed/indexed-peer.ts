import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import { scoreOf } from '../gossip/adviser.js';
import { byOwner, type FetchMessage } from '../parts/fetch.js';
import { ProfileStore } from '../parts/profile-store.js';
import type { Acquaintance, CommonSettings, Matches, Message, Peer, SettingsOf } from '../plugin.js';

export type LeadMessage = FetchMessage | { readonly type: 'Introduction'; readonly score: number };

export interface IndexedSettings {
  readonly spareProfiles: number;
}

export const indexedSettings: SettingsOf<IndexedSettings> = {
  spareProfiles: {
    default: 36,
    min: 0,
    max: 10_000,
    integer: true,
    description: 'How many profiles a peer keeps beyond its k neighbours, to predict from',
  },
};

const ATTEMPTS = 2;
/** However little has been searched, this share of the store is filled, so that there is something to predict from. */
const LEAST_FILLED = 0.1;

/**
 * What `superpeer` and `pipecf` share: an index elsewhere names leads with their scores, and the peer fetches the best
 * from their owners. Leads and profiles are taken in at the round's end, so nothing depends on who acted first.
 */
export abstract class IndexedPeer<Settings extends IndexedSettings, Sent extends Message> {
  protected readonly store: ProfileStore;
  private readonly capacity: number;
  private readonly leads = new Map<number, { score: number; attempts: number }>();
  private readonly named = new Map<number, number>();
  private arrivals: Profile[] = [];

  constructor(
    protected readonly peer: Peer<Sent | LeadMessage>,
    protected readonly settings: Settings & CommonSettings,
  ) {
    this.capacity = settings.k + settings.spareProfiles;
    this.store = new ProfileStore(peer, settings.k, this.capacity);
    peer.liveness.watch(this.store);
  }

  held(): readonly Acquaintance[] {
    return this.store.entries;
  }

  endRound(): void {
    const { store, leads } = this;
    for (const profile of this.arrivals.splice(0).sort(byOwner)) {
      store.add(profile);
      leads.delete(profile.owner);
      this.named.delete(profile.owner);
    }
    for (const [id, score] of this.named) if (!leads.has(id)) leads.set(id, { score, attempts: 0 });
    this.named.clear();
    const floor = this.floor();
    for (const [id, { score, attempts }] of leads) {
      if (score < floor || attempts === ATTEMPTS || store.owners.includes(id)) leads.delete(id);
    }
  }

  profileChanged(): void {
    this.store.rescore();
  }

  forget(guest: number): void {
    this.named.delete(guest);
    this.arrivals = this.arrivals.filter(({ owner }) => owner !== guest);
  }

  /** The score that a lead must beat to get a place in the store, or to replace a suspected neighbour. */
  protected floor(): number {
    const { capacity, settings } = this;
    const lowest = (count: number, withSuspected: boolean): number =>
      this.best(count, withSuspected).scores[count - 1] ?? 0;
    return Math.min(lowest(capacity, true), lowest(settings.k, false));
  }

  protected takeLeads({ ids, scores }: Matches): void {
    for (const [place, id] of ids.entries()) {
      if (!this.store.owners.includes(id)) this.named.set(id, Math.max(scores[place], this.named.get(id) ?? 0));
    }
  }

  /** With a share of the index searched, that share of the best known will keep their places, and are worth fetching. */
  protected fetchLeads(shareSearched: number): void {
    const places = Math.ceil(this.capacity * Math.min(1, Math.max(LEAST_FILLED, shareSearched)));
    for (const id of this.leads.size === 0 ? [] : this.best(places, false).ids) {
      const lead = this.leads.get(id);
      if (lead === undefined) continue;
      lead.attempts++;
      this.peer.send(id, { type: 'Introduction', score: lead.score });
    }
  }

  protected receiveLead(from: number, message: LeadMessage): void {
    const { peer } = this;
    if (message.type === 'ProfileReply') {
      peer.countAnswer();
      this.arrivals.push(message.profile);
      return;
    }
    if (message.type === 'Introduction') this.takeLeads({ ids: [from], scores: [message.score] });
    peer.send(from, { type: 'ProfileReply', profile: peer.profile });
  }

  private best(count: number, withSuspected: boolean): BestFirst {
    const best = new BestFirst(count);
    for (const { profile, similarity, suspected } of this.store.entries) {
      if (withSuspected || !suspected) best.offer(profile.owner, scoreOf(similarity));
    }
    for (const [id, { score }] of this.leads) best.offer(id, score);
    return best;
  }
}
