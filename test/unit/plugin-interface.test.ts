import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import deaf from '../../deploy/plugins/deaf.mjs';
import introductions from '../../deploy/plugins/introductions.mjs';
import itemMeans from '../../deploy/plugins/item-means.mjs';
import { Registry } from '../../services/host/plugins/registry.js';
import { protocols, similarities } from '../../services/index.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { assignRoles } from '../../services/scenario/roles.js';
import { total } from '../support/agreement.js';
import { simulateHere } from '../support/simulate.js';

const silent = (methods, more = {}) => ({
  kind: 'protocol',
  name: 'mine',
  create: (peer) => ({ act() {}, receive() {}, ...methods(peer) }),
  ...more,
});

function runWith(plugin, more = {}) {
  const document = { rounds: 2, data: { users: 40 }, [plugin.kind]: { name: plugin.name }, ...more };
  return simulateHere(document, { plugins: [plugin] });
}

const listOf = async ({ run }, peer) =>
  (await run.context.fleet.ask([{ peer, items: [], listLength: 3 }]))[0].list.map(({ item }) => item);

describe('a protocol that answers from its own state', () => {
  test('has MAE and nDCG, and no figure about neighbours', async () => {
    const { final } = (await runWith(itemMeans, { rounds: 15, data: { users: 150 } })).result;
    expect(final.mae).toBeLessThan(final.userMeanMae - 0.02);
    expect(final.ndcgAtN).toBeGreaterThan(0.8 * final.popularNdcg);
    expect(final).toMatchObject({ recall: null, precision: null, profilesHeld: null, peakProfiles: null });
    expect(final.counters).toEqual({ merges: 150 });
  });

  test("falls back on the user's mean where it has no evidence", async () => {
    const { final } = (await runWith(silent(() => ({ predict: (items) => items.map(() => undefined) })))).result;
    expect([final.mae, final.coverage]).toEqual([final.userMeanMae, 0]);
  });

  test('ranks all unrated items by its predictions, before they are clipped', async () => {
    const outcome = await runWith(silent(() => ({ predict: (items) => items })));
    const { itemIds, train } = outcome.inputs.dataset;
    const unrated = [...itemIds.keys()].filter((item) => !train[0].items.includes(item));
    expect(await listOf(outcome, 0)).toEqual(unrated.toReversed().slice(0, 3));
  });

  test('has no MAE if it only ranks, and its lists hold neither rated items nor repeats', async () => {
    const rank = ({ profile, itemCount }) => [
      ...profile.items,
      ...[...Array(itemCount).keys()].flatMap((item) => [item, item]),
    ];
    const outcome = await runWith(silent((peer) => ({ rank: () => rank(peer) })));
    const { itemIds, train } = outcome.inputs.dataset;
    expect(await listOf(outcome, 0)).toEqual(
      [...itemIds.keys()].filter((item) => !train[0].items.includes(item)).slice(0, 3),
    );
    expect(outcome.result.final).toMatchObject({ mae: null, rmse: null, ndcgAtN: expect.any(Number) });
  });

  test.each([
    [() => ({}), 'must return an object with act, receive, and held, predict or rank'],
    [() => ({ predict: (items) => items.map(() => Number.NaN) }), 'predict() returned NaN'],
    [() => ({ predict: () => [] }), 'one rating for each'],
    [({ itemCount }) => ({ rank: () => [itemCount] }), 'which is no item'],
    [(peer) => ({ held: () => [], act: () => peer.count('typo') }), 'do not declare "typo"'],
    [(peer) => ({ held: () => [], act: () => peer.liveness.alert() }), 'needs a protocol with `liveness`'],
  ])('fails with the cause of a wrong answer (%#)', async (methods, cause) => {
    await expect(runWith(silent(methods))).rejects.toThrow(cause);
  });
});

test('one call of the predictor rates both the items asked for and the list, each item once', async () => {
  const calls = [];
  const ratingFor = (item) => 1 + (item % 5);
  const predict = (_, items) => calls.push(items) && items.map(ratingFor);
  const outcome = await runWith({ kind: 'predictor', name: 'mine', uses: 'held', predict });
  const list = await listOf(outcome, 0);
  const items = [list[1], outcome.inputs.dataset.train[0].items[0]];
  calls.length = 0;
  const [answer] = await outcome.run.context.fleet.ask([{ peer: 0, items, listLength: 3 }]);
  expect(calls).toEqual([[...items, list[0], list[2]]]);
  expect(answer.predictions).toEqual(items.map(ratingFor));
  expect(answer.list.map(({ rating }) => rating)).toEqual(list.map(ratingFor));
});

