import type { Profile } from '../../recommender/profile.js';
import { byOwner, type FetchMessage, PROFILE_REQUEST } from '../parts/fetch.js';
import { ProfileStore, type Stored } from '../parts/profile-store.js';
import { Replies } from '../parts/replies.js';
import { Rota } from '../parts/rota.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { Adviser, type AdviserSettings, type Consult, NO_REFERRALS, newConsult, type Referrals } from './adviser.js';
import { Shortlist } from './shortlist.js';

type ReferralMessage = Consult | Referrals | FetchMessage;

export interface ReferralSettings extends AdviserSettings {
  readonly spareProfiles: number;
  readonly consults: number;
  readonly randomEvery: number;
  readonly patience: number;
}

const NEWCOMER_ROUNDS = 3;
const NEWCOMER_EAGERNESS = 3;

class ReferralPeer implements Behaviour<ReferralMessage> {
  private readonly store: ProfileStore;
  private readonly shortlist: Shortlist;
  private readonly adviser: Adviser;
  private readonly advisers: Rota;
  private readonly replies: Replies;
  /** One that joins a network which is already running can catch up at once, from the others' full stores. */
  private readonly newcomerUntilRound: number;
  private arrivals: Profile[] = [];

  constructor(
    private readonly peer: Peer<ReferralMessage>,
    private readonly settings: ReferralSettings & CommonSettings,
  ) {
    this.store = new ProfileStore(peer, settings.k, settings.k + settings.spareProfiles);
    this.shortlist = new Shortlist(this.store);
    this.adviser = new Adviser(peer, this.store, settings);
    peer.liveness.watch(this.store);
    this.advisers = new Rota(2 * settings.k);
    this.replies = new Replies(peer);
    this.newcomerUntilRound = peer.round > 1 ? peer.round + NEWCOMER_ROUNDS : 0;
  }

  act(): void {
    const { peer, shortlist } = this;
    const { best, floor, settled } = shortlist.survey();
    const consult = newConsult(peer.profile, shortlist.knownAbove(floor), floor);
    for (const adviser of this.chooseAdvisers(best, settled)) {
      peer.send(adviser, consult);
      this.replies.expect(adviser, () => this.fetchOnceAdvised());
    }
  }

  receive(from: number, message: ReferralMessage): void {
    const { peer } = this;
    switch (message.type) {
      case 'Consult':
        peer.send(from, this.serve(message));
        break;
      case 'Referrals':
        if (!this.replies.arrived(from)) break;
        peer.countAnswer();
        this.shortlist.add(message);
        this.fetchOnceAdvised();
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

  endRound(): void {
    for (const profile of this.arrivals.sort(byOwner)) this.store.add(profile);
    this.arrivals = [];
    this.shortlist.forgetHeld();
  }

  profileChanged(): void {
    this.store.rescore();
  }

  held(): readonly Stored[] {
    return this.store.entries;
  }

  private get eagerness(): number {
    return this.peer.round < this.newcomerUntilRound ? NEWCOMER_EAGERNESS : 1;
  }

  private chooseAdvisers(best: readonly number[], settled: boolean): number[] {
    const { peer, settings } = this;
    const wanted = settled ? 1 : settings.consults * this.eagerness;
    const chosen = (peer.round + peer.id) % settings.randomEvery === 0 ? peer.randomPeers(1) : [];
    while (chosen.length < wanted) {
      const adviser = this.advisers.next(best);
      if (adviser === undefined || chosen.includes(adviser)) {
        return [...new Set([...chosen, ...peer.randomPeers(wanted)])].slice(0, wanted);
      }
      chosen.push(adviser);
    }
    return chosen;
  }

  private serve(consult: Consult): Referrals {
    this.peer.countVisit();
    if (!this.adviser.accepts(consult.asker.owner)) return NO_REFERRALS;
    this.arrivals.push(consult.asker);
    return this.adviser.refer(consult);
  }

  /** Early leads are mostly outdone by later ones, so the number fetched grows with the network's age. */
  private fetchOnceAdvised(): void {
    const { peer, settings } = this;
    if (this.replies.awaited > 0) return;
    const allowance = Math.floor((this.eagerness * peer.round) / settings.patience);
    for (const id of this.shortlist.take(allowance)) peer.send(id, PROFILE_REQUEST);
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
    consults: {
      default: 2,
      min: 1,
      max: 20,
      integer: true,
      description: 'Advisers asked each round while a peer is still finding neighbours; after that, one',
    },
    referrals: { default: 10, min: 1, max: 200, integer: true, description: 'The most peers that an adviser names' },
    randomEvery: {
      default: 5,
      min: 1,
      max: 1000,
      integer: true,
      description: 'Once in this many rounds, one adviser is a random peer',
    },
    patience: {
      default: 6,
      min: 0.01,
      max: 100,
      description: 'In round r a peer fetches up to r / patience profiles; less takes fewer rounds and more bytes',
    },
    consultsServed: {
      default: 12,
      min: 1,
      max: 1000,
      integer: true,
      description: 'How many peers a popular one advises in a round, on average; never over four times as many',
    },
  },
  hops: () => 1,
  sampling: () => ({ viewSize: 8, shuffleLength: 3 }),
  liveness: () => ({}),
  create: (peer, settings) => new ReferralPeer(peer, settings),
};
