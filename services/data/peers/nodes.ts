import { IdNumbers } from '../ids.js';
import type { Dataset } from '../inputs.js';
import { plainId } from '../table/cells.js';

/** Crawls drop a few of their numbers. */
const UNBROKEN_SHARE = 0.95;

/** What a file shows of itself, beside its ids. */
export interface Signs {
  /** The header calls its nodes users or friends. */
  readonly namesUsers: boolean;
  /** It begins with a count of its nodes, or its header calls them nodes and some are no users. */
  readonly isCrawl?: boolean;
}

/** The nodes that an edge list or a trace names, and how they stand to the data's users. */
export class Nodes {
  readonly numbers = new IdNumbers('node');
  readonly peerCount: number;
  /** Null for a user that `data.users` left out. */
  private readonly peers = new Map<string, number | null>();

  constructor(dataset: Dataset, sourceUserIds: readonly string[]) {
    this.peerCount = dataset.userIds.length;
    for (const id of sourceUserIds) this.peers.set(id, null);
    for (const [peer, id] of dataset.userIds.entries()) this.peers.set(id, peer);
  }

  isUser(cell: string): boolean {
    return this.peers.has(plainId(cell));
  }

  /** By node number: its peer, null for a user outside the sample, or undefined for no user. */
  asUsers(): (number | null | undefined)[] {
    return this.numbers.ids.map((id) => this.peers.get(id));
  }

  /** The ids that are no user's. */
  strangers(): string[] {
    return this.numbers.ids.filter((id) => !this.peers.has(id));
  }

  /** Whether the nodes are the data's users. Ids that merely count up from 0 or 1 match those of users by chance. */
  areUsers({ namesUsers, isCrawl }: Signs): boolean {
    const { ids } = this.numbers;
    const strangers = this.strangers();
    const known = ids.length - strangers.length;
    if (namesUsers) return true;
    const last = ids.reduce((most, id) => Math.max(most, Number(id)), 0);
    const countsUp = ids.length >= UNBROKEN_SHARE * last && ids.some((id) => id === '0' || id === '1');
    const startsBeforeUsers = strangers.includes('0');
    if (countsUp) return !isCrawl && !startsBeforeUsers && known >= ids.length / 2;
    return known >= (startsBeforeUsers ? ids.length : Math.min(ids.length, this.peers.size)) / 2;
  }
}
