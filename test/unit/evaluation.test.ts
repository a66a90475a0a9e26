import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { listAccuracy } from '../../services/evaluation/accuracy.js';
import { Ratio } from '../../services/evaluation/ratio.js';
import { Random } from '../../services/foundation/random.js';
import { range } from '../../services/foundation/range.js';
import { createProfile } from '../../services/recommender/profile.js';
import { u1 } from '../support/movielens.js';
import { simulateHere } from '../support/simulate.js';

/** Gives each peer the profiles that a test chooses, so that the evaluator can be checked on known neighbours. */
function holding(choose) {
  const everyone = [];
  const create = (peer) => {
    everyone[peer.id] = peer.profile;
    const scored = (profile) => ({ profile, similarity: peer.similarity(peer.profile, profile) });
    return { act() {}, receive() {}, held: () => choose(everyone.filter(Boolean).map(scored)) };
  };
  return { plugins: [{ kind: 'protocol', name: 'holding', schema: '', create }] };
}

describe.skipIf(!u1)('on MovieLens u1, peers that hold every profile reproduce the reference', () => {
  // Lists from all 942 profiles would take most of the time.
  const onU1 = { rounds: 1, audit: false, data: u1, ranker: { name: 'predicted' } };

  it.each([
    [10, 0.8041, 0.9],
    [20, 0.7727, 0.95],
    [30, 0.761, 0.97],
    [50, 0.7487, 0.98],
    [100, 0.7424, 0.99],
  ])('for the top %i', async (k, mae, coverage) => {
    const { result } = await simulateHere(
      { ...onU1, protocol: { name: 'holding', k } },
      holding((all) => all),
    );
    expect(result.reference.userMeanMae).toBeCloseTo(0.8502, 3);
    expect(result.final.biasMae).toBeCloseTo(0.762, 3);
    expect(result.final.popularNdcg).toBeCloseTo(0.2606, 3);
    expect(result.reference.globalMae).toBeCloseTo(mae, 3);
    expect(result.final).toMatchObject({
      mae: result.reference.globalMae,
      ndcgAtN: result.final.globalNdcg,
      recall: 1,
      precision: 1,
      testRatings: 20_000,
    });
    expect(result.final.coverage).toBeCloseTo(coverage, 2);
  });

  it('for plain Pearson, which loses to the mean', async () => {
    const document = { ...onU1, protocol: { name: 'holding', k: 10 }, similarity: { overlapCap: 1 } };
    const { final } = (
      await simulateHere(
        document,
        holding((all) => all),
      )
    ).result;
    expect(Math.abs(final.mae - 0.88)).toBeLessThan(0.015);
    expect(Math.abs(final.coverage - 0.25)).toBeLessThan(0.05);
  });
});

