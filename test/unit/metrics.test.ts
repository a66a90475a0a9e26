import { beforeAll, describe, expect, it } from 'vitest';
import { NOT_EVALUATED } from '../../services/evaluation/quality.js';
import { range } from '../../services/foundation/range.js';
import { assignRoles } from '../../services/scenario/roles.js';
import { Catalogue } from '../../services/wire/catalogue.js';
import { protoCodec } from '../../services/wire/codec.js';
import { agreement, mostSimilar, naiveQuality, votesFor } from '../support/naive-metrics.js';
import { simulateHere } from '../support/simulate.js';

const [USERS, ROUNDS, ASKED, LATENCY_MS] = [64, 5, 6, 7];
const TASK = { k: 3, threshold: 0.05, listLength: 4, relevantRating: 4 };
const schema = 'message Ask { Profile profile = 1; } message Reply { Profile profile = 1; }';

/** Some peers leave with half of their ratings revealed, some come late, and some are not seen at all. */
const DOCUMENT = {
  rounds: ROUNDS,
  data: { users: USERS, ratingsPerUser: 20, revealRounds: 4 },
  protocol: { name: 'diarist', k: TASK.k },
  similarity: { name: 'agreement' },
  predictor: { name: 'resnick' },
  ranker: { name: 'votes' },
  roles: { twin: { share: 0.25 } },
  evaluation: { rankEvery: 1, listLength: TASK.listLength, relevantRating: TASK.relevantRating },
  network: { latencyMs: LATENCY_MS, loss: 0.1 },
  churn: {
    exits: [
      { round: 3, share: 0.2 },
      { round: 2, share: 0.1, downtimeRounds: 3 },
    ],
    crowds: [{ round: 4, share: 0.1 }],
  },
};

/** Swaps profiles with random peers, and writes down all that happens to it. */
function diarist(diary) {
  const [catalogue, envelopes] = [new Catalogue([schema]), protoCodec('mesh.proto', 'Envelope')];
  const note = (peer, what, from, to, message) => {
    const type = catalogue.kinds.find(({ name }) => name === message.type).number;
    const bytes = envelopes.encode({ from, to, type, payload: catalogue.encode(type, message) }).length;
    diary.push({ what, peer: peer.id, type: message.type, bytes });
  };
  const create = (peer) => {
    let [held, found] = [[], []];
    const compared = new Set();
    const send = (to, type) => {
      const message = { type, profile: peer.profile };
      note(peer, 'sent', peer.id, to, message);
      peer.send(to, message);
    };
    return {
      act() {
        found = [];
        for (const to of peer.random.sample(range(USERS).toSpliced(peer.id, 1), ASKED)) send(to, 'Ask');
        peer.expectReply(1, () => found.length);
      },
      receive(from, message) {
        note(peer, 'received', from, peer.id, message);
        if (message.type === 'Ask') {
          peer.countVisit();
          return send(from, 'Reply');
        }
        peer.countAnswer();
        peer.similarity(peer.profile, message.profile);
        compared.add(from);
        found.push(from);
        held = mostSimilar(peer.profile, [...held.filter(({ owner }) => owner !== from), message.profile], 5);
      },
      held: () => held.map((profile) => ({ profile, similarity: agreement(peer.profile, profile) })),
      stored: () => held.slice(0, 2),
      found: () => found,
      endRound: () => diary.push({ what: 'state', profile: peer.profile, held, found, compared: [...compared] }),
    };
  };
  return { kind: 'protocol', name: 'diarist', schema, threshold: () => TASK.threshold, create };
}

const score = ({ peers }, items) =>
  items.map((item) =>
    votesFor(
      item,
      peers.map(({ profile }) => profile),
    ),
  );
const PARTS = [
  { kind: 'similarity', name: 'agreement', between: agreement },
  { kind: 'ranker', name: 'votes', uses: 'held', score },
];

const near = (figures) =>
  Object.fromEntries(
    Object.entries(figures).map(([key, value]) => [key, value === null ? null : expect.closeTo(value, 10)]),
  );