describe('similarities and rankers as plug-ins', () => {
  test("a similarity decides both a peer's neighbours and its true ones", async () => {
    const between = (a, b, { reach }) => (Math.abs(a.owner - b.owner) <= reach ? 1 : 0);
    const near = { kind: 'similarity', name: 'near', settings: { reach: { default: 2 } }, between };
    const { result, askAll } = await runWith(near, { protocol: { name: 'topk', ttl: 10 } });
    expect((await askAll())[10].neighbours).toEqual([8, 9, 11, 12]);
    expect(result.final.recall).toBe(1);
  });

  test("a similarity spread from a built-in is the yardsticks' too", async () => {
    const { pearson } = similarities;
    const mine = { kind: 'similarity', name: 'mine', settings: pearson.settings };
    const between = (...pair) => -pearson.between(...pair);
    const spread = await runWith({ ...pearson, ...mine, between });
    expect(spread.result.rounds).toEqual((await runWith({ ...mine, between })).result.rounds);
  });

  test('a ranker orders the list', async () => {
    const ranker = { kind: 'ranker', name: 'lowest', score: (_, items) => items.map((item) => -item) };
    const list = await listOf(await runWith(ranker), 0);
    expect(list).toHaveLength(3);
    expect(list).toEqual(list.toSorted((a, b) => a - b));
  });

  test.each([
    [{ kind: 'similarity', name: 'broken', between: () => Number.NaN }, 'similarity "broken" returned NaN'],
    [{ kind: 'ranker', name: 'broken', score: () => [1] }, 'ranker "broken" must return one finite score'],
  ])('one that answers wrongly fails by name (%#)', async (plugin, cause) => {
    await expect(runWith(plugin)).rejects.toThrow(cause);
  });
});

describe('an extension', () => {
  test('adds liveness to a protocol that knows nothing of it', async () => {
    const keeper = {
      ...introductions,
      name: 'keeper',
      // It keeps the first profiles that it gets, and never drops one.
      create(peer, settings) {
        const inner = introductions.create(peer, settings);
        let kept = [];
        const endRound = () => {
          inner.endRound();
          if (peer.round === 5) kept = [...inner.held()];
        };
        return { ...inner, endRound, held: () => kept };
      },
    };
    const watchful = { kind: 'protocol', name: 'watchful', extends: 'keeper', liveness: () => ({}) };
    const deadNeighbours = async (name) => {
      const document = {
        rounds: 20,
        data: { users: 50 },
        protocol: { name, k: 8 },
        churn: { exits: [{ round: 8, share: 0.4 }] },
      };
      return (await simulateHere(document, { plugins: [keeper, watchful] })).result.final.deadNeighbours;
    };
    expect(await deadNeighbours('keeper')).toBeGreaterThan(0.3);
    expect(await deadNeighbours('watchful')).toBe(0);
  });

  test("adds messages of its own, and can hold back a layer's", async () => {
    const create = (peer, _, base) => ({
      act() {
        base.act();
        peer.send(peer.contacts[0], { type: 'Wave' });
      },
      receive: (from, message) => (message.type === 'Wave' ? peer.count('waves') : base.receive(from, message)),
      outgoing: (_to, message) => (message.type === 'ShuffleReply' ? undefined : message),
    });
    const waving = {
      kind: 'protocol',
      name: 'waving',
      extends: 'community',
      schema: 'message Wave {}',
      counters: { waves: '' },
      create,
    };
    const { final } = (await runWith(waving)).result;
    expect(final.counters.waves).toBe(40);
    expect(final.ledger.byType).toMatchObject({ Shuffle: { messages: 40 }, ShuffleReply: { messages: 0 } });
    expect(final.recall).toBeGreaterThan(0.5);
  });

  test.each([undefined, null, false])('drops a message for which it returns %s', async (nothing) => {
    const dropping = (hook) => ({ kind: 'protocol', name: 'mine', extends: 'referral', create: () => hook });
    expect((await runWith(dropping({ outgoing: () => nothing }))).result.final.messages).toBe(0);
    expect((await runWith(dropping({ incoming: () => nothing }))).result.final.recall).toBe(0);
  });

  test('can be written by spreading a built-in and its behaviour', async () => {
    const { referral } = protocols;
    const spread = await runWith({
      ...referral,
      name: 'mine',
      create: (...given) => ({ ...referral.create(...given) }),
    });
    const plain = await simulateHere({ rounds: 2, data: { users: 40 }, protocol: { name: 'referral' } });
    expect(spread.result.rounds).toEqual(plain.result.rounds);
  });

  test('of a protocol that does not exist is refused', () => {
    expect(() => new Registry().addPlugin({ ...deaf, extends: 'referal' })).toThrow('extends: there is no "referal"');
  });
});