describe('the evaluator', () => {
  const small = { rounds: 2, audit: false, data: { users: 80 }, protocol: { name: 'holding', k: 10 } };

  it("scores a peer that holds nothing as the user's mean", async () => {
    const { final, reference } = (
      await simulateHere(
        small,
        holding(() => []),
      )
    ).result;
    expect(final).toMatchObject({ recall: 0, coverage: 0, precision: null, profilesHeld: 0 });
    expect(final.mae).toBeCloseTo(reference.userMeanMae, 12);
  });

  it('gives no credit for a similarity that a protocol makes up', async () => {
    const worst = (all) => all.map(({ profile, similarity }) => ({ profile, similarity: 1 - similarity }));
    expect((await simulateHere(small, holding(worst))).result.final.recall).toBe(0);
  });

  it('counts a departed neighbour against precision, and never toward recall', async () => {
    const document = { ...small, churn: { exits: [{ round: 2, share: 0.5 }] } };
    const [before, after] = (
      await simulateHere(
        document,
        holding((all) => all),
      )
    ).result.rounds;
    expect([before.online, after.online, after.evaluatedPeers]).toEqual([80, 40, 40]);
    expect(after.deadNeighbours).toBeGreaterThan(0.3);
    expect(after.precision).toBeCloseTo(1 - after.deadNeighbours, 12);
    expect(after.recall).toBeLessThan(0.7);
    expect(after.testRatings).toBeLessThan(before.testRatings);
  });

  it('lets the server keep the profiles of those who left, so that peers cannot beat it by doing so', async () => {
    const document = { ...small, rounds: 3 };
    const churn = { exits: [{ round: 2, share: 0.7 }], crowds: [{ round: 3, share: 0.2 }] };
    const { rounds } = (
      await simulateHere(
        { ...document, churn, evaluation: { rankEvery: 1 } },
        holding((all) => all),
      )
    ).result;
    for (const { mae, globalMae } of rounds) expect(globalMae).toBe(mae);
    expect(rounds[1].recall).toBeLessThan(0.5);
  });

  it.each([
    [{ rounds: 30 }, [1, 3, 6, 15, 30]],
    [{ rounds: 30, evaluateEvery: 10 }, [10, 20, 30]],
    [{ rounds: 9, evaluateEvery: 9, evaluation: { rankEvery: 4 } }, [4, 8, 9]],
  ])('measures lists in a few rounds of %j', async (cadence, expected) => {
    const { rounds } = (
      await simulateHere(
        { ...small, data: { users: 10 }, ...cadence },
        holding((all) => all),
      )
    ).result;
    expect(rounds.filter(({ ndcgAtN }) => ndcgAtN !== null).map(({ round }) => round)).toEqual(expected);
  });

  it('gives the MAE with all profiles on request', async () => {
    const document = { ...small, predictor: { name: 'ridge' }, evaluation: { allProfiles: true } };
    const { final, reference } = (
      await simulateHere(
        document,
        holding((all) => all),
      )
    ).result;
    expect(final.profilesHeld).toBe(1);
    expect(reference.allProfilesMae).toBeCloseTo(final.mae, 12);
  });

  it('reports the size and error of a sample', async () => {
    const document = { rounds: 3, data: { users: 300 }, protocol: { name: 'referral' } };
    const whole = (await simulateHere(document)).result.final;
    const part = (await simulateHere({ ...document, evaluation: { sample: 100 } })).result.final;
    expect([whole.maeError, part.evaluatedPeers, part.messages]).toEqual([null, 100, whole.messages]);
    expect(Math.abs(part.mae - whole.mae)).toBeLessThan(2 * part.maeError);
    expect(Math.abs(part.recall - whole.recall)).toBeLessThan(2 * part.recallError);
  });

  it('changes no prediction when the test ratings change', async () => {
    const protocol = fc.constantFrom('flood', 'topk', 'community', 'random', 'vicinity', 'referral');
    const property = fc.asyncProperty(
      fc.nat(),
      protocol,
      fc.constantFrom('resnick', 'ridge'),
      async (seed, name, predictor) => {
        const document = { seed, rounds: 3, data: { users: 40 }, protocol: { name }, predictor: { name: predictor } };
        const invert = ({ owner, items, ratings }) =>
          createProfile(
            owner,
            items,
            ratings.map((rating) => 6 - rating),
          );
        const changeInputs = (inputs) => ({
          ...inputs,
          dataset: { ...inputs.dataset, test: inputs.dataset.test.map(invert) },
        });
        const [plain, changed] = [await simulateHere(document), await simulateHere(document, { changeInputs })];
        expect(await changed.askAll(range(200))).toEqual(await plain.askAll(range(200)));
        expect(changed.result.final.mae).not.toBe(plain.result.final.mae);
      },
    );
    await fc.assert(property, { numRuns: 20 });
  });
});

describe('ranking quality', () => {
  it('follows its definitions, and gives nothing for a repeat or a longer list', () => {
    const second = 1 / Math.log2(3);
    const expected = { precisionAtN: 0.25, recallAtN: 0.5, ndcgAtN: second / (1 + second) };
    expect(listAccuracy([3, 2, 9, 8], new Set([1, 2]), 4)).toEqual(expected);
    expect(listAccuracy([3, 2, 2, 2, 1], new Set([1, 2]), 4)).toEqual(expected);
  });
});

describe('a sampling error', () => {
  it('covers the true ratio about 95 times in 100', () => {
    const random = new Random(1, 'test');
    const peers = range(1000)
      .map(() => 1 + random.below(40))
      .map((weight) => [weight * random.next(), weight]);
    const ratioOf = (some) => some.reduce((ratio, [amount, weight]) => ratio.add(amount, weight) ?? ratio, new Ratio());
    const samples = range(1000).map(() => ratioOf(random.sample(peers, 300)));
    const covering = samples.filter(
      (sample) => Math.abs(sample.value - ratioOf(peers).value) <= sample.samplingError(0.3),
    );
    expect(Math.abs(covering.length - 950)).toBeLessThan(25);
  });
});
