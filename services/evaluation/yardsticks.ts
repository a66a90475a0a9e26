import type { Dataset } from '../data/inputs.js';
import { predictRatings } from '../recommender/predictors/predictor.js';
import { resnick } from '../recommender/predictors/resnick.js';
import { fallbackRating, type Profile } from '../recommender/profile.js';
import type { Circle, Recommender } from '../recommender/recommender.js';
import { errorSum } from './accuracy.js';
import { MostLiked, Offsets } from './baselines.js';
import type { CentralServer } from './central-server.js';

/** Absolute errors, summed over a peer's test ratings. */
type Errors = Record<'userMeanMae' | 'biasMae' | 'globalMae', number>;

export interface Task {
  readonly dataset: Dataset;
  readonly recommender: Recommender;
  readonly relevantRating: number;
  readonly listLength: number;
}

/** What a central server would predict and list from the profiles that it has seen. Each is worked out once. */
export class Yardsticks {
  private readonly known: readonly Profile[];
  private offsets: Offsets | undefined;
  private mostLiked: MostLiked | undefined;
  private readonly errors = new Map<number, Errors>();
  private readonly exactLists = new Map<number, { profiles: number; list: number[] }>();

  constructor(
    readonly server: CentralServer,
    private readonly seen: readonly boolean[],
    private readonly task: Task,
  ) {
    this.known = server.profiles.filter(({ owner }) => seen[owner]);
  }

  errorsOf(peer: number): Errors {
    const errors = this.errors.get(peer) ?? this.measureErrors(peer);
    this.errors.set(peer, errors);
    return errors;
  }

  /** The error of the run's predictor when the peer holds every profile. */
  allProfilesError(peer: number): number {
    const { recommender, dataset } = this.task;
    const { items, ratings } = dataset.test[peer];
    const circle = {
      ...this.circleOf(peer),
      held: recommender.predictsFrom === 'held' ? this.server.others(peer) : [],
    };
    return errorSum(recommender.predict(circle, Array.from(items)), ratings);
  }

  popularList(peer: number): number[] {
    const { dataset, relevantRating, listLength } = this.task;
    this.mostLiked ??= new MostLiked(this.known, dataset.itemIds.length, relevantRating);
    return this.mostLiked.listFor(this.server.profiles[peer], listLength);
  }

  /** The run's ranker, when the peer holds that many of the most similar profiles. */
  exactList(peer: number, profiles: number): number[] {
    const cached = this.exactLists.get(peer);
    if (cached?.profiles === profiles) return cached.list;
    const list = this.task.recommender.rank(this.circleOf(peer, profiles), this.task.listLength);
    this.exactLists.set(peer, { profiles, list });
    return list;
  }

  private circleOf(peer: number, profiles = this.server.k): Circle {
    const { server } = this;
    const held = server.neighbours(peer, this.seen, profiles);
    return { profile: server.profiles[peer], neighbours: held.slice(0, server.k), held };
  }

  private measureErrors(peer: number): Errors {
    const { test, scale, itemIds } = this.task.dataset;
    const { profile, neighbours } = this.circleOf(peer);
    const { ratings } = test[peer];
    const items = Array.from(test[peer].items);
    const mean = fallbackRating(profile, scale);
    this.offsets ??= new Offsets(this.known, itemIds.length, scale);
    return {
      userMeanMae: ratings.reduce((sum, rating) => sum + Math.abs(rating - mean), 0),
      biasMae: errorSum(this.offsets.predict(peer, items), ratings),
      globalMae: errorSum(predictRatings(resnick, {}, { profile, peers: neighbours, scale }, items), ratings),
    };
  }
}
