import { mix } from '../../foundation/random.js';

export interface Supers {
  readonly type: 'Supers';
  readonly idGaps: readonly number[];
  readonly silences: readonly number[];
  readonly isSwap: boolean;
}

/** Longer than gossip takes to bring word of a live one. */
const LONGEST_SILENCE = 16;

/** The super-peers that a peer knows of. Word of each ages as it is passed on, so the dead fade from every list. */
export class SuperList {
  /** Ascending, and never its own. It changes only in `endRound`. */
  ids: readonly number[] = [];
  private readonly silences = new Map<number, number>();
  private readonly news = new Map<number, number>();

  constructor(private readonly self: number) {}

  hear(id: number, silence = 0): void {
    if (id !== this.self) this.news.set(id, Math.min(silence, this.news.get(id) ?? silence));
  }

  hearAll({ idGaps, silences }: Supers): void {
    for (let i = 0, id = 0; i < idGaps.length; i++) {
      id += idGaps[i];
      this.hear(id, silences[i]);
    }
  }

  /** The next `endRound` leaves it out. */
  drop(id: number): void {
    this.news.delete(id);
    this.silences.delete(id);
  }

  /** Keeps the `capacity` that were heard of last. */
  endRound(capacity: number): void {
    const { silences, news, self } = this;
    for (const [id, silence] of news) silences.set(id, Math.min(silence, silences.get(id) ?? silence));
    news.clear();
    for (const [id, silence] of silences) {
      if (silence < LONGEST_SILENCE) silences.set(id, silence + 1);
      else silences.delete(id);
    }
    if (silences.size > capacity) {
      const latestFirst = [...silences].sort(([a, ofA], [b, ofB]) => ofA - ofB || mix(self, a) - mix(self, b));
      for (const [id] of latestFirst.slice(capacity)) silences.delete(id);
    }
    this.ids = [...silences.keys()].sort((a, b) => a - b);
  }

  /** Up to `count` that follow `after`, going round. */
  following(after: number, count: number): number[] {
    const { ids } = this;
    const start = Math.max(
      0,
      ids.findIndex((id) => id > after),
    );
    return Array.from({ length: Math.min(count, ids.length) }, (_, step) => ids[(start + step) % ids.length]);
  }

  /** Tells of these, among which may be the peer itself. */
  message(ids: readonly number[], isSwap = false): Supers {
    const ascending = ids.toSorted((a, b) => a - b);
    const idGaps = ascending.map((id, place) => id - (place === 0 ? 0 : ascending[place - 1]));
    return { type: 'Supers', idGaps, silences: ascending.map((id) => this.silences.get(id) ?? 0), isSwap };
  }
}
