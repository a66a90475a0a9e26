import { BestFirst } from '../../recommender/best-first.js';
import { bySimilarity, type Profile } from '../../recommender/profile.js';
import { byOwner } from '../parts/fetch.js';
import { Replies } from '../parts/replies.js';
import type { Behaviour, Peer } from '../plugin.js';
import { type FailureDetector, type LivenessSettings, type Watched, WatchedIds, type Watchlist } from './watchlist.js';

export type LivenessMessage =
  | { readonly type: 'Ping'; readonly ratings: number; readonly ownRatings: number }
  | { readonly type: 'Pong'; readonly profile: Profile | null };

const PONG: LivenessMessage = { type: 'Pong', profile: null };
/** One lost message must not cost a neighbour. */
const ATTEMPTS = 3;
const ALERT_FACTOR = 10;
const ALERT_ROUNDS = 12;
/** How often a peer beyond the first k is checked, beside one of those. */
const RESERVE_URGENCY = 1 / 6;

/**
 * Finds dead peers by their silence, notices their return, and refreshes profiles that have grown. It pings the peer
 * heard from least recently each round, and several for a while after a change, so a calm network pays almost nothing.
 * Open pings count against the next round's, so slow links get fewer.
 */
export class Liveness implements FailureDetector {
  private readonly replies: Replies;
  private readonly pings: number;
  /** Follows the protocol's links and profiles, until it names a watchlist of its own. */
  private followed: WatchedIds | undefined;
  private watchlist: Watchlist;
  private planned: readonly number[] = [];
  /** Peers that answered no attempt, and the rounds in which the first was made and the last ran out. */
  private silent: { id: number; askedRound: number; missedRound: number }[] = [];
  private grown: Profile[] = [];
  private alertUntilRound = 0;

  constructor(
    private readonly peer: Peer<LivenessMessage>,
    { pings = 1 }: LivenessSettings,
    k: number,
  ) {
    this.replies = new Replies(peer);
    this.pings = pings;
    this.followed = new WatchedIds(k);
    this.watchlist = this.followed;
  }

  get alerted(): boolean {
    return this.peer.round < this.alertUntilRound;
  }

  alert(): void {
    this.alertUntilRound = this.peer.round + ALERT_ROUNDS;
  }

  watch(watchlist: Watchlist): void {
    this.followed = undefined;
    this.watchlist = watchlist;
  }

  suspects(id: number): boolean {
    return this.entryOf(id)?.suspected ?? false;
  }

  act(): void {
    for (const id of this.planned) {
      const entry = this.entryOf(id);
      if (entry === undefined || this.replies.awaits(id)) continue;
      entry.pingedRound = this.peer.round;
      this.ping(id, entry, entry.suspected ? 1 : ATTEMPTS);
    }
  }

  receive(from: number, message: LivenessMessage): void {
    const { peer } = this;
    const entry = this.entryOf(from);
    if (message.type === 'Ping') {
      const { ratings, ownRatings } = message;
      if (entry && (entry.profile?.items.length ?? ownRatings) === ownRatings) entry.heardRound = peer.round;
      const isStale = ratings > 0 && ratings !== peer.profile.items.length;
      peer.send(from, isStale ? { type: 'Pong', profile: peer.profile } : PONG);
      return;
    }
    this.replies.arrived(from);
    if (entry) entry.heardRound = peer.round;
    if (message.profile) this.grown.push(message.profile);
  }

  /** Applies what the round showed. */
  endRound(): void {
    if (this.silent.length > 0) this.judgeSilent();
    if (this.grown.length > 0) {
      for (const profile of this.grown.sort(byOwner)) this.watchlist.add?.(profile);
      this.grown = [];
      this.alert();
    }
    const { round } = this.peer;
    for (const entry of this.watchlist.entries) if (entry.heardRound === round) entry.suspected = false;
  }

  /** Plans the next pings now, so that they do not depend on who acts first. */
  afterRound(behaviour: Behaviour): void {
    if (this.followed) {
      const held = [...(behaviour.held?.() ?? [])].sort(bySimilarity);
      this.followed.replace([...(behaviour.links?.() ?? []), ...held.map(({ profile }) => profile.owner)]);
    }
    const { round } = this.peer;
    const { entries, owners, k } = this.watchlist;
    const allowed = (this.alerted ? ALERT_FACTOR : 1) * this.pings;
    const overdue = new BestFirst(Math.max(0, allowed - this.replies.awaited));
    for (let place = 0, ahead = 0; place < entries.length; place++) {
      const { heardRound, pingedRound, suspected } = entries[place];
      const urgency = ahead < k ? 1 : RESERVE_URGENCY;
      if (heardRound < round) overdue.offer(place, (round + 1 - Math.max(heardRound, pingedRound)) * urgency);
      if (!suspected) ahead++;
    }
    this.planned = overdue.ids.map((place) => owners[place]);
  }

  private judgeSilent(): void {
    const { round } = this.peer;
    const { graceRounds } = this.replies;
    this.silent = this.silent.filter(({ id, askedRound, missedRound }) => {
      const entry = this.entryOf(id);
      if (entry === undefined || entry.suspected || entry.heardRound >= askedRound) return false;
      if (round < missedRound + graceRounds) return true;
      entry.suspected = true;
      this.alert();
      return false;
    });
  }

  private entryOf(id: number): Watched | undefined {
    const place = this.watchlist.owners.indexOf(id);
    return place < 0 ? undefined : this.watchlist.entries[place];
  }

  private ping(id: number, entry: Watched, attemptsLeft: number): void {
    const { peer } = this;
    peer.send(id, { type: 'Ping', ratings: entry.profile?.items.length ?? 0, ownRatings: peer.profile.items.length });
    this.replies.expect(id, () => {
      if (attemptsLeft > 1) this.ping(id, entry, attemptsLeft - 1);
      else if (!entry.suspected) this.silent.push({ id, askedRound: entry.pingedRound, missedRound: peer.round });
    });
  }
}
