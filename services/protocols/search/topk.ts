import type { Behaviour, CommonSettings, Peer, Protocol } from '../plugin.js';
import {
  CONNECTION_SCHEMA,
  type ConnectionMessage,
  type ConnectionSettings,
  Connections,
  connectionSettings,
} from './connections.js';
import { SearchingPeer } from './searching-peer.js';
import { isSearchMessage, type SearchMessage } from './tree-search.js';

type TopkMessage = SearchMessage | ConnectionMessage;

class TopkPeer extends SearchingPeer implements Behaviour<TopkMessage> {
  private readonly connections: Connections;
  /** Without any, only a query from near by tells the links anything. Skipping the rest speeds a flood by a tenth. */
  private hasSilentLinks: boolean;

  constructor(
    peer: Peer<TopkMessage>,
    private readonly settings: ConnectionSettings & CommonSettings,
  ) {
    const connections = new Connections(peer, settings);
    super(peer, settings, connections.links);
    this.connections = connections;
    this.hasSilentLinks = connections.hasSilentLinks;
  }

  act(): void {
    this.connections.act();
    this.search.start(this.settings.ttl);
  }

  receive(from: number, message: TopkMessage): void {
    if (this.hasSilentLinks) this.connections.heardFrom(from);
    if (message.type === 'Query' && message.ttl >= this.settings.ttl - 1) this.connections.overhear(from, message);
    if (isSearchMessage(message)) this.search.receive(from, message);
    else this.connections.receive(from, message);
  }

  endRound(): void {
    this.store.evict((entry) => this.connections.isGone(entry));
    this.connections.endRound();
    this.search.links = this.connections.links;
    this.hasSilentLinks = this.connections.hasSilentLinks;
  }

  forget(): void {
    this.connections.forgetGuest();
  }
}

/** Hierarchical top-k on an overlay that ignores taste: the "Gnutella" of the paper's figures. */
export const topk: Protocol<ConnectionSettings, TopkMessage> = {
  kind: 'protocol',
  name: 'topk',
  schema: ['import "topk.proto";', CONNECTION_SCHEMA],
  settings: connectionSettings,
  create: (peer, settings) => new TopkPeer(peer, settings),
};