describe('against a naive computation', () => {
  /** By round: its part of the diary, and what `naiveQuality` needs. */
  const rounds = [];
  let result = null;

  beforeAll(async () => {
    const diary = [];
    const outcome = await simulateHere(DOCUMENT, { plugins: [diarist(diary), ...PARTS] });
    result = outcome.result;
    const seen = new Map();
    for (const [place, note] of diary.entries()) {
      if (place === 0 || (note.what !== 'state' && diary[place - 1].what === 'state')) rounds.push({ notes: [] });
      rounds.at(-1).notes.push(note);
    }
    for (const round of rounds) {
      const everyone = round.notes.filter(({ what }) => what === 'state');
      for (const { profile } of everyone) seen.set(profile.owner, profile);
      round.world = { ...TASK, everyone, seen: [...seen.values()], dataset: outcome.inputs.dataset };
    }
  });

  it.each([1, 2, 3, 4, 5])('every figure of quality is right in round %i', (round) => {
    const place = round - 1;
    const { world } = rounds[place];
    const expected = naiveQuality(world.everyone, world);
    expect(Object.keys(expected).sort()).toEqual(Object.keys(NOT_EVALUATED).sort());
    expect(result.rounds[place]).toMatchObject(near(expected));
  });

  it('no figure is right only because it is nothing', () => {
    const empty = Object.keys(NOT_EVALUATED).filter((key) => !result.final[key]);
    expect(empty).toEqual(['maeError', 'recallError']);
  });

  it('every figure of traffic is right', () => {
    const total = { messages: 0, bytes: 0 };
    const bytesOf = (notes) => notes.reduce((sum, { bytes }) => sum + bytes, 0);
    let before = [];
    for (const [place, { notes, world }] of rounds.entries()) {
      const [sent, received] = ['sent', 'received'].map((kind) => notes.filter(({ what }) => what === kind));
      const loads = range(USERS).map((id) => notes.filter(({ peer }) => peer === id));
      const online = world.everyone.map(({ profile }) => profile.owner);
      const asks = sent.filter(({ type }) => type === 'Ask');
      total.messages += sent.length;
      total.bytes += bytesOf(sent);
      expect(result.rounds[place]).toMatchObject({
        ...total,
        online: online.length,
        joined: place === 0 ? 0 : online.filter((id) => !before.includes(id)).length,
        left: before.filter((id) => !online.includes(id)).length,
        timeouts: online.length,
        searchMs: 2 * LATENCY_MS,
        reach: received.filter(({ type }) => type === 'Ask').length / (online.length * (online.length - 1)),
        peakMessages: Math.max(...loads.map(({ length }) => length)),
        peakBytes: Math.max(...loads.map(bytesOf)),
        ledger: {
          sent: sent.length,
          delivered: received.length,
          dropped: sent.length - received.length,
          byType: { Ask: { messages: asks.length, bytes: bytesOf(asks) } },
        },
      });
      before = online;
    }
  });

  it('the breakdowns are right, and leave no peer out', () => {
    const { world } = rounds.at(-1);
    const { byRatings, byRole } = result.breakdown;
    const among = (isIn) =>
      near(
        naiveQuality(
          world.everyone.filter(({ profile }) => isIn(profile.owner)),
          world,
        ),
      );
    const roles = assignRoles(result.experiment, USERS);
    expect(byRole).toEqual(['default', 'twin'].map((role, place) => ({ role, ...among((id) => roles[id] === place) })));
    expect(byRatings.length).toBeGreaterThan(1);
    for (const { minRatings, maxRatings, ...quality } of byRatings) {
      const ratingsOf = (id) => world.dataset.train[id].items.length;
      expect(quality).toEqual(among((id) => ratingsOf(id) >= minRatings && ratingsOf(id) <= maxRatings));
    }
    expect(byRatings.reduce((sum, { evaluatedPeers }) => sum + evaluatedPeers, 0)).toBe(world.everyone.length);
  });
});