describe('roles', () => {
  const registry = new Registry();
  registry.addPlugin(deaf);
  const resolve = (roles, protocol = { name: 'referral' }) => resolveExperiment({ protocol, roles }, registry);

  test('take their shares of the users, by the seed, and a larger share keeps those of a smaller one', () => {
    const share = fc.nat(50).map((percent) => percent / 100);
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 2, max: 300 }), share, share, (seed, users, a, b) => {
        const assign = (first) =>
          assignRoles({ seed, roles: { a: { share: first, users: true }, b: { share: b, users: false } } }, users);
        const roleOf = assign(a);
        expect(roleOf.filter((role) => role === 1)).toHaveLength(Math.round(a * users));
        expect(roleOf.slice(users)).toEqual(new Array(Math.round(b * users)).fill(2));
        expect(assign(a + 0.2).filter((role, peer) => roleOf[peer] === 1 && role !== 1)).toEqual([]);
      }),
    );
  });

  test("keep the experiment's settings where their protocol has them", () => {
    const roles = {
      a: { share: 0.1, protocol: { name: 'deaf', consults: 3 } },
      b: { share: 0.1, protocol: { name: 'topk' } },
      c: null,
    };
    const experiment = resolve(roles, { name: 'referral', k: 7, referrals: 4, consults: 5 });
    expect(experiment.roles.a.protocol).toMatchObject({ name: 'deaf', k: 7, referrals: 4, consults: 3 });
    expect(experiment.roles.b.protocol).toMatchObject({ name: 'topk', k: 7 });
    expect(Object.keys(experiment.roles)).toEqual(['a', 'b']);
    expect(resolveExperiment(experiment, registry)).toEqual(experiment);
  });

  test.each([
    [{ a: { share: 0.6 }, b: { share: 0.6 } }, 'add up to more than 1'],
    [{ default: { share: 0.1 } }, "roles.default: a role's name"],
    [{ a: { share: 0.1, protocol: { name: 'nope' } } }, 'roles.a.protocol.name: there is no "nope"'],
    [{ a: { share: 0.1, protocol: { consult: 1 } } }, 'roles.a.protocol.consult: unknown setting'],
    [{ a: { share: 0.1, protocol: { name: 'community', minLinks: 50 } } }, 'roles.a.protocol: minLinks'],
    [
      { a: { share: 0.1, protocol: { name: 'flood' } }, b: { share: 0.1, protocol: { name: 'topk' } } },
      'messages clash',
    ],
  ])('that cannot be are refused by name (%#)', (roles, cause) => {
    expect(() => resolve(roles)).toThrow(cause);
  });

  test("make a third of referral's peers ignore consults", async () => {
    const document = { rounds: 10, data: { users: 90 }, protocol: { name: 'referral', k: 8 } };
    const roles = { deaf: { share: 0.333, protocol: { name: 'deaf' } } };
    const { result } = await simulateHere({ ...document, roles }, { plugins: [deaf] });
    const sum = (count) => result.rounds.reduce((all, round) => all + count(round), 0);
    const [ignored, consults] = [
      sum(({ counters }) => counters.ignored),
      sum(({ ledger }) => ledger.byType.Consult.messages),
    ];
    expect(sum(({ ledger }) => ledger.byType.Referrals.messages)).toBe(consults - ignored);
    expect(ignored / consults).toBeGreaterThan(0.15);
    expect(total(result, 'timeouts')).toBe(ignored);
  });

  test('need not be users, and ignore messages that their protocol does not know', async () => {
    const heard = new Set();
    const idle = silent(
      (peer) => ({
        held: () => [],
        receive: (_, { type }) => heard.add(type),
        act: () => peer.count('ratings', peer.profile.items.length),
      }),
      { counters: { ratings: '' } },
    );
    const roles = { idle: { share: 0.25, users: false, protocol: { name: 'mine' } } };
    const { result } = await simulateHere(
      { rounds: 8, data: { users: 40 }, protocol: { k: 5 }, roles },
      { plugins: [idle] },
    );
    expect(result.final).toMatchObject({ online: 50, evaluatedPeers: 40, counters: { ratings: 0 } });
    expect(result.final.recall).toBeGreaterThan(0.7);
    expect(heard.size).toBe(0);
  });
});
