import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { SearchingPeer } from './searching-peer.js';
import { isSearchMessage, type SearchMessage } from './tree-search.js';

export interface List {
  readonly type: 'List' | 'ListReply';
  readonly ids: readonly number[];
}

type CommunityMessage = SearchMessage | List;

export interface CommunitySettings {
  readonly minLinks: number;
  readonly maxLinks: number;
  readonly randomLinks: number;
  readonly leads: number;
}

/** For how many rounds a lead is not tried again. */
const LEAD_MEMORY_ROUNDS = 16;

class CommunityPeer extends SearchingPeer implements Behaviour<CommunityMessage> {
  /** The neighbours as of the last round's end, which is what others are told. */
  private list: readonly number[] = [];
  private receivedLists: { from: number; ids: readonly number[] }[] = [];
  private leads: readonly number[];
  private triedLeads: readonly number[] = [];

  constructor(
    private readonly peer: Peer<CommunityMessage>,
    private readonly settings: CommunitySettings & CommonSettings,
  ) {
    const contacts = peer.random.sample(peer.contacts, Math.max(settings.k, settings.maxLinks));
    super(peer, settings, contacts.slice(0, settings.maxLinks));
    this.leads = contacts.slice(settings.maxLinks);
    peer.liveness.watch(this.store);
  }

  act(): void {
    const { peer, list, settings } = this;
    this.search.start(settings.ttl, this.leads);
    if (list.length > 0 && settings.leads > 0)
      peer.send(list[peer.random.below(list.length)], { type: 'List', ids: list });
  }

  receive(from: number, message: CommunityMessage): void {
    if (isSearchMessage(message)) {
      this.search.receive(from, message);
      return;
    }
    this.receivedLists.push({ from, ids: message.ids });
    if (message.type === 'List') this.peer.send(from, { type: 'ListReply', ids: this.list });
  }

  endRound(): void {
    // A live link answers every search, so a similar one that did not is the first sign of churn.
    const unheard = (id: number): boolean => (this.store.get(id)?.heardRound ?? Infinity) < this.peer.round;
    if (this.search.links.some(unheard)) this.peer.liveness.alert();
    this.store.evict((entry) => entry.suspected);
    this.list = this.store.neighbours();
    this.relink();
    this.chooseLeads();
  }

  private relink(): void {
    const { minLinks, maxLinks, randomLinks } = this.settings;
    const similar = this.list.slice(0, maxLinks - randomLinks);
    const wanted = Math.max(minLinks, similar.length + randomLinks);
    const links = new Set([...similar, ...this.peer.randomPeers(wanted), ...this.search.links]);
    this.search.links = [...links].slice(0, wanted);
  }

  /** Picks peers from the lists received for the next search to ask directly, wherever they are in the overlay. */
  private chooseLeads(): void {
    const { peer, list, triedLeads } = this;
    const listed: number[] = [];
    for (const { from, ids } of this.receivedLists.sort((a, b) => a.from - b.from)) listed.push(from, ...ids);
    const known = [peer.id].concat(list, this.search.links, triedLeads);
    const leads: number[] = [];
    for (const id of peer.random.sample(listed, listed.length)) {
      if (leads.length === this.settings.leads) break;
      if (!known.includes(id) && !leads.includes(id)) leads.push(id);
    }
    this.leads = leads;
    this.triedLeads = this.triedLeads.concat(this.leads).slice(-LEAD_MEMORY_ROUNDS * this.settings.leads);
    this.receivedLists = [];
  }
}

/** The paper's interest communities: `topk` on an overlay that relinks to the most similar peers found. */
export const community: Protocol<CommunitySettings, CommunityMessage> = {
  kind: 'protocol',
  name: 'community',
  schema: 'import "community.proto";',
  settings: {
    minLinks: { default: 4, min: 1, max: 200, integer: true, description: 'Random links fill a shortfall up to this' },
    maxLinks: { default: 10, min: 1, max: 200, integer: true, description: 'More links widen every search' },
    randomLinks: {
      default: 2,
      min: 0,
      max: 200,
      integer: true,
      description: 'Links redrawn at random each round; with none, communities stop improving',
    },
    leads: {
      default: 8,
      min: 0,
      max: 100,
      integer: true,
      description: "Peers from neighbours' lists that each search also asks; 0 turns list exchange off",
    },
  },
  check({ minLinks, maxLinks, randomLinks }): string | undefined {
    if (minLinks > maxLinks) return `minLinks (${minLinks}) is above maxLinks (${maxLinks})`;
    return randomLinks > maxLinks ? `randomLinks (${randomLinks}) is above maxLinks (${maxLinks})` : undefined;
  },
  sampling: ({ maxLinks }) => ({ viewSize: 2 * maxLinks + 4, shuffleLength: maxLinks + 2 }),
  liveness: () => ({}),
  create: (peer, settings) => new CommunityPeer(peer, settings),
};
