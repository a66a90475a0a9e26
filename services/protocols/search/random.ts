import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { SearchingPeer } from './searching-peer.js';
import type { SearchMessage } from './tree-search.js';

export interface RandomSettings {
  readonly samples: number;
}

class RandomPeer extends SearchingPeer implements Behaviour<SearchMessage> {
  constructor(
    private readonly peer: Peer<SearchMessage>,
    private readonly settings: RandomSettings & CommonSettings,
  ) {
    super(peer, settings, []);
    peer.liveness.watch(this.store);
  }

  act(): void {
    this.search.start(1, this.peer.randomPeers(this.settings.samples));
  }

  receive(from: number, message: SearchMessage): void {
    this.search.receive(from, message);
  }

  endRound(): void {
    this.store.evict((entry) => entry.suspected);
  }

  override links(): readonly number[] {
    return this.store.neighbours();
  }
}

/** The control: each round, compare with fresh random peers and keep the best. */
export const random: Protocol<RandomSettings, SearchMessage> = {
  kind: 'protocol',
  name: 'random',
  schema: 'import "topk.proto";',
  settings: {
    samples: { default: 90, min: 1, max: 1000, integer: true, description: 'How many peers it asks each round' },
  },
  hops: () => 1,
  // The view must renew itself between rounds, or the control would keep asking the same peers.
  sampling: ({ samples }) => ({ viewSize: 2 * samples + 10, shuffleLength: 2 * samples + 10 }),
  liveness: () => ({}),
  create: (peer, settings) => new RandomPeer(peer, settings),
};
