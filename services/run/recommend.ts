import { guestProfile, matchGuest } from '../data/guest/match-guest.js';
import type { GuestRating } from '../data/guest/read-guest.js';
import type { Dataset } from '../data/inputs.js';
import { InputError } from '../foundation/input-error.js';
import type { Profile } from '../recommender/profile.js';
import { askGuest } from './guest.js';
import { ListWriter, type RecommendationList } from './recommendation-list.js';
import type { Run } from './run.js';

export interface RecommendRequest {
  /** Users of the data set by id, or the ratings of someone who joins as a new peer. */
  readonly asker: { readonly users: readonly string[] } | { readonly ratings: readonly GuestRating[] };
  readonly count: number;
}

/** A list for each who asked, in order. */
export type Recommendations = readonly RecommendationList[];

/** Asks peers of a run, between its rounds or after them, for their best unrated items. */
export function recommend(run: Run, request: RecommendRequest): Promise<Recommendations> {
  const { experiment, inputs, fleet } = run.context;
  const { dataset } = inputs;
  const { asker, count } = request;
  return run.mutex.run(async () => {
    const profiles = askersOf(dataset, request);
    if ('ratings' in asker) {
      const [guest] = profiles;
      const writer = new ListWriter(experiment, dataset, [...dataset.train, guest]);
      const { notices, leftOut } = matchGuest(dataset, asker.ratings);
      return [{ ...writer.write(guest, await askGuest(run, guest, count), count), guest: { notices, leftOut } }];
    }
    const questions = [...new Set(profiles)].map(({ owner }) => ({ peer: owner, items: [], listLength: count }));
    const answers = new Map((await fleet.ask(questions)).map((answer) => [answer.peer, answer]));
    const writer = new ListWriter(experiment, dataset, dataset.train);
    return profiles.map((profile) => writer.write(profile, answers.get(profile.owner), count));
  });
}

/** The profile of each who asks. It refuses a request that the data set cannot serve, and needs no run for that. */
export function askersOf(dataset: Dataset, { asker }: RecommendRequest): Profile[] {
  const { name, userIds, train } = dataset;
  if ('ratings' in asker) return [guestProfile(dataset, asker.ratings, train.length)];
  const profileOf = new Map(userIds.map((id, peer) => [id, train[peer]]));
  return asker.users.map((user) => {
    const profile = profileOf.get(user);
    if (profile !== undefined) return profile;
    const examples = userIds.slice(0, 3).join(', ');
    const hint = /[, ]/.test(user) ? 'for several, give --user once for each' : `its ids start with ${examples}`;
    throw new InputError(`${name} has no user ${JSON.stringify(user)}; ${hint}`);
  });
}
