import { Liveness, type LivenessMessage } from '../layers/liveness.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { SearchingPeer } from './searching-peer.js';
import type { SearchMessage } from './tree-search.js';

type RandomMessage = SearchMessage | LivenessMessage;

export interface RandomSettings {
  readonly samples: number;
}

class RandomPeer extends SearchingPeer implements Behaviour<RandomMessage> {
  private readonly liveness: Liveness;

  constructor(
    private readonly peer: Peer<RandomMessage>,
    private readonly settings: RandomSettings & CommonSettings,
  ) {
    super(peer, settings, []);
    this.liveness = new Liveness(peer, this.store);
  }

  act(): void {
    this.liveness.act();
    this.search.start(1, this.peer.randomPeers(this.settings.samples));
  }

  receive(from: number, message: RandomMessage): void {
    if (message.type === 'Ping' || message.type === 'Pong') this.liveness.receive(from, message);
    else this.search.receive(from, message);
  }

  endRound(): void {
    this.liveness.endRound();
    this.store.evict((entry) => entry.suspected);
  }

  override links(): readonly number[] {
    return this.store.neighbours();
  }
}

/** The control: each round, compare with fresh random peers and keep the best. */
export const random: Protocol<RandomSettings, RandomMessage> = {
  kind: 'protocol',
  name: 'random',
  schema: 'import "topk.proto"; import "liveness.proto";',
  settings: {
    samples: { default: 90, min: 1, max: 1000, integer: true, description: 'How many peers it asks each round' },
  },
  // The view must renew itself between rounds, or the control would keep asking the same peers.
  sampling: ({ samples }) => ({ viewSize: 2 * samples + 10, shuffleLength: 2 * samples + 10 }),
  create: (peer, settings) => new RandomPeer(peer, settings),
};
