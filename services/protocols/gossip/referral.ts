import { type FetchMessage, PROFILE_REQUEST } from '../parts/fetch.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import type { Consult } from './adviser.js';
import { CONSULTING_SAMPLING, ConsultingPeer, type ConsultingSettings, consultingSettings } from './consulting-peer.js';

export interface Referrals {
  readonly type: 'Referrals';
  readonly ids: readonly number[];
  readonly scores: readonly number[];
  readonly age: number;
}

type ReferralMessage = Consult | Referrals | FetchMessage;

export interface ReferralSettings extends ConsultingSettings {
  readonly spareProfiles: number;
  readonly referrals: number;
  readonly patience: number;
}

const NOBODY = { ids: [], scores: [] };

class ReferralPeer extends ConsultingPeer<ReferralSettings, ReferralMessage> implements Behaviour<ReferralMessage> {
  constructor(peer: Peer<ReferralMessage>, settings: ReferralSettings & CommonSettings) {
    super(peer, settings, { spare: settings.spareProfiles, atOnce: settings.consults });
  }

  receive(from: number, message: ReferralMessage): void {
    const { peer } = this;
    switch (message.type) {
      case 'Consult': {
        const { ids, scores } = this.admits(message) ? this.adviser.bestFor(message, this.settings.referrals) : NOBODY;
        peer.send(from, { type: 'Referrals', ids, scores, age: peer.round });
        break;
      }
      case 'Referrals':
        this.takeAdvice(from, message.age, message.ids, message.scores);
        break;
      case 'ProfileRequest':
        peer.countVisit();
        peer.send(from, { type: 'ProfileReply', profile: peer.profile });
        break;
      case 'ProfileReply':
        peer.countAnswer();
        this.arrivals.push(message.profile);
    }
  }

  /** Young advisers' leads are mostly outdone by later ones, so the number fetched grows with the advice's age. */
  protected override onceAdvised(): void {
    const allowance = Math.floor((this.eagerness * this.adviceAge) / this.settings.patience);
    for (const id of this.shortlist.take(allowance, this.survey().floor)) this.peer.send(id, PROFILE_REQUEST);
  }
}

/** Peers score the profiles that they hold for each other and pass on only names, so few profiles travel in vain. */
export const referral: Protocol<ReferralSettings, ReferralMessage> = {
  kind: 'protocol',
  name: 'referral',
  schema: 'import "referral.proto";',
  settings: {
    spareProfiles: {
      default: 36,
      min: 0,
      max: 10_000,
      integer: true,
      description: 'How many profiles a peer keeps beyond its k neighbours, to refer to and predict from',
    },
    ...consultingSettings,
    referrals: { default: 10, min: 1, max: 200, integer: true, description: 'The most peers that an adviser names' },
    patience: {
      default: 6,
      min: 0.01,
      max: 100,
      description:
        "A peer fetches up to age / patience profiles a round, by its own age or its advisers'; less takes fewer rounds and more bytes",
    },
  },
  hops: () => 1,
  sampling: () => CONSULTING_SAMPLING,
  liveness: () => ({}),
  create: (peer, settings) => new ReferralPeer(peer, settings),
};
