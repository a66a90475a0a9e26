import { type GuestRating, guestProfile } from '../data/guest.js';
import type { Dataset } from '../data/inputs.js';
import { InputError } from '../foundation/input-error.js';
import type { Answer } from '../host/contract.js';
import { askGuest } from './guest.js';
import type { Run } from './run.js';

export interface RecommendRequest {
  /** A user of the data set by id, or the ratings of someone who joins as a new peer. */
  readonly asker: { readonly user: string } | { readonly ratings: readonly GuestRating[] };
  readonly count: number;
}

export interface Recommendations {
  readonly data: { readonly name: string; readonly synthetic: boolean };
  readonly protocol: string;
  readonly predictor: string;
  readonly neighbours: number;
  readonly items: readonly {
    readonly item: string;
    readonly title: string;
    readonly rating: number;
    readonly votes: number;
    readonly peers: readonly { readonly user: string; readonly similarity: number; readonly rating: number }[];
  }[];
}

/** Asks a peer of a run, between its rounds or after them, for its best unrated items. */
export function recommend(run: Run, { asker, count }: RecommendRequest): Promise<Recommendations> {
  const { experiment, inputs } = run.context;
  const { name, synthetic, itemIds, titles, userIds } = inputs.dataset;
  return run.mutex.run(async () => {
    checkAsker(inputs.dataset, { asker, count });
    const answer = await ('user' in asker
      ? askUser(run, asker.user, count)
      : askGuest(run, guestProfile(inputs.dataset, asker.ratings, 0), count));
    if (answer === undefined) throw new InputError('that peer is offline, so it cannot recommend');
    return {
      data: { name, synthetic },
      protocol: experiment.protocol.name,
      predictor: experiment.predictor.name,
      neighbours: answer.neighbours.length,
      items: answer.list.map(({ item, rating, votes, backers }) => ({
        item: itemIds[item],
        title: titles[item],
        rating,
        votes,
        peers: backers.map(({ peer, similarity, rating }) => ({
          user: userIds[peer] ?? `peer ${peer}`,
          similarity,
          rating,
        })),
      })),
    };
  });
}

/** Refuses a request that the data set cannot serve, without waiting for a run. */
export function checkAsker(dataset: Dataset, { asker }: RecommendRequest): void {
  if (!('user' in asker)) guestProfile(dataset, asker.ratings, dataset.train.length);
  else if (!dataset.userIds.includes(asker.user)) {
    const examples = dataset.userIds.slice(0, 3).join(', ');
    throw new InputError(`${dataset.name} has no user ${JSON.stringify(asker.user)}; its ids start with ${examples}`);
  }
}

async function askUser({ context }: Run, user: string, listLength: number): Promise<Answer | undefined> {
  const peer = context.inputs.dataset.userIds.indexOf(user);
  return (await context.fleet.ask([{ peer, items: [], listLength }]))[0];
}
