import { mix } from '../../../foundation/random.js';
import { BestFirst } from '../../../recommender/best-first.js';

const BUCKET_SIZE = 4;

/** Distinct ids have distinct positions. */
export function positionOf(id: number): number {
  return mix(0, id) >>> 0;
}

export function distance(id: number, position: number): number {
  return (positionOf(id) ^ position) >>> 0;
}

interface Contact {
  readonly id: number;
  readonly position: number;
  heardRound: number;
}

/**
 * Kademlia's buckets: a few nodes for each length of prefix shared with this one. Only a node that was heard from
 * itself gets in, so the dead are not passed round. It changes only at the round's end.
 */
export class RoutingTable {
  readonly position: number;
  private contacts: Contact[] = [];
  private readonly heard = new Set<number>();
  private readonly silent = new Set<number>();

  constructor(self: number) {
    this.position = positionOf(self);
  }

  get ids(): number[] {
    return this.contacts.map(({ id }) => id);
  }

  /** Nearest first, leaving out one id and all from `limit` away on. */
  closest(position: number, count: number, except = -1, limit = Infinity): number[] {
    const best = new BestFirst(count);
    for (const contact of this.contacts) {
      const away = (contact.position ^ position) >>> 0;
      if (away < limit && contact.id !== except) best.offer(contact.id, -away);
    }
    return best.ids;
  }

  longestUnheard(count: number): number[] {
    const best = new BestFirst(count);
    for (const { id, heardRound } of this.contacts) best.offer(id, -heardRound);
    return best.ids;
  }

  /** A position in each bucket that is empty although a nearer one is not. */
  gaps(): number[] {
    const filled = new Set(this.contacts.map(({ position }) => this.bucketOf(position)));
    const buckets = Array.from({ length: Math.max(0, ...filled) }, (_, bucket) => bucket);
    return buckets
      .filter((bucket) => !filled.has(bucket))
      .map((bucket) => (this.position ^ ((2 ** 31) >>> bucket)) >>> 0);
  }

  hear(id: number): void {
    this.heard.add(id);
  }

  suspect(id: number): void {
    this.silent.add(id);
  }

  forget(id: number): void {
    this.heard.delete(id);
  }

  /** Returns whether a contact was lost. A full bucket keeps its old ones, which are likelier to stay. */
  endRound(round: number): boolean {
    const { heard, silent } = this;
    const before = this.contacts.length;
    this.contacts = this.contacts.filter(({ id }) => heard.has(id) || !silent.has(id));
    const hasLost = this.contacts.length < before;
    const sizes = new Array<number>(33).fill(0);
    for (const contact of this.contacts) {
      sizes[this.bucketOf(contact.position)]++;
      if (heard.delete(contact.id)) contact.heardRound = round;
    }
    const hasRoom = (id: number): boolean => sizes[this.bucketOf(positionOf(id))] < BUCKET_SIZE;
    // In an order of its own, or the same few nodes would be in every table.
    for (const id of [...heard].filter(hasRoom).sort((a, b) => mix(this.position, a) - mix(this.position, b))) {
      if (!hasRoom(id)) continue;
      sizes[this.bucketOf(positionOf(id))]++;
      this.contacts.push({ id, position: positionOf(id), heardRound: round });
    }
    heard.clear();
    silent.clear();
    return hasLost;
  }

  private bucketOf(position: number): number {
    return Math.clz32(position ^ this.position);
  }
}
