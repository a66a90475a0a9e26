import type { GuestMatch } from '../data/guest/match-guest.js';
import type { Dataset } from '../data/inputs.js';
import { MostLiked, Offsets } from '../evaluation/baselines.js';
import { relevantRatingOf } from '../evaluation/evaluator.js';
import type { Answer } from '../host/contract.js';
import type { Profile } from '../recommender/profile.js';
import { similarityFor } from '../recommender/similarity/auto.js';
import type { Experiment } from '../scenario/schema.js';

/** Why some or all of a list comes from popularity. */
export type Fallback = 'offline' | 'no-similar-peer' | 'short-list';

export interface RecommendedItem {
  readonly item: string;
  readonly title: string;
  /** Null where nothing predicts ratings, as with implicit feedback. */
  readonly rating: number | null;
  /** How many of the profiles that the peer used had rated it. */
  readonly votes: number;
  /** The most similar peers that liked it. */
  readonly peers: readonly { readonly user: string; readonly similarity: number; readonly rating: number }[];
  readonly source: 'peers' | 'popularity';
}

/** One person's list. */
export interface RecommendationList {
  /** Null for a guest. */
  readonly user: string | null;
  readonly data: Pick<Dataset, 'name' | 'synthetic' | 'feedback'>;
  readonly protocol: string;
  readonly similarity: string;
  readonly predictor: string;
  readonly ranker: string;
  readonly neighbours: number;
  readonly fallback: Fallback | null;
  readonly items: readonly RecommendedItem[];
  /** How a guest's ratings were matched. */
  readonly guest?: Pick<GuestMatch, 'notices' | 'leftOut'>;
}

/**
 * Puts peers' answers in the data's own ids, and fills what they lack with the most liked items. Those are the
 * testbed's answer, from everyone's training ratings: no peer has them, and no metric sees them.
 */
export class ListWriter {
  private mostLiked: MostLiked | undefined;
  private offsets: Offsets | undefined;

  /** `profiles` are those of the users, and of any guest. */
  constructor(
    private readonly experiment: Experiment,
    private readonly dataset: Dataset,
    private readonly profiles: readonly Profile[],
  ) {}

  /** A peer that is offline gives no answer. */
  write(profile: Profile, answer: Answer | undefined, count: number): RecommendationList {
    const { protocol, similarity, predictor, ranker } = this.experiment;
    const { name, synthetic, feedback, userIds } = this.dataset;
    const isAlone = answer?.neighbours.length === 0 && !answer.ownList;
    const list = answer === undefined || isAlone ? [] : answer.list;
    const popular = this.popularItems(profile, list, count);
    const cause = answer === undefined ? 'offline' : isAlone ? 'no-similar-peer' : 'short-list';
    const isRated = feedback === 'ratings' && answer?.predicts !== false;
    const ratings = isRated && popular.length > 0 ? this.expectedRatings(profile, popular) : [];
    return {
      user: userIds[profile.owner] ?? null,
      data: { name, synthetic, feedback },
      protocol: protocol.name,
      similarity: similarityFor(similarity, this.dataset).similarity.name,
      predictor: predictor.name,
      ranker: ranker.name,
      neighbours: answer?.neighbours.length ?? 0,
      fallback: popular.length > 0 ? cause : null,
      items: [
        ...list.map(({ item, rating, votes, backers }): RecommendedItem => {
          const peers = backers.map(({ peer, ...backing }) => ({ user: userIds[peer] ?? `peer ${peer}`, ...backing }));
          return { ...this.named(item), rating: isRated ? rating : null, votes, peers, source: 'peers' };
        }),
        ...popular.map((item, at): RecommendedItem => {
          return { ...this.named(item), rating: ratings[at] ?? null, votes: 0, peers: [], source: 'popularity' };
        }),
      ],
    };
  }

  private named(item: number): Pick<RecommendedItem, 'item' | 'title'> {
    return { item: this.dataset.itemIds[item], title: this.dataset.titles[item] };
  }

  private popularItems(profile: Profile, list: Answer['list'], count: number): number[] {
    if (list.length >= count) return [];
    const { experiment, dataset } = this;
    this.mostLiked ??= new MostLiked(dataset.train, dataset.itemIds.length, relevantRatingOf(experiment, dataset));
    const listed = new Set(list.map(({ item }) => item));
    const others = this.mostLiked.listFor(profile, count).filter((item) => !listed.has(item));
    return others.slice(0, count - list.length);
  }

  private expectedRatings({ owner }: Profile, items: readonly number[]): number[] {
    this.offsets ??= new Offsets(this.profiles, this.dataset.itemIds.length, this.dataset.scale);
    return this.offsets.predict(owner, items);
  }
}
