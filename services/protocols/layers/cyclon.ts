import { mix } from '../../foundation/random.js';
import type { Peer, SamplingSettings } from '../plugin.js';

export interface CyclonMessage {
  readonly type: 'Shuffle' | 'ShuffleReply';
  readonly ids: readonly number[];
  readonly ages: readonly number[];
}

interface Exchange {
  readonly from: number;
  readonly received: CyclonMessage;
  readonly given: readonly number[];
}

/** A long partition flushes the other side from every view, and only the first contacts can bring it back. */
const ROUNDS_BETWEEN_CONTACT_VISITS = 8;

/**
 * Id-only peer sampling (Voulgaris, Gavidia and van Steen). The view changes only at the round's end, so what a
 * peer draws from it never depends on the order in which peers acted.
 */
export class Cyclon {
  private readonly ids: number[];
  private readonly ages: number[];
  private exchanges: Exchange[] = [];
  private partner = -1;
  private offered: readonly number[] = [];

  constructor(
    private readonly peer: Peer<CyclonMessage>,
    private readonly settings: SamplingSettings,
  ) {
    this.ids = peer.random.sample(peer.contacts, settings.viewSize);
    this.ages = this.ids.map(() => 0);
  }

  sample(count: number): number[] {
    return this.peer.random.sample(this.ids, count);
  }

  act(): void {
    const { peer, ids, ages } = this;
    const visitsContact = ids.length === 0 || (peer.round + peer.id) % ROUNDS_BETWEEN_CONTACT_VISITS === 0;
    const partner = visitsContact
      ? peer.contacts[peer.random.below(peer.contacts.length)]
      : ids[ages.indexOf(Math.max(...ages))];
    if (partner === undefined) return;
    const offer = this.portion('Shuffle', partner, this.settings.shuffleLength - 1);
    this.partner = partner;
    this.offered = offer.ids;
    peer.send(partner, offer);
  }

  receive(from: number, received: CyclonMessage): void {
    if (received.type === 'ShuffleReply') {
      this.exchanges.push({ from, received, given: this.offered });
      return;
    }
    const reply = this.portion('ShuffleReply', from, this.settings.shuffleLength);
    this.exchanges.push({ from, received, given: reply.ids });
    this.peer.send(from, reply);
  }

  endRound(): void {
    const { ids, ages } = this;
    // The partner leaves the view whether or not it answered, which is how dead entries go.
    const place = ids.indexOf(this.partner);
    if (place >= 0 && ids.length > 1) {
      ids.splice(place, 1);
      ages.splice(place, 1);
    }
    this.partner = -1;
    if (this.exchanges.length > 0) {
      this.exchanges.sort((a, b) => a.from - b.from || a.received.type.length - b.received.type.length);
      for (const exchange of this.exchanges) this.merge(exchange);
      this.exchanges = [];
    }
    for (let i = 0; i < ages.length; i++) ages[i]++;
  }

  private portion(type: CyclonMessage['type'], receiver: number, length: number): CyclonMessage {
    const ids: number[] = [];
    const ages: number[] = [];
    // A hash and not the peer's stream, whose draws would depend on who asked first.
    const start = mix(mix(this.peer.id, receiver), this.peer.round) >>> 2;
    for (let step = 0; step < this.ids.length && ids.length < length; step++) {
      const place = (start + step) % this.ids.length;
      if (this.ids[place] === receiver) continue;
      ids.push(this.ids[place]);
      ages.push(this.ages[place]);
    }
    return { type, ids, ages };
  }

  private merge({ from, received, given }: Exchange): void {
    let replaced = 0;
    const admit = (id: number, age: number): void => {
      if (id === this.peer.id || this.ids.includes(id)) return;
      let place = this.ids.length < this.settings.viewSize ? this.ids.length : -1;
      while (place < 0 && replaced < given.length) place = this.ids.indexOf(given[replaced++]);
      if (place < 0) return;
      this.ids[place] = id;
      this.ages[place] = age;
    };
    if (received.type === 'Shuffle') admit(from, 0);
    for (let i = 0; i < received.ids.length; i++) admit(received.ids[i], received.ages[i]);
  }
}
