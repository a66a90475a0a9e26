import { type GuestRating, guestProfile } from '../data/guest.js';
import type { Dataset } from '../data/inputs.js';
import { InputError } from '../foundation/input-error.js';
import type { Answer, Arrival, RoundStart } from '../host/contract.js';
import type { Run } from './run.js';

/** As long as the residents had to find their neighbours, within reason. */
const MIN_GUEST_ROUNDS = 10;
const MAX_GUEST_ROUNDS = 60;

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

/** Guests never share an id, so no peer takes one for another. */
const guestsSeen = new WeakMap<Run, number>();

/** Asks a peer of a run, between its rounds or after them, for its best unrated items. */
export function recommend(run: Run, { asker, count }: RecommendRequest): Promise<Recommendations> {
  const { experiment, inputs } = run.context;
  const { name, synthetic, itemIds, titles, userIds } = inputs.dataset;
  return run.mutex.run(async () => {
    checkAsker(inputs.dataset, { asker, count });
    const answer = await ('user' in asker ? askUser(run, asker.user, count) : askGuest(run, asker.ratings, count));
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
        peers: backers.map(({ peer, similarity, rating }) => ({ user: userIds[peer] ?? 'guest', similarity, rating })),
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

async function askGuest(run: Run, ratings: readonly GuestRating[], listLength: number): Promise<Answer | undefined> {
  const { experiment, inputs, fleet } = run.context;
  const { presence } = run;
  const earlierGuests = guestsSeen.get(run) ?? 0;
  guestsSeen.set(run, earlierGuests + 1);
  const peer = inputs.dataset.train.length + earlierGuests;
  const first = (run.latest?.round ?? 0) + 1;
  const rounds = Math.min(MAX_GUEST_ROUNDS, Math.max(MIN_GUEST_ROUNDS, experiment.rounds));
  const contacts = presence.contactsFor(peer, first, presence.onlinePeers());
  const arrival: Arrival = { peer, contacts, profile: guestProfile(inputs.dataset, ratings, peer) };
  const quiet: Omit<RoundStart, 'round'> = { leaving: [], erased: [], joining: [], sides: [] };
  for (let round = first; round < first + rounds; round++) {
    await fleet.runRound({ ...quiet, round: first - 1, joining: round === first ? [arrival] : [] }, [peer]);
  }
  const [answer] = await fleet.ask([{ peer, items: [], listLength }]);
  await fleet.runRound({ ...quiet, round: first - 1, erased: [peer] }, []);
  return answer;
}
