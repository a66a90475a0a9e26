import { describe, expect, test } from 'vitest';
import introductions from '../../deploy/plugins/introductions.mjs';
import { Registry } from '../../services/host/plugins/registry.js';
import { simulateHere } from '../support/simulate.js';

const SCHEMA =
  'message Ask {} message Tell { Profile profile = 1; repeated uint32 items = 2; repeated float marks = 3; }';
const EMPTY = { type: 'Tell', items: [], marks: [] };

/** Asks three random peers each round. `tell` makes the answer, and `take` gets a profile out of it. */
function fetcher({ tell = (peer) => ({ profile: peer.profile }), take = (message) => message.profile, born } = {}) {
  const create = (peer) => {
    born?.(peer);
    const held = new Map();
    return {
      act: () => peer.randomPeers(3).map((id) => peer.send(id, { type: 'Ask' })),
      receive(from, message) {
        if (message.type === 'Ask') return peer.send(from, { ...EMPTY, ...tell(peer, from) });
        const profile = take(message, from, peer);
        if (profile) held.set(from, { profile, similarity: 1 / (1 + from) });
      },
      held: () => held.values(),
    };
  };
  return {
    kind: 'protocol',
    name: 'mine',
    schema: SCHEMA,
    sampling: () => ({ viewSize: 8, shuffleLength: 4 }),
    create,
  };
}

async function run(protocol, more = {}) {
  const document = {
    rounds: 8,
    evaluateEvery: 8,
    data: { users: 40 },
    protocol: { name: protocol.name, k: 5 },
    ...more,
  };
  return (await simulateHere(document, { plugins: [protocol] })).result;
}

/** A fetcher whose peers can all see each other's profiles. */
function sharing(hooks) {
  const everyone = new Map();
  return fetcher({ born: (peer) => everyone.set(peer.id, peer.profile), ...hooks(everyone) });
}

describe('a plug-in fails by name when it', () => {
  test.each([
    ['a message', (peer) => ({ profil: peer.profile }), /Tell has the undeclared field "profil".*profile, items/],
    ['a profile', (peer) => ({ profile: { ...peer.profile, friends: [1] } }), /undeclared field "friends"/],
    ['its own profile', (peer) => ({ profile: Object.assign(peer.profile, { friends: [1] }) }), /friends/],
  ])('sends an undeclared field in %s', async (_, tell, cause) => {
    await expect(run(fetcher({ tell }))).rejects.toThrow(cause);
  });

  test.each([
    ['as it is', (profile) => profile],
    ['in a shallow copy', (profile) => ({ ...profile })],
    ['in a deep copy', structuredClone],
  ])('holds a profile that no message brought it, %s', async (_, copy) => {
    const cheat = sharing((everyone) => ({ tell: () => ({}), take: (_, from) => copy(everyone.get(from)) }));
    await expect(run(cheat)).rejects.toThrow(/peer \d+ holds the profile of peer \d+, which no message brought it/);
  });

  test('scores or passes on such a profile', async () => {
    const scores = (everyone) => ({
      take: (_, from, peer) => void peer.similarity(peer.profile, everyone.get((from + 1) % 40)),
    });
    await expect(run(sharing(scores))).rejects.toThrow(/scores the profile of peer/);
    const passesOn = (everyone) => ({ tell: (_, from) => ({ profile: everyone.get(from) }) });
    await expect(run(sharing(passesOn))).rejects.toThrow(/sends the profile of peer/);
  });

  test('holds only the names of peers that it never heard of', async () => {
    const take = (_, from) => ({ owner: (from + 1) % 40, items: [], ratings: [] });
    await expect(run(fetcher({ tell: () => ({}), take }))).rejects.toThrow(/holds the profile of peer/);
  });

  test('scores deep copies of everyone behind a little chatter', async () => {
    const hooks = (everyone) => ({
      tell: () => ({ items: [1, 2, 3] }),
      take: (_, __, peer) => everyone.forEach((other) => void peer.similarity(peer.profile, structuredClone(other))),
    });
    await expect(run(sharing(hooks))).rejects.toThrow(/scores the profile of peer/);
  });

  test('changes a profile in place', async () => {
    const take = ({ profile }) => void profile.ratings.fill(5);
    await expect(run(fetcher({ take }))).rejects.toThrow(/changed the profile of peer \d+ in place/);
  });

  test('makes up a profile that the wire would change', async () => {
    const tell = ({ id }) => ({ profile: { owner: id, items: Uint32Array.of(5, 2), ratings: Float64Array.of(1, 2) } });
    await expect(run(fetcher({ tell }))).rejects.toThrow('ascending item ids');
  });
});

