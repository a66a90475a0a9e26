import type { Protocol } from '../plugin.js';
import { CONSULTING_SAMPLING, consultingSettings } from './consulting-peer.js';
import { PullingPeer, type PullMessage, type PullSettings } from './vicinity-pull.js';
import { type SwapMessage, SwappingPeer, type SwapSettings } from './vicinity-swap.js';

export interface VicinitySettings extends PullSettings, SwapSettings {
  readonly pullOnly: boolean;
}

/** The usual gossip baseline (Voulgaris and van Steen): peers hand each other the profiles closest to them. */
export const vicinity: Protocol<VicinitySettings, PullMessage | SwapMessage> = {
  kind: 'protocol',
  name: 'vicinity',
  schema: 'import "vicinity.proto";',
  settings: {
    pullOnly: {
      default: true,
      description:
        'A peer says what it holds and gets only better profiles; false is the published form, where both sides send',
    },
    gossipLength: { default: 6, min: 1, max: 200, integer: true, description: 'The most profiles in one message' },
    spareEntries: {
      default: 36,
      min: 0,
      max: 1000,
      integer: true,
      description: 'How much longer than k the similarity view is',
    },
    randomProfiles: {
      default: 1,
      min: 1,
      max: 20,
      integer: true,
      description: 'Published form: random peers asked for their profile each round',
    },
    randomView: {
      default: 20,
      min: 1,
      max: 1000,
      integer: true,
      description: 'Published form: how many of those profiles are kept, to gossip from',
    },
    ...consultingSettings,
    quietRounds: { ...consultingSettings.quietRounds, default: 4 },
    patience: {
      default: 6,
      min: 0.01,
      max: 100,
      description:
        'Pull-only form: an adviser sends up to its age / patience profiles; less takes fewer rounds and more bytes',
    },
  },
  hops: () => 1,
  sampling: ({ pullOnly, randomProfiles }) =>
    pullOnly ? CONSULTING_SAMPLING : { viewSize: 4 + 4 * randomProfiles, shuffleLength: 2 + 2 * randomProfiles },
  liveness: () => ({}),
  create: (peer, settings) => (settings.pullOnly ? new PullingPeer(peer, settings) : new SwappingPeer(peer, settings)),
};
