import { describe, expect, it } from 'vitest';
import { createProfile } from '../../services/recommender/profile.js';
import { simulateHere } from '../support/simulate.js';

const SMALL = { rounds: 2, data: { users: 40, ratingsPerUser: 40 }, protocol: { k: 5 } };
const ERRORS = ['mae', 'rmse', 'userMeanMae', 'biasMae', 'globalMae', 'coverage'];
const NEIGHBOURS = ['recall', 'precision', 'inTop50', 'thresholdRecall', 'similarity', 'deadNeighbours'];
const PROFILES = [...NEIGHBOURS, 'probed', 'profilesHeld', 'peakProfiles'];
const LISTS = ['ndcgAtN', 'popularNdcg', 'globalNdcg', 'rankedPeers', 'catalogueCoverage', 'listPopularity'];

const resultOf = async (changes, options) => (await simulateHere({ ...SMALL, ...changes }, options)).result;
const withData = (change) => ({
  changeInputs: (inputs) => ({ ...inputs, dataset: { ...inputs.dataset, ...change(inputs.dataset) } }),
});
const allOnes = ({ train, test }) => {
  const flatten = ({ owner, items, ratings }) =>
    createProfile(
      owner,
      items,
      ratings.map(() => 1),
    );
  return { train: train.map(flatten), test: test.map(flatten), scale: { min: 1, max: 1 } };
};
const answering = (answers) => ({
  plugins: [{ kind: 'protocol', name: 'own', create: (peer) => ({ act() {}, receive() {}, ...answers(peer) }) }],
});
const nulls = (round, keys) => keys.filter((key) => round[key] === null);

describe('a notice in the result', () => {
  it('repeats those of the data, and a sound run adds none', async () => {
    const changeInputs = (inputs) => ({ ...inputs, notices: ['3 rows were left out'] });
    const { notices, data } = await resultOf({}, { changeInputs });
    expect(notices).toEqual(['3 rows were left out']);
    expect(data).toMatchObject({ feedback: 'ratings', scale: { min: 1, max: 5 }, relevantRating: 4 });
  });

  it.each([
    [{ network: { loss: 1 } }, /^no message was delivered/],
    [{ churn: { exits: [{ round: 1, share: 1 }] } }, /^no peer was online in any round/],
    [{ churn: { exits: [{ round: 2, share: 1 }] } }, /^no evaluated peer was online in round 2/],
    [{ protocol: { name: 'flood', threshold: 1 } }, /^no peer has a neighbour/],
    [{ evaluation: { relevantRating: 6 } }, /^lists were not measured.* 6 or more/],
  ])('says that a run with %j is meaningless', async (changes, notice) => {
    expect((await resultOf(changes)).notices).toContainEqual(expect.stringMatching(notice));
  });

  it('says when lists cover few of the peers', async () => {
    const lower = (profile) =>
      profile.owner < 3
        ? profile
        : createProfile(
            profile.owner,
            profile.items,
            profile.ratings.map(() => 2),
          );
    const { notices, final } = await resultOf(
      { evaluation: { relevantRating: 3 } },
      withData(({ test }) => ({ test: test.map(lower) })),
    );
    expect(final).toMatchObject({ evaluatedPeers: 40, rankedPeers: 3 });
    expect(notices).toContainEqual(expect.stringMatching(/only 3 of 40/));
  });

  it('says that an MAE of 0 on equal ratings means nothing', async () => {
    expect((await resultOf({}, withData(allOnes))).notices).toContainEqual(expect.stringMatching(/MAE means nothing/));
  });
});

describe('a metric that does not apply is null', () => {
  it('as are the errors on implicit feedback', async () => {
    const implicit = withData((dataset) => ({ ...allOnes(dataset), feedback: 'implicit' }));
    const { final, reference } = await resultOf({ similarity: { name: 'overlap' } }, implicit);
    expect(nulls(final, [...ERRORS, ...LISTS, 'recall'])).toEqual(ERRORS);
    expect(nulls(reference, ['userMeanMae', 'biasMae', 'globalMae', 'popularNdcg'])).toHaveLength(3);
  });

  it('as are the neighbours of a protocol without profiles', async () => {
    const predicting = answering(() => ({ predict: (items) => items.map(() => 3) }));
    const { final, notices } = await resultOf({ protocol: { name: 'own' } }, predicting);
    expect(nulls(final, [...ERRORS, ...LISTS, ...PROFILES])).toEqual(PROFILES);
    expect(notices).toContainEqual(expect.stringMatching(/^40 of 40 .* predicted from their protocol's own state/));
  });

  it('as are the errors of a protocol that only ranks', async () => {
    const ranking = answering(({ profile }) => ({
      rank: () => [0, 1, 2].filter((item) => !profile.items.includes(item)),
    }));
    const { final } = await resultOf({ protocol: { name: 'own' } }, ranking);
    expect(nulls(final, [...ERRORS, ...LISTS])).toEqual(ERRORS);
  });
});
