import { BestFirst } from '../../recommender/best-first.js';
import type { ProfileStore } from '../parts/profile-store.js';
import { scoreOf } from './adviser.js';

export interface Survey {
  /** The best k, held or not. */
  readonly best: readonly number[];
  /** The score that a lead must reach. */
  readonly floor: number;
  readonly settled: boolean;
}

/** The best peers that a peer knows of: those in its store, and leads that are not there yet. */
export class Shortlist {
  private readonly leads: BestFirst;

  constructor(private readonly store: ProfileStore) {
    this.leads = new BestFirst(store.k);
  }

  add(ids: readonly number[], scores: readonly number[]): void {
    for (let i = 0; i < ids.length; i++) {
      if (!this.leads.ids.includes(ids[i]) && !this.store.owners.includes(ids[i])) this.leads.offer(ids[i], scores[i]);
    }
  }

  /**
   * A peer is settled when it holds the best k that it knows of, and is not `improving` on them. Until then, nothing
   * less than those is worth having; from then on, anything that the store would keep.
   */
  survey(improving = false): Survey {
    const { store, leads } = this;
    const best = new BestFirst(store.k);
    for (const { profile, similarity, suspected } of store.entries) {
      if (!suspected && !best.offer(profile.owner, scoreOf(similarity))) break;
    }
    let taken = 0;
    while (taken < leads.ids.length && best.offer(leads.ids[taken], leads.scores[taken])) taken++;
    const kthScore = best.ids.length < store.k ? 0 : best.scores[store.k - 1];
    const settled = !improving && taken === 0 && kthScore > 0;
    return { best: best.ids, floor: settled ? scoreOf(store.weakest()?.similarity ?? 0) : kthScore, settled };
  }

  /** Those that an adviser need not name. */
  knownAbove(floor: number): number[] {
    const { entries, owners } = this.store;
    const below = entries.findIndex(({ similarity }) => scoreOf(similarity) <= floor);
    return owners.slice(0, below < 0 ? owners.length : below).concat(this.leads.ids);
  }

  /** Takes out the best leads to fetch. */
  take(count: number, floor: number): number[] {
    this.keep((_, score) => score >= floor);
    this.leads.scores.splice(0, count);
    return this.leads.ids.splice(0, count);
  }

  /** Forgets the leads whose profiles have arrived in some other way. */
  forgetHeld(): void {
    this.keep((id) => !this.store.owners.includes(id));
  }

  clear(): void {
    this.keep(() => false);
  }

  private keep(wanted: (id: number, score: number) => boolean): void {
    const { ids, scores } = this.leads;
    for (let place = ids.length - 1; place >= 0; place--) {
      if (wanted(ids[place], scores[place])) continue;
      ids.splice(place, 1);
      scores.splice(place, 1);
    }
  }
}
