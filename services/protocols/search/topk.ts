import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { SEARCHES_BEFORE_EVICTION } from './query.js';
import { SearchingPeer } from './searching-peer.js';
import type { SearchMessage } from './tree-search.js';

class TopkPeer extends SearchingPeer implements Behaviour<SearchMessage> {
  constructor(
    private readonly peer: Peer<SearchMessage>,
    private readonly settings: CommonSettings,
  ) {
    super(peer, settings, peer.links);
  }

  act(): void {
    this.search.start(this.settings.ttl);
  }

  receive(from: number, message: SearchMessage): void {
    this.search.receive(from, message);
  }

  endRound(): void {
    this.store.evict((entry) => entry.heardRound <= this.peer.round - SEARCHES_BEFORE_EVICTION);
  }
}

/** Hierarchical top-k on the static overlay: the "Gnutella" of the paper's figures. */
export const topk: Protocol<object, SearchMessage> = {
  kind: 'protocol',
  name: 'topk',
  schema: 'import "topk.proto";',
  create: (peer, settings) => new TopkPeer(peer, settings),
};
