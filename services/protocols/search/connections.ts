import type { Watched } from '../layers/watchlist.js';
import { Replies } from '../parts/replies.js';
import type { Peer, SettingsOf } from '../plugin.js';
import { HostCache } from './host-cache.js';
import type { Query } from './query.js';

export type ConnectionMessage =
  | { readonly type: 'Connect' | 'Disconnect' }
  | { readonly type: 'ConnectReply'; readonly accepted: boolean; readonly hosts: readonly number[] };

export interface ConnectionSettings {
  readonly newcomerLinks: number;
}

export const CONNECTION_SCHEMA = 'import "connections.proto";';

export const connectionSettings: SettingsOf<ConnectionSettings> = {
  newcomerLinks: {
    default: 4,
    min: 1,
    max: 200,
    integer: true,
    description: 'A newcomer opens this many links, or as many as the topology gave it if that is more',
  },
};

const CONNECT: ConnectionMessage = { type: 'Connect' };
const DISCONNECT: ConnectionMessage = { type: 'Disconnect' };
/** In one round: how often a silent link is tried, and how many hosts are tried for an empty slot. */
const ATTEMPTS = 3;
/** How many links a peer accepts beyond those that it wants. */
const SPARE_SLOTS = 8;
const ROUNDS_BETWEEN_REDIALS = 4;
const SEARCHES_BEFORE_EVICTION = 3;

/**
 * A peer's two-way links, kept up as in Gnutella and with no regard to taste. A live link sends a query of its own every
 * round, so a calm overlay sends nothing more. A silent link is asked to connect again, which also mends one that only
 * this end knows of. If it refuses, or no message at all comes from it, a cached host takes its place. So a link that is
 * only congested stays. Links change only at the round's end, so no search depends on who acted first.
 */
export class Connections {
  links: readonly number[];
  private readonly wanted: number;
  /** The hops left in a query that has come through one other peer. */
  private readonly secondHopTtl: number;
  private readonly replies: Replies;
  private readonly cache: HostCache;
  /** Links that it opened itself, the latest last. */
  private standIns: number[];
  /** First contacts that fell silent. They are dialled again, or a healed partition would leave two overlays. */
  private lost: number[] = [];
  /** Links that sent no query of their own in the last round, and those of them that have sent nothing since. */
  private silent: readonly number[];
  private mute: readonly number[];
  private closing: readonly number[] = [];
  private news = new News();
  /** For each peer being dialled, what to do if it refuses. */
  private readonly dialled = new Map<number, () => void>();

  constructor(
    private readonly peer: Peer<ConnectionMessage>,
    settings: ConnectionSettings & { readonly ttl: number },
  ) {
    const { links, contacts } = peer;
    const isFounder = contacts.length === links.length && contacts.every((id, place) => id === links[place]);
    this.wanted = isFounder ? links.length : Math.max(links.length, settings.newcomerLinks);
    this.links = isFounder ? links : contacts.slice(0, this.wanted);
    this.cache = new HostCache(peer, contacts.slice(this.wanted));
    this.silent = isFounder ? [] : this.links;
    this.mute = this.silent;
    this.standIns = [...this.silent];
    this.secondHopTtl = settings.ttl - 1;
    this.replies = new Replies(peer);
  }

  /** As of the last round's end. */
  get hasSilentLinks(): boolean {
    return this.silent.length > 0;
  }

  act(): void {
    const { peer } = this;
    let surplus = this.links.length - this.closing.length - this.wanted;
    for (const id of this.closing) peer.send(id, DISCONNECT);
    // On clocks, the last round's dialling may not be over.
    if (this.replies.awaited > 0) return;
    for (const id of this.silent) {
      const replace = (): void => {
        this.news.failed.push(id);
        if (--surplus < 0) this.fillSlot(ATTEMPTS);
      };
      this.dial(id, ATTEMPTS, replace, () => this.mute.includes(id) && replace());
    }
    const redials = (peer.round + peer.id) % ROUNDS_BETWEEN_REDIALS === 0;
    if (redials && this.lost.length > 0) {
      this.dial(this.lost[0], 1, () => {});
      this.lost.push(this.lost.shift() as number);
    }
    for (let slot = surplus; slot < 0; slot++) this.fillSlot(ATTEMPTS);
    if (surplus < 0 && this.cache.hosts.length === 0) this.askForHosts();
  }

  /** A neighbour that a few searches in a row have missed is taken for gone; on slow links, it takes more. */
  isGone({ heardRound }: Watched): boolean {
    return heardRound <= this.peer.round - SEARCHES_BEFORE_EVICTION - this.replies.graceRounds;
  }

  /** Call for every message. */
  heardFrom(id: number): void {
    if (this.mute.length > 0 && this.mute.includes(id)) this.mute = this.mute.filter((other) => other !== id);
  }

