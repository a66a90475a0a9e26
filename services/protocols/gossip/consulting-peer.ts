import type { Profile } from '../../recommender/profile.js';
import { byOwner } from '../parts/fetch.js';
import { ProfileStore, type Stored } from '../parts/profile-store.js';
import { Replies } from '../parts/replies.js';
import { Rota } from '../parts/rota.js';
import type { CommonSettings, Message, Peer, SamplingSettings, SettingsOf } from '../plugin.js';
import { Adviser, type Consult, newConsult } from './adviser.js';
import { Shortlist, type Survey } from './shortlist.js';

export interface ConsultingSettings {
  readonly consults: number;
  readonly randomEvery: number;
  readonly consultsServed: number;
  readonly quietRounds: number;
}

export const consultingSettings: SettingsOf<ConsultingSettings> = {
  consults: {
    default: 2,
    min: 1,
    max: 20,
    integer: true,
    description: 'Advisers asked each round while a peer is still finding neighbours; after that, one',
  },
  randomEvery: {
    default: 5,
    min: 1,
    max: 1000,
    integer: true,
    description: 'Once in this many rounds, one adviser is a random peer',
  },
  consultsServed: {
    default: 12,
    min: 1,
    max: 1000,
    integer: true,
    description: 'How many peers a popular one advises in a round, on average; never over four times as many',
  },
  quietRounds: {
    default: 0,
    min: 0,
    max: 1000,
    integer: true,
    description: 'A peer seeks spare profiles once its best k have stood this long; more finds those k on fewer bytes',
  },
};

export const CONSULTING_SAMPLING: SamplingSettings = { viewSize: 8, shuffleLength: 3 };

const NEWCOMER_ROUNDS = 3;
const NEWCOMER_EAGERNESS = 3;

/**
 * What `referral` and pull-only `vicinity` share, which is all but the form of the answer: a peer shows its profile to
 * its best peers in turn, says whom it knows, and asks for better. The store changes only at the round's end, so what
 * an adviser answers never depends on who acted first.
 */
export abstract class ConsultingPeer<Settings extends ConsultingSettings, Sent extends Message> {
  protected readonly store: ProfileStore;
  protected readonly shortlist: Shortlist;
  protected readonly adviser: Adviser;
  /** Profiles that have come from their owners in this round. */
  protected arrivals: Profile[] = [];
  /** The most rounds of searching behind this round's advice: its oldest adviser's, or its own. */
  protected adviceAge = 0;
  private readonly advisers: Rota;
  private readonly replies: Replies;
  private readonly atOnce: number;
  private asked: number[] = [];
  private settled = false;
  /** Whether this round's advice is still coming in. */
  private consulting = false;
  /** For how many rounds in a row it has held the best k that it knew of. */
  private roundsSettled = 0;

  constructor(
    protected readonly peer: Peer<Sent | Consult>,
    protected readonly settings: Settings & CommonSettings,
    { spare, atOnce }: { spare: number; atOnce: number },
  ) {
    this.store = new ProfileStore(peer, settings.k, settings.k + spare);
    this.shortlist = new Shortlist(this.store);
    this.adviser = new Adviser(peer, this.store, settings.consultsServed);
    this.advisers = new Rota(2 * settings.k);
    this.replies = new Replies(peer);
    this.atOnce = atOnce;
    peer.liveness.watch(this.store);
  }

  act(): void {
    const { peer } = this;
    // On clocks, slow advisers must neither hold up the fetching nor be asked ever more.
    if (this.consulting) this.conclude();
    if (this.replies.awaited > this.settings.consults) return;
    const survey = this.survey();
    this.consulting = true;
    this.adviceAge = peer.round;
    this.asked = [];
    this.settled = survey.settled;
    this.consult(survey, (peer.round + peer.id) % this.settings.randomEvery === 0 ? peer.randomPeers(1) : []);
    if (this.asked.length === 0) this.consulting = false;
  }

  endRound(): void {
    for (const profile of this.arrivals.sort(byOwner)) this.store.add(profile);
    this.arrivals = [];
    this.shortlist.forgetHeld();
  }

  forget(guest: number): void {
    this.arrivals = this.arrivals.filter(({ owner }) => owner !== guest);
    this.adviser.forgetDemand();
  }

  profileChanged(): void {
    this.store.rescore();
  }

  held(): readonly Stored[] {
    return this.store.entries;
  }

  /** One that hears from peers much older than itself has joined late, and can catch up at once from their stores. */
  protected get eagerness(): number {
    const { round } = this.peer;
    return round <= NEWCOMER_ROUNDS && this.adviceAge > round + NEWCOMER_ROUNDS ? NEWCOMER_EAGERNESS : 1;
  }

  protected survey(): Survey {
    return this.shortlist.survey(this.roundsSettled < this.settings.quietRounds);
  }

  /** Whether it will advise this asker, whose profile it then considers for its own store. */
  protected admits({ asker }: Consult): boolean {
    this.peer.countVisit();
    if (!this.adviser.accepts(asker.owner)) return false;
    this.arrivals.push(asker);
    return true;
  }

  protected takeAdvice(from: number, age: number, ids: readonly number[], scores: readonly number[]): void {
    if (this.replies.arrived(from) === 'unasked') return;
    this.peer.countAnswer();
    this.adviceAge = Math.max(this.adviceAge, age);
    this.shortlist.add(ids, scores);
    this.proceed();
  }

  /** Called when the round's last adviser has answered or stayed silent. */
  protected onceAdvised(): void {}

  private get consultsLeft(): number {
    return (this.settled ? 1 : this.settings.consults * this.eagerness) - this.asked.length;
  }

  private get isWaiting(): boolean {
    return this.asked.some((adviser) => this.replies.awaits(adviser));
  }

  private proceed(): void {
    if (!this.consulting || this.isWaiting) return;
    if (this.consultsLeft > 0) this.consult(this.survey(), []);
    if (!this.isWaiting) this.conclude();
  }

  private conclude(): void {
    this.consulting = false;
    if (this.settings.quietRounds > 0) {
      this.roundsSettled = this.shortlist.survey().settled ? this.roundsSettled + 1 : 0;
    }
    this.onceAdvised();
  }

  private consult({ best, floor }: Survey, first: readonly number[]): void {
    const { peer } = this;
    const consult = newConsult(peer.profile, this.shortlist.knownAbove(floor), floor);
    for (const adviser of this.chooseAdvisers(best, first)) {
      this.asked.push(adviser);
      peer.send(adviser, consult);
      this.replies.expect(adviser, () => this.proceed());
    }
  }

  /** The best peers whose turn it is, and random ones when those run out. */
  private chooseAdvisers(best: readonly number[], first: readonly number[]): number[] {
    const { asked } = this;
    const wanted = Math.min(this.atOnce, this.consultsLeft);
    const chosen = [...first];
    const isNew = (id: number): boolean => !asked.includes(id) && !chosen.includes(id);
    while (chosen.length < wanted) {
      const adviser = this.advisers.next(best);
      if (adviser === undefined || !isNew(adviser)) {
        return [...chosen, ...this.peer.randomPeers(wanted + asked.length).filter(isNew)].slice(0, wanted);
      }
      chosen.push(adviser);
    }
    return chosen;
  }
}
