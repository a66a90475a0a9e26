import { BestFirst } from '../../recommender/best-first.js';
import type { Profile } from '../../recommender/profile.js';
import type { ProfileStore } from '../parts/profile-store.js';
import type { Message, Peer, Timer } from '../plugin.js';
import { forwardQuery, type Query } from './query.js';
import { SeenSearches } from './seen-searches.js';

interface Best {
  readonly type: 'Best' | 'LateBest';
  readonly serial: number;
  readonly ids: readonly number[];
  readonly similarities: readonly number[];
}

export type SearchMessage =
  | Query
  | Best
  | { readonly type: 'Fetch'; readonly serial: number; readonly ids: readonly number[] }
  | { readonly type: 'Winner'; readonly serial: number; readonly profile: Profile };

export function isSearchMessage(message: Message): message is SearchMessage {
  const { type } = message;
  return type === 'Query' || type === 'Best' || type === 'Fetch' || type === 'Winner' || type === 'LateBest';
}

const NONE: readonly number[] = [];

let lastNothing: Best | undefined;

/** Most of a flood's answers are this, so a search needs only one, which the host then measures once. */
function nothing(serial: number): Best {
  if (lastNothing?.serial !== serial) lastNothing = { type: 'Best', serial, ids: NONE, similarities: NONE };
  return lastNothing;
}

/** What one child found, to route the second phase. */
interface Branch {
  readonly child: number;
  readonly ids: readonly number[];
  readonly next: Branch | undefined;
}

/** A peer's place in one query tree. The root is its own parent. On clocks it is kept for long, so it keeps little. */
interface TreeNode {
  readonly serial: number;
  readonly parent: number;
  /** Until it has reported, in time or not. */
  best: BestFirst | undefined;
  /** From then on, the similarity that a late answer must reach. */
  floor: number | undefined;
  branches: Branch | undefined;
  awaitedChildren: number;
  deadline: Timer | undefined;
}

/** The paper's two-phase hierarchical top-k (Algorithm 1), which puts the winners' profiles in a store. */
export class TreeSearch {
  /** Most peers are leaves of a tree, and need only remember their parent. */
  private readonly nodes = new SeenSearches<TreeNode | number>();
  private readonly self: readonly number[];

  constructor(
    private readonly peer: Peer<SearchMessage>,
    private readonly store: ProfileStore,
    private readonly k: number,
    /** Whom this peer forwards to. */
    public links: readonly number[],
  ) {
    this.self = [peer.id];
  }

  /** Searches `ttl` hops along the links, and also asks each of `leads` alone. */
  start(ttl: number, leads: readonly number[] = NONE): void {
    const { peer, links } = this;
    const query = this.nodes.newQuery(peer, ttl);
    const root = this.join(query.serial, peer.id);
    for (const link of links) peer.send(link, query);
    const direct: Query = { ...query, ttl: 1 };
    for (const lead of leads) peer.send(lead, direct);
    this.await(root, links.length + leads.length, ttl);
  }

  receive(from: number, message: SearchMessage): void {
    const node = this.nodes.get(message.serial);
    if (message.type === 'Query') {
      if (node === undefined) this.visit(from, message);
      else this.peer.send(from, nothing(message.serial));
    } else if (node === undefined) {
      return;
    } else if (typeof node === 'number') {
      if (message.type === 'Fetch') this.sendProfile(node, message.serial);
    } else if (message.type === 'Best' || message.type === 'LateBest') {
      this.merge(node, from, message);
    } else if (message.type === 'Fetch') {
      this.fetch(node, message.ids);
    } else if (node.parent !== this.peer.id) {
      this.peer.send(node.parent, message);
    } else if (message.type === 'Winner') {
      this.peer.countAnswer();
      this.store.add(message.profile);
    }
  }

  forget(areAllOver: boolean): void {
    this.nodes.forget(areAllOver);
  }

  private join(serial: number, parent: number): TreeNode {
    const best = new BestFirst(this.k);
    const node: TreeNode = {
      serial,
      parent,
      best,
      floor: undefined,
      branches: undefined,
      awaitedChildren: 0,
      deadline: undefined,
    };
    this.nodes.add(serial, node);
    return node;
  }

  private visit(from: number, query: Query): void {
    const { peer } = this;
    const { serial } = query;
    peer.countVisit();
    const similarity = peer.similarity(query.asker, peer.profile);
    const children = forwardQuery(peer, this.links, from, query);
    if (children === 0) {
      this.nodes.add(serial, from);
      peer.send(
        from,
        similarity > 0 ? { type: 'Best', serial, ids: this.self, similarities: [similarity] } : nothing(serial),
      );
      return;
    }
    const node = this.join(serial, from);
    if (similarity > 0) node.best?.offer(peer.id, similarity);
    this.await(node, children, query.ttl - 1);
  }

  /** A deadline grows with the hops left, so a parent outlasts its children and a dead child costs only its subtree. */
  private await(node: TreeNode, children: number, hops: number): void {
    node.awaitedChildren = children;
    if (children === 0) this.finish(node);
    else node.deadline = this.peer.expectReply(hops, () => this.finish(node));
  }

  private merge(node: TreeNode, child: number, { type, ids, similarities }: Best): void {
    if (node.parent === this.peer.id) this.peer.countAnswer();
    const { best, floor = 0 } = node;
    let taken = 0;
    if (best) while (taken < ids.length && best.offer(ids[taken], similarities[taken])) taken++;
    else while (taken < ids.length && similarities[taken] >= floor) taken++;
    if (taken > 0) node.branches = { child, ids, next: node.branches };
    if (!best) {
      if (type === 'Best') node.deadline?.cancel();
      if (taken > 0) this.report(node, 'LateBest', ids.slice(0, taken), similarities.slice(0, taken));
    } else if (type === 'Best' && --node.awaitedChildren === 0) {
      node.deadline?.cancel();
      node.deadline = undefined;
      this.finish(node);
    }
  }

  private finish(node: TreeNode): void {
    const { ids, scores } = node.best as BestFirst;
    node.best = undefined;
    if (ids.length === this.k) node.floor = scores[this.k - 1];
    this.report(node, 'Best', ids, scores);
  }

  /** Passes winners up the tree. The root fetches those that it lacks. */
  private report(node: TreeNode, type: Best['type'], ids: readonly number[], similarities: readonly number[]): void {
    const { peer, store } = this;
    if (node.parent !== peer.id) {
      peer.send(node.parent, { type, serial: node.serial, ids, similarities });
      return;
    }
    const bar = store.weakest();
    const lacking = ids.filter((id, place) => {
      const held = store.get(id);
      if (held === undefined)
        return bar === undefined || (similarities[place] - bar.similarity || bar.profile.owner - id) > 0;
      store.heard(id);
      // Another similarity than that of the copy held means that the owner has rated more since.
      return held.similarity !== similarities[place];
    });
    this.fetch(node, lacking);
  }

  private sendProfile(parent: number, serial: number): void {
    this.peer.send(parent, { type: 'Winner', serial, profile: this.peer.profile });
  }

  private fetch({ serial, parent, branches }: TreeNode, winners: readonly number[]): void {
    if (winners.length === 0) return;
    const { peer } = this;
    if (winners.includes(peer.id)) this.sendProfile(parent, serial);
    for (let branch = branches; branch; branch = branch.next) {
      const found = branch.ids;
      const ids = winners.filter((id) => found.includes(id));
      if (ids.length > 0) peer.send(branch.child, { type: 'Fetch', serial, ids });
    }
  }
}