  /** Learns from a query that a link is alive, or of a peer just beyond it. */
  overhear(from: number, { ttl, asker }: Query): void {
    if (ttl < this.secondHopTtl) return;
    if (asker.owner === from) this.news.alive.add(from);
    else this.cache.overhear(asker.owner);
  }

  receive(from: number, message: ConnectionMessage): void {
    const { news } = this;
    if (message.type === 'ConnectReply') {
      this.takeReply(from, message.accepted, message.hosts);
    } else if (message.type === 'Connect') {
      const accepted = this.accepts(from);
      if (accepted) news.opened.push(from);
      this.peer.send(from, { type: 'ConnectReply', accepted, hosts: this.cache.shareWith(from, this.links) });
    } else {
      news.closed.push(from);
    }
  }

  endRound(): void {
    const { alive, opened } = this.news;
    const returned = this.relink();
    const surplus = Math.min(returned, this.links.length - this.wanted);
    this.closing = surplus > 0 ? this.standIns.slice(-surplus) : [];
    this.silent = this.links.filter((id) => !alive.has(id) && !opened.includes(id) && !this.closing.includes(id));
    this.cache.endRound(this.links, [...this.dialled.keys(), ...opened]);
    this.news = new News();
    if (this.replies.awaited > 0) return;
    this.mute = this.silent;
    this.dialled.clear();
  }

  /** Guests come between rounds, so all the news is of them. */
  forgetGuest(): void {
    this.cache.forgetNews();
    this.news = new News();
  }

  private takeReply(from: number, accepted: boolean, hosts: readonly number[]): void {
    const { news } = this;
    const timing = this.replies.arrived(from);
    if (timing === 'unasked') return;
    this.cache.learn(hosts);
    if (accepted) {
      news.opened.push(from);
      (timing === 'late' ? news.acceptedLate : news.acceptedInTime).push(from);
    } else if (timing === 'in time') {
      this.dialled.get(from)?.();
    } else {
      news.failed.push(from);
    }
  }

  private accepts(id: number): boolean {
    if (this.links.includes(id)) return !this.closing.includes(id);
    return this.links.length < this.wanted + SPARE_SLOTS || this.peer.links.includes(id);
  }

  private dial(id: number, attempts: number, onRefusal: () => void, onSilence = onRefusal): void {
    this.dialled.set(id, onRefusal);
    this.peer.send(id, CONNECT);
    this.replies.expect(id, () => (attempts > 1 ? this.dial(id, attempts - 1, onRefusal, onSilence) : onSilence()));
  }

  private fillSlot(attempts: number): void {
    const host = this.cache.hosts.find((id) => !this.dialled.has(id));
    if (host !== undefined && attempts > 0) this.dial(host, 1, () => this.fillSlot(attempts - 1));
  }

  /** Any answer to a Connect names hosts. A peer with no link left goes back to its first contacts. */
  private askForHosts(): void {
    const { peer, links } = this;
    const known = (links.length > 0 ? links : peer.contacts).filter((id) => !this.dialled.has(id));
    if (known.length > 0) this.dial(known[peer.round % known.length], 1, () => {});
  }

  /** Opens and closes links as the round showed, and returns how many came that it had given up on. */
  private relink(): number {
    const { peer, links, lost, closing } = this;
    const { opened, failed, closed, acceptedInTime, acceptedLate } = this.news;
    if (opened.length + failed.length + closed.length + closing.length === 0) return 0;
    const dead = links.filter((id) => failed.includes(id) && !opened.includes(id));
    const gone = new Set([...dead, ...closed, ...closing]);
    const added = [...new Set(opened)].filter((id) => !links.includes(id) && !gone.has(id)).sort((a, b) => a - b);
    const returned = added.filter((id) => lost.includes(id) || peer.links.includes(id));
    this.links = [...links.filter((id) => !gone.has(id)), ...added];
    this.standIns = [
      ...this.standIns.filter((id) => !gone.has(id)),
      ...added.filter((id) => [...acceptedInTime, ...acceptedLate].includes(id) && !returned.includes(id)),
    ];
    this.lost = [...lost.filter((id) => !added.includes(id)), ...dead.filter((id) => peer.contacts.includes(id))];
    return added.filter((id) => returned.includes(id) || acceptedLate.includes(id)).length;
  }
}

/** What one round has shown. */
class News {
  readonly alive = new Set<number>();
  /** Peers that agreed to a link, whichever end asked. */
  readonly opened: number[] = [];
  /** Those of them that this end asked. */
  readonly acceptedInTime: number[] = [];
  readonly acceptedLate: number[] = [];
  /** Links that refused or stayed silent when asked. */
  readonly failed: number[] = [];
  /** Links that the other end closed. */
  readonly closed: number[] = [];
}
