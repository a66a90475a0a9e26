import type { Peer } from '../../plugin.js';
import { type Call, Calls } from './calls.js';
import { distance, RoutingTable } from './routing-table.js';

export interface DhtFind extends Call {
  readonly type: 'DhtFind';
  readonly position: number;
  readonly onlyCloser: boolean;
}

export interface DhtNodes extends Call {
  readonly type: 'DhtNodes';
  readonly ids: readonly number[];
}

const NODES_NAMED = 3;
/** A lookup starts with some in reserve, in case the nearest are dead. */
const FIRST_CANDIDATES = 6;
const MAX_STEPS = 20;
const JOINING_ROUNDS = 5;
const ROUNDS_BETWEEN_REFRESHES = 8;
const ALERT_ROUNDS = 2;
const CHECKS_WHEN_ALERT = 6;

/** Kademlia's routing (Maymounkov and Mazières, 2002): iterative lookups by XOR distance, one request at a time. */
export class Kademlia {
  readonly table: RoutingTable;
  readonly calls: Calls;
  /** Whether its nearest nodes have stayed the same for a round, at some time. */
  isJoined = false;
  private nearest = '';
  private alertUntilRound = 0;

  constructor(private readonly peer: Peer) {
    this.table = new RoutingTable(peer.id);
    this.calls = new Calls(peer, (id) => this.table.suspect(id));
  }

  /** Finds the live node closest to a position, which may be this one. */
  lookup(position: number, onFound: (id: number) => void): void {
    this.walk(position, [this.peer.id, ...this.table.closest(position, FIRST_CANDIDATES)], 1, onFound);
  }

  knowsCloser(position: number): boolean {
    return this.table.closest(position, 1, -1, distance(this.peer.id, position)).length > 0;
  }

  /** Joins and repairs. A calm network pays for one check a round, and a refresh now and then. */
  maintain(): void {
    const { peer, table } = this;
    const { ids } = table;
    const isAlert = peer.round < this.alertUntilRound;
    const refreshes = peer.round <= JOINING_ROUNDS || (peer.round + peer.id) % ROUNDS_BETWEEN_REFRESHES === 0;
    const explore = (position: number): void => this.walk(position, table.closest(position, FIRST_CANDIDATES), 2);
    for (const id of table.longestUnheard(isAlert ? CHECKS_WHEN_ALERT : 1)) this.walk(table.position, [id], 0);
    if (refreshes || isAlert) this.walk(table.position, table.closest(table.position, FIRST_CANDIDATES), NODES_NAMED);
    if (!refreshes && ids.length > 0) return;
    // Starting afar finds neighbours that its own never heard of, as after a partition.
    this.walk(table.position, peer.random.sample(peer.contacts, NODES_NAMED), 2);
    for (const position of [...table.gaps(), peer.random.below(2 ** 32)]) explore(position);
  }

  answer(from: number, { call, position, onlyCloser }: DhtFind): void {
    const limit = onlyCloser ? distance(this.peer.id, position) : Infinity;
    const nodes: DhtNodes = { type: 'DhtNodes', call, ids: this.table.closest(position, NODES_NAMED, from, limit) };
    this.peer.send(from, nodes);
  }

  endRound(): void {
    const { peer, table } = this;
    if (table.endRound(peer.round)) this.alertUntilRound = peer.round + 1 + ALERT_ROUNDS;
    if (this.isJoined) return;
    const nearest = table.closest(table.position, 2).join();
    this.isJoined = nearest !== '' && nearest === this.nearest;
    this.nearest = nearest;
  }

  /** Asks ever closer nodes until the closest `width` have all answered. A width of 0 only asks the first. */
  private walk(position: number, first: readonly number[], width: number, onFound?: (id: number) => void): void {
    const byDistance = (a: number, b: number): number => distance(a, position) - distance(b, position);
    const candidates = first.toSorted(byDistance);
    const asked = [this.peer.id];
    const request = (call: number): DhtFind => ({ type: 'DhtFind', call, position, onlyCloser: width <= 1 });
    const step = (): void => {
      const next = candidates.find((id, place) => place < Math.max(1, width) && !asked.includes(id));
      if (next === undefined || asked.length > MAX_STEPS) {
        onFound?.(candidates[0]);
        return;
      }
      asked.push(next);
      this.calls.make<DhtNodes>(next, request, (reply) => {
        if (width === 0) return;
        if (reply === undefined) candidates.splice(candidates.indexOf(next), 1);
        for (const id of reply?.ids ?? []) if (!asked.includes(id) && !candidates.includes(id)) candidates.push(id);
        candidates.sort(byDistance);
        step();
      });
    };
    step();
  }
}
