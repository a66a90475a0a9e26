import { BestFirst } from '../recommender/best-first.js';
import { bySimilarity, type HeldProfile, type Profile } from '../recommender/profile.js';
import type { Measure } from '../recommender/similarity/similarity.js';
import { SimilarityIndex } from './similarity-index.js';

/** The paper's Figure 5.1 asks whether neighbours are among this many most similar peers. */
export const WIDER_TOP = 50;

/** What a server that holds every profile would find: the yardstick for recall and for MAE. */
export class CentralServer {
  private readonly index: SimilarityIndex;
  /** Each peer's best few of everyone, with spares, so that churn seldom calls for a new search. */
  private readonly shortlists = new Map<number, BestFirst>();
  private readonly shortlistLength: number;

  constructor(
    readonly profiles: readonly Profile[],
    private readonly measure: Measure,
    readonly k: number,
  ) {
    this.index = new SimilarityIndex(profiles, this.measure);
    this.shortlistLength = Math.max(3 * k, WIDER_TOP) + 20;
  }

  /** Most of a peer's neighbours are on its shortlist, where looking is cheaper than comparing again. */
  similarity(peer: number, other: number): number {
    const shortlist = this.shortlists.get(peer);
    const place = shortlist?.ids.indexOf(other) ?? -1;
    return shortlist && place >= 0
      ? shortlist.scores[place]
      : this.measure.between(this.profiles[peer], this.profiles[other]);
  }

  /** The k most similar of the peers that are `online`, with a positive similarity, best first. */
  neighbours(peer: number, online: readonly boolean[], k = this.k): HeldProfile[] {
    const shortlist = this.shortlists.get(peer) ?? this.search(peer, this.shortlistLength);
    this.shortlists.set(peer, shortlist);
    const found = this.firstOnline(shortlist, online, k);
    const isExact = found.length === k || shortlist.ids.length < this.shortlistLength;
    return isExact ? found : this.firstOnline(this.search(peer, k, online), online, k);
  }

  /** Everyone else, most similar first. */
  others(peer: number): HeldProfile[] {
    const row = this.index.rowOf(peer);
    const all = this.profiles.map((profile) => ({ profile, similarity: row[profile.owner] }));
    return all.toSpliced(peer, 1).sort(bySimilarity);
  }

  countAbove(peer: number, threshold: number, online: readonly boolean[]): number {
    const row = this.index.rowOf(peer);
    let count = 0;
    for (let other = 0; other < row.length; other++)
      if (row[other] > threshold && online[other] && other !== peer) count++;
    return count;
  }

  private search(peer: number, length: number, online?: readonly boolean[]): BestFirst {
    const row = this.index.rowOf(peer);
    const best = new BestFirst(length);
    for (let other = 0; other < row.length; other++) {
      if (row[other] > 0 && other !== peer && (online === undefined || online[other])) best.offer(other, row[other]);
    }
    return best;
  }

  private firstOnline({ ids, scores }: BestFirst, online: readonly boolean[], k: number): HeldProfile[] {
    const found: HeldProfile[] = [];
    for (let place = 0; place < ids.length && found.length < k; place++) {
      if (online[ids[place]]) found.push({ profile: this.profiles[ids[place]], similarity: scores[place] });
    }
    return found;
  }
}