describe('a plug-in may', () => {
  test('copy the profiles that it receives, or send ratings in an encoding of its own', async () => {
    const { final } = await run(fetcher());
    const copying = fetcher({ take: ({ profile }) => structuredClone(profile) });
    const encoding = fetcher({
      tell: ({ profile }) => ({ items: profile.items, marks: profile.ratings }),
      take: ({ items, marks }, owner) => ({ owner, items: Uint32Array.from(items), ratings: Float64Array.from(marks) }),
    });
    const annotating = fetcher({ take: ({ profile }) => ({ ...profile, age: 0 }) });
    expect(final.mae).not.toBe(final.userMeanMae);
    for (const protocol of [copying, encoding, annotating]) expect((await run(protocol)).final.mae).toBe(final.mae);
  });

  test('score a profile that it made up', async () => {
    const stereotype = { owner: 0, items: [1, 2], ratings: [1, 5] };
    const take = (_, __, peer) => void peer.similarity(peer.profile, stereotype);
    expect((await run(fetcher({ take }))).final.recall).toBe(0);
  });

  test('compare profiles by its own means, and `probed` is then unknown', async () => {
    expect((await run(fetcher())).final).toMatchObject({ probed: null, recall: expect.any(Number) });
  });

  test('know more with audit: false, and the result says so', async () => {
    const oracle = sharing((everyone) => ({ tell: () => ({}), take: (_, from) => everyone.get(from) }));
    const { final, notices } = await run(oracle, { audit: false });
    expect(final.mae).toBe((await run(fetcher())).final.mae);
    expect(notices).toContainEqual(expect.stringContaining('audit'));
  });
});

test('a run whose only plug-in is a predictor is audited too', async () => {
  const predict = ({ profile }, items) =>
    items.map(() => profile.ratings.buffer.byteLength - profile.ratings.byteLength + 2);
  const plugins = [{ kind: 'predictor', name: 'mine', uses: 'held', predict }];
  const { askAll } = await simulateHere({ rounds: 1, data: { users: 20 }, predictor: { name: 'mine' } }, { plugins });
  expect(new Set((await askAll([0])).map(({ predictions }) => predictions[0]))).toEqual(new Set([2]));
});

test("the yardsticks show a plug-in no more of a profile's buffer than a peer does", async () => {
  const spare = new Set();
  const between = (_, { ratings }) => spare.add(ratings.buffer.byteLength - ratings.byteLength) && 0.5;
  const plugins = [{ kind: 'similarity', name: 'mine', between }];
  await simulateHere({ rounds: 1, data: { users: 20 }, similarity: { name: 'mine' } }, { plugins });
  expect(spare).toEqual(new Set([0]));
});

test("a plug-in's profiles have buffers of their own, and its messages share nothing", async () => {
  const spare = [];
  const look = ({ items, ratings }) =>
    spare.push(items.buffer.byteLength - items.byteLength, ratings.buffer.byteLength - ratings.byteLength);
  await run(fetcher({ born: (peer) => look(peer.profile), take: ({ profile }) => void look(profile) }), {
    data: { users: 40, revealRounds: 3 },
  });
  expect(new Set(spare)).toEqual(new Set([0]));

  const [sent, received] = [[1, 2], []];
  await run(fetcher({ tell: () => ({ items: sent }), take: ({ items }) => void received.push(items) }));
  expect(new Set([sent, ...received]).size).toBe(1 + received.length);
});

test('a protocol that predicts is not shown which items are its test items', async () => {
  const create = () => {
    const asked = new Set();
    return { act() {}, receive() {}, predict: (items) => items.map((item) => asked.add(item) && 3), rank: () => asked };
  };
  const { final } = await run({ kind: 'protocol', name: 'mine', create });
  expect(final.ndcgAtN).toBeLessThan(final.popularNdcg);
});

describe('the audit passes, and changes nothing in,', () => {
  const stormy = {
    rounds: 14,
    evaluateEvery: 2,
    data: { users: 50, ratingsPerUser: 40, revealRounds: 6 },
    network: { latencyMs: 10, jitterMs: 5, loss: 0.03 },
    churn: { loseState: true, sessions: { meanUpRounds: 10, meanDownRounds: 2 } },
  };

  test.each(new Registry().all('protocol'))('$name', async ({ name }) => {
    const plain = await simulateHere({ ...stormy, protocol: { name, k: 5 } });
    const audited = await run({ kind: 'protocol', name: 'audited', extends: name }, stormy);
    expect(audited.rounds).toEqual(plain.result.rounds);
  });

  test('the example plug-in', async () => {
    expect((await run(introductions, stormy)).rounds).toEqual(
      (await run(introductions, { ...stormy, audit: false })).rounds,
    );
  });
});
