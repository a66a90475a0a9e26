import type { Profile } from '../../recommender/profile.js';
import { Replies } from '../parts/replies.js';
import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import { type ClientQuery, type ClientReply, Hub, type HubMessage, versionOf } from './hub.js';
import { IndexedPeer, type IndexedSettings, indexedSettings, type LeadMessage } from './indexed-peer.js';
import { SuperList } from './super-list.js';

type SuperpeerMessage = HubMessage | LeadMessage | { readonly type: 'SupersRequest' };

export interface SuperpeerSettings extends IndexedSettings {
  readonly superShare: number;
  readonly fanout: number;
  readonly refresh: number;
  readonly backbone: number;
}

/** How many times the mean number of clients a super-peer takes. */
const HEADROOM = 2;
const SUPERS_A_CLIENT_KNOWS = 4;
const PEERS_ASKED_FOR_SUPERS = 4;
const SILENCES_BEFORE_LEAVING = 2;
/** A client that has found no place for this long draws lots each round to become a super-peer. */
const HOMELESS_ROUNDS = 4;

class ClientOrSuper extends IndexedPeer<SuperpeerSettings, SuperpeerMessage> implements Behaviour<SuperpeerMessage> {
  private readonly supers: SuperList;
  private readonly replies: Replies;
  /** Only a super-peer has one, and only a client has a home. */
  private hub: Hub | undefined;
  private home: { readonly id: number; version: number; silences: number } | undefined;
  private homelessRounds = 0;
  /** Where its search has got to, and how many super-peers it has been through, of how many. */
  private search: { after: number; asked: number; of: number; fanout: number };

  constructor(peer: Peer<SuperpeerMessage>, settings: SuperpeerSettings & CommonSettings) {
    super(peer, settings);
    this.supers = new SuperList(peer.id);
    this.replies = new Replies(peer);
    this.search = { after: peer.id, asked: 0, of: Infinity, fanout: 0 };
    this.drawLots();
  }

  act(): void {
    const { peer, hub, home, search, settings } = this;
    this.fetchLeads(search.of === 0 ? 1 : search.asked / search.of);
    // A super-peer asks too, which is how the lists of two sides meet again after a partition.
    const asked = home ? 0 : hub && this.supers.ids.length > 0 ? 1 : PEERS_ASKED_FOR_SUPERS;
    for (const id of peer.randomPeers(asked)) peer.send(id, { type: 'SupersRequest' });
    search.fanout = Math.max(settings.refresh, Math.min(settings.fanout, search.of - search.asked));
    const profile = home?.version === versionOf(peer.profile) ? null : peer.profile;
    const query: ClientQuery = {
      type: 'ClientQuery',
      profile,
      floor: this.floor(),
      fanout: search.fanout,
      after: search.after,
    };
    if (hub) {
      hub.gossip();
      this.takeLeads(hub.matchesFor(peer.profile, query.floor));
      this.advance(hub.flood(peer.profile, query));
    } else if (home) {
      peer.send(home.id, query);
      this.replies.expect(home.id, () => home.silences++);
    }
  }

  receive(from: number, message: SuperpeerMessage): void {
    const { peer, hub, supers } = this;
    switch (message.type) {
      case 'SuperQuery':
        hub?.answer(message.asker, message.floor);
        break;
      case 'Matches':
        peer.countAnswer();
        this.takeLeads(message);
        break;
      case 'ClientQuery':
        if (hub) peer.send(from, hub.serve(from, message));
        break;
      case 'ClientReply':
        this.takeReply(from, message);
        break;
      case 'SupersRequest':
        if (hub || supers.ids.length > 0) peer.send(from, hub?.shortList(from) ?? supers.message(supers.ids));
        break;
      case 'Supers':
        supers.hearAll(message);
        if (hub && message.isSwap) peer.send(from, hub.wholeList(false));
        break;
      default:
        this.receiveLead(from, message);
    }
  }

  override endRound(): void {
    const { peer, supers, home } = this;
    super.endRound();
    if (home && home.silences >= SILENCES_BEFORE_LEAVING) {
      supers.drop(home.id);
      this.home = undefined;
    }
    supers.endRound(this.hub ? this.settings.backbone : SUPERS_A_CLIENT_KNOWS);
    this.hub?.endRound();
    if (this.hub || this.home) return;
    if (++this.homelessRounds > HOMELESS_ROUNDS) this.drawLots();
    const [id] = this.hub ? [] : peer.random.sample(supers.ids, 1);
    if (id !== undefined) this.home = { id, version: 0, silences: 0 };
  }

  override profileChanged(): void {
    super.profileChanged();
    this.search.asked = 0;
  }

  override forget(guest: number): void {
    super.forget(guest);
    this.supers.drop(guest);
    this.hub?.forget(guest);
  }

  stored(): Profile[] {
    return this.hub?.profiles ?? [];
  }

  private drawLots(): void {
    const { superShare } = this.settings;
    if (this.peer.random.next() >= superShare) return;
    this.hub = new Hub(this.peer, this.supers, Math.ceil(HEADROOM / superShare));
  }

  private takeReply(from: number, reply: ClientReply): void {
    const { home } = this;
    this.replies.arrived(from);
    if (home?.id !== from) return;
    home.version = reply.version;
    home.silences = reply.isFull ? SILENCES_BEFORE_LEAVING : 0;
    if (!reply.isFull) this.homelessRounds = 0;
    this.supers.hear(from);
    this.advance(reply);
  }

  private advance({ version, after, supers, isSettled }: ClientReply): void {
    const { search } = this;
    search.after = after;
    if (version === 0 || !isSettled) return;
    search.asked = Math.min(search.asked + search.fanout, supers);
    search.of = supers;
  }
}

/** After Yang and Garcia-Molina: a few peers index the others' profiles, and pass each query on among themselves. */
export const superpeer: Protocol<SuperpeerSettings, SuperpeerMessage> = {
  kind: 'protocol',
  name: 'superpeer',
  schema: 'import "superpeer.proto";',
  settings: {
    ...indexedSettings,
    superShare: { default: 0.1, min: 0.001, max: 1, description: "A peer's chance of being a super-peer" },
    fanout: {
      default: 32,
      min: 1,
      max: 10_000,
      integer: true,
      description: "How many super-peers get a client's query in a round, until all have had it",
    },
    refresh: {
      default: 1,
      min: 0,
      max: 10_000,
      integer: true,
      description: 'How many get it in each round after that, to find newcomers',
    },
    backbone: {
      default: 1000,
      min: 1,
      max: 100_000,
      integer: true,
      description: 'The most super-peers that one of them knows',
    },
  },
  hops: () => 2,
  sampling: () => ({ viewSize: 8, shuffleLength: 3 }),
  liveness: () => ({}),
  create: (peer, settings) => new ClientOrSuper(peer, settings),
};
