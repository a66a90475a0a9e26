import type { Profile } from '../../recommender/profile.js';
import { byOwner } from '../parts/fetch.js';
import type { Behaviour, CommonSettings, Peer } from '../plugin.js';
import { type Consult, scoreOf } from './adviser.js';
import { ConsultingPeer, type ConsultingSettings } from './consulting-peer.js';

export type PullMessage =
  Consult | { readonly type: 'Pulled'; readonly entries: readonly Profile[]; readonly age: number };

export interface PullSettings extends ConsultingSettings {
  readonly gossipLength: number;
  readonly spareEntries: number;
  readonly patience: number;
}

/** Vicinity with each of `referral`'s savings but one: an adviser answers with profiles, not with names. */
export class PullingPeer extends ConsultingPeer<PullSettings, PullMessage> implements Behaviour<PullMessage> {
  private copies: Profile[] = [];

  constructor(peer: Peer<PullMessage>, settings: PullSettings & CommonSettings) {
    // One adviser at a time, or two would send the same profile.
    super(peer, settings, { spare: settings.spareEntries, atOnce: 1 });
  }

  receive(from: number, message: PullMessage): void {
    // A peer of another role may send any other message of the schema.
    if (message.type === 'Consult') {
      const entries = this.admits(message) ? this.closestTo(message) : [];
      this.peer.send(from, { type: 'Pulled', entries, age: this.peer.round });
    } else if (message.type === 'Pulled') {
      this.takeProfiles(from, message.age, message.entries);
    }
  }

  override endRound(): void {
    this.shortlist.clear();
    for (const profile of this.copies.sort(byOwner)) this.store.addCopy(profile);
    this.copies = [];
    super.endRound();
  }

  private takeProfiles(from: number, age: number, entries: readonly Profile[]): void {
    const { peer } = this;
    for (const profile of entries) (profile.owner === from ? this.arrivals : this.copies).push(profile);
    const ids = entries.map(({ owner }) => owner);
    const scores = entries.map((profile) => scoreOf(peer.similarity(peer.profile, profile)));
    this.takeAdvice(from, age, ids, scores);
  }

  /** A young adviser's profiles are mostly outdone by later ones, so the number sent grows with its age. */
  private closestTo(consult: Consult): Profile[] {
    const { peer, settings, store } = this;
    const count = Math.min(settings.gossipLength, Math.ceil(peer.round / settings.patience));
    const { ids } = this.adviser.bestFor(consult, count);
    return ids.map((id) => store.get(id)?.profile ?? peer.profile);
  }
}
