import { ProfileStore, type Stored } from '../parts/profile-store.js';
import type { CommonSettings, Peer } from '../plugin.js';
import { type SearchMessage, TreeSearch } from './tree-search.js';

/** What `topk`, `community` and `random` share: a tree search that keeps the best k profiles. */
export abstract class SearchingPeer {
  protected readonly store: ProfileStore;
  protected readonly search: TreeSearch;

  constructor(peer: Peer<SearchMessage>, { k }: CommonSettings, links: readonly number[]) {
    this.store = new ProfileStore(peer, k);
    this.search = new TreeSearch(peer, this.store, k, links);
  }

  forgetSearches(areAllOver: boolean): void {
    this.search.forget(areAllOver);
  }

  profileChanged(): void {
    this.store.rescore();
  }

  held(): readonly Stored[] {
    return this.store.entries;
  }

  links(): readonly number[] {
    return this.search.links;
  }
}
