import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import { byOwner } from '../parts/fetch.js';
import type { ProfileStore, Stored } from '../parts/profile-store.js';
import { Replies } from '../parts/replies.js';
import type { Peer } from '../plugin.js';

export type LivenessMessage =
  | { readonly type: 'Ping'; readonly ratings: number; readonly ownRatings: number }
  | { readonly type: 'Pong'; readonly profile: Profile | null };

const PONG: LivenessMessage = { type: 'Pong', profile: null };
/** One lost message must not cost a neighbour. */
const ATTEMPTS = 3;
const CALM_PINGS = 1;
const ALERT_PINGS = 10;
const ALERT_ROUNDS = 12;
/** How often a profile beyond the neighbours is checked, beside one of theirs. */
const RESERVE_URGENCY = 1 / 6;

/**
 * Finds dead peers by their silence, notices their return, and refreshes profiles that have grown. It pings the peer
 * heard from least recently each round, and several for a while after a change, so a calm network pays almost nothing.
 */
export class Liveness {
  private readonly replies: Replies;
  private planned: readonly Stored[] = [];
  private silent: Stored[] = [];
  private grown: Profile[] = [];
  private alertUntilRound = 0;

  constructor(
    private readonly peer: Peer<LivenessMessage>,
    private readonly store: ProfileStore,
  ) {
    this.replies = new Replies(peer);
  }

  act(): void {
    for (const entry of this.planned) {
      entry.pingedRound = this.peer.round;
      this.ping(entry, entry.suspected ? 1 : ATTEMPTS);
    }
  }

  receive(from: number, message: LivenessMessage): void {
    const { peer, store } = this;
    if (message.type === 'Ping') {
      const entry = store.get(from);
      if (entry?.profile.items.length === message.ownRatings) entry.heardRound = peer.round;
      peer.send(from, message.ratings === peer.profile.items.length ? PONG : { type: 'Pong', profile: peer.profile });
      return;
    }
    this.replies.arrived(from);
    store.heard(from);
    if (message.profile) this.grown.push(message.profile);
  }

  get alerted(): boolean {
    return this.peer.round < this.alertUntilRound;
  }

  /** Something suggests that peers are leaving or changing. */
  alert(): void {
    this.alertUntilRound = this.peer.round + ALERT_ROUNDS;
  }

  /** Applies what the round showed, and plans the next pings now so that they do not depend on who acts first. */
  endRound(): void {
    if (this.silent.length + this.grown.length > 0) {
      for (const entry of this.silent) entry.suspected = true;
      for (const profile of this.grown.sort(byOwner)) this.store.add(profile);
      this.silent = [];
      this.grown = [];
      this.alert();
    }
    const { round } = this.peer;
    const { entries, k } = this.store;
    const overdue = new BestFirst(this.alerted ? ALERT_PINGS : CALM_PINGS);
    for (let place = 0, ahead = 0; place < entries.length; place++) {
      const entry = entries[place];
      if (entry.heardRound === round) entry.suspected = false;
      else
        overdue.offer(
          place,
          (round + 1 - Math.max(entry.heardRound, entry.pingedRound)) * (ahead < k ? 1 : RESERVE_URGENCY),
        );
      if (!entry.suspected) ahead++;
    }
    this.planned = overdue.ids.map((place) => entries[place]);
  }

  private ping(entry: Stored, attemptsLeft: number): void {
    const { peer } = this;
    const { owner, items } = entry.profile;
    peer.send(owner, { type: 'Ping', ratings: items.length, ownRatings: peer.profile.items.length });
    this.replies.expect(owner, () => {
      if (attemptsLeft > 1) this.ping(entry, attemptsLeft - 1);
      else if (!entry.suspected) this.silent.push(entry);
    });
  }
}
