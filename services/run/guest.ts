import { podOfPeer } from '../foundation/pods.js';
import { range } from '../foundation/range.js';
import type { Answer, Change, RoundStart } from '../host/contract.js';
import type { Profile } from '../recommender/profile.js';
import type { Run } from './run.js';

/** As long as the others had to find their neighbours, within reason. */
const MIN_ROUNDS = 10;
const MAX_ROUNDS = 60;

/** Guests never share an id, so no peer takes one for another. */
const nextGuestId = new WeakMap<Run, number>();

/**
 * Lets a newcomer join with these ratings, search, answer and leave. It alone gets turns, so the others answer it but
 * end no round, and their neighbours stay as they were; clocks stand still meanwhile. The caller holds the run's mutex.
 */
export async function askGuest(run: Run, ratings: Profile, listLength: number): Promise<Answer | undefined> {
  const { experiment, fleet } = run.context;
  const { presence } = run;
  const firstFree = nextGuestId.get(run) ?? presence.online.length;
  const peer = range(experiment.pods)
    .map((step) => firstFree + step)
    .find((id) => presence.livePods.includes(podOfPeer(presence.placement, id)));
  if (peer === undefined) return undefined;
  nextGuestId.set(run, peer + 1);
  const round = run.latest?.round ?? 1;
  const startWith = (change: Partial<Change>): RoundStart => ({
    round,
    changes: [{ atMs: 0, leaving: [], erased: [], joining: [], split: { sides: [] }, ...change }],
  });
  const contacts = presence.contactsFor(peer, round);
  const turns = Math.min(MAX_ROUNDS, Math.max(MIN_ROUNDS, experiment.rounds));
  try {
    await fleet.runRound(startWith({ joining: [{ peer, contacts, profile: { ...ratings, owner: peer } }] }), [peer]);
    for (let turn = 2; turn <= turns; turn++) await fleet.runRound(startWith({}), [peer]);
    return (await fleet.ask([{ peer, items: [], listLength }]))[0];
  } finally {
    await fleet.runRound(startWith({ erased: [peer] }), []);
  }
}
