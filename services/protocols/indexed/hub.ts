import { mix } from '../../foundation/random.js';
import type { Profile } from '../../recommender/profile.js';
import { byOwner } from '../parts/fetch.js';
import { bestMatches } from '../parts/matches.js';
import type { Matches, Peer } from '../plugin.js';
import type { SuperList, Supers } from './super-list.js';

export interface ClientQuery {
  readonly type: 'ClientQuery';
  readonly profile: Profile | null;
  readonly floor: number;
  readonly fanout: number;
  readonly after: number;
}

export interface ClientReply {
  readonly type: 'ClientReply';
  readonly version: number;
  readonly isFull: boolean;
  readonly after: number;
  readonly supers: number;
  readonly isSettled: boolean;
}

export interface SuperQuery {
  readonly type: 'SuperQuery';
  readonly asker: Profile;
  readonly floor: number;
}

export type HubMessage = ClientQuery | ClientReply | SuperQuery | Supers | ({ readonly type: 'Matches' } & Matches);

/** A client that has not queried for this long has gone. */
const LEASE_ROUNDS = 4;
/** By then nearly every client has found a super-peer. */
const SETTLING_ROUNDS = 5;
const SETTLED_GROWTH = 1.02;
const SUPERS_NAMED = 3;

export function versionOf({ items }: Profile): number {
  return items.length + 1;
}

/** A super-peer's service: the index of its clients' profiles, and its place among the other super-peers. */
export class Hub {
  private readonly index = new Map<number, { profile: Profile; heardRound: number }>();
  /** Enter the index at the round's end, so that an answer never depends on who acted first. */
  private readonly joining = new Map<number, Profile>();
  private knownBefore = 0;
  private rounds = 0;
  private isSettled = false;

  constructor(
    private readonly peer: Peer<HubMessage>,
    private readonly supers: SuperList,
    private readonly maxClients: number,
  ) {}

  get profiles(): Profile[] {
    return Array.from(this.index.values(), ({ profile }) => profile);
  }

  /** Swaps lists with another super-peer, and with two while its own still grows. */
  gossip(): void {
    const { peer, supers } = this;
    for (const id of peer.random.sample(supers.ids, this.isSettled ? 1 : 2)) peer.send(id, this.wholeList(true));
  }

  wholeList(isSwap: boolean): Supers {
    return this.supers.message([this.peer.id, ...this.supers.ids], isSwap);
  }

  /** Itself and a few others, which differ from asker to asker so that clients spread. */
  shortList(asker: number): Supers {
    const { peer, supers } = this;
    const after = supers.ids[(mix(peer.id, asker) >>> 0) % supers.ids.length];
    return supers.message([peer.id, ...supers.following(after, SUPERS_NAMED)]);
  }

  serve(client: number, query: ClientQuery): ClientReply {
    const { peer, index, joining } = this;
    const entry = index.get(client);
    const isFull = entry === undefined && index.size >= this.maxClients;
    const asker = query.profile ?? joining.get(client) ?? entry?.profile;
    if (entry) entry.heardRound = peer.round;
    if (query.profile && !isFull) joining.set(client, query.profile);
    if (isFull) peer.send(client, this.shortList(client));
    if (asker) this.answer(asker, query.floor);
    return this.flood(asker, query, isFull);
  }

  /** Passes a query on to the next super-peers. Until its list has settled, a round of them would miss many. */
  flood(asker: Profile | undefined, { floor, fanout, after }: ClientQuery, isFull = false): ClientReply {
    const { peer, supers, isSettled } = this;
    const others = asker ? supers.following(after, isSettled ? fanout : 1) : [];
    const message = asker && ({ type: 'SuperQuery', asker, floor } as const);
    if (message) for (const id of others) peer.send(id, message);
    const version = asker ? versionOf(asker) : 0;
    return {
      type: 'ClientReply',
      version,
      isFull,
      after: others.at(-1) ?? after,
      supers: supers.ids.length,
      isSettled,
    };
  }

  answer(asker: Profile, floor: number): void {
    const matches = this.matchesFor(asker, floor);
    this.peer.countVisit();
    if (matches.ids.length > 0) this.peer.send(asker.owner, { type: 'Matches', ...matches });
  }

  matchesFor(asker: Profile, floor: number): Matches {
    return bestMatches(this.peer, asker, [this.peer.profile, ...this.profiles], { floor });
  }

  endRound(): void {
    const { index, joining, peer, supers } = this;
    for (const [client, { heardRound }] of index) if (peer.round - heardRound >= LEASE_ROUNDS) index.delete(client);
    for (const profile of [...joining.values()].sort(byOwner)) {
      if (index.has(profile.owner) || index.size < this.maxClients) {
        index.set(profile.owner, { profile, heardRound: peer.round });
      }
    }
    joining.clear();
    this.isSettled ||= ++this.rounds >= SETTLING_ROUNDS && supers.ids.length <= SETTLED_GROWTH * this.knownBefore;
    this.knownBefore = supers.ids.length;
  }

  forget(guest: number): void {
    this.joining.delete(guest);
  }
}
