/** Every metric of a round as docs/results.md defines it, with no cache, index or code of the evaluator's. */

import { profileBytes } from '../../services/wire/profile-codec.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => (values.length === 0 ? null : sum(values) / values.length);
const entriesOf = ({ items, ratings }) => Array.from(items, (item, place) => [item, ratings[place]]);
const ratingIn = (profile, item) => profile.ratings[profile.items.indexOf(item)];

/** The share of either's items that both rated within a star, less a little: it has ties, and values below 0. */
export function agreement(a, b) {
  const agreed = entriesOf(a).filter(([item, rating]) => Math.abs(ratingIn(b, item) - rating) <= 1).length;
  return Math.round((100 * agreed) / new Set([...a.items, ...b.items]).size) / 100 - 0.02;
}

export function votesFor(item, profiles) {
  return profiles.filter((profile) => ratingIn(profile, item) >= 3).length;
}

export function mostSimilar(profile, others, count) {
  return others
    .filter((other) => other.owner !== profile.owner && agreement(profile, other) > 0)
    .sort((a, b) => agreement(profile, b) - agreement(profile, a) || a.owner - b.owner)
    .slice(0, count);
}

function resnick(profile, neighbours, item) {
  const raters = neighbours.filter((other) => other.items.includes(item));
  const weights = raters.map((other) => agreement(profile, other));
  const deviation = sum(raters.map((other, place) => weights[place] * (ratingIn(other, item) - other.mean)));
  return profile.mean + (raters.length === 0 ? 0 : deviation / sum(weights));
}

function offsetsOf(profiles) {
  const rows = profiles.flatMap((profile) =>
    entriesOf(profile).map(([item, rating]) => ({ user: profile.owner, item, rating })),
  );
  const overall = mean(rows.map(({ rating }) => rating));
  const offsets = { user: {}, item: {} };
  const fit = (key, other, shrinkage) => {
    const residuals = {};
    for (const row of rows)
      residuals[row[key]] = [...(residuals[row[key]] ?? []), row.rating - overall - (offsets[other][row[other]] ?? 0)];
    for (const [id, values] of Object.entries(residuals)) offsets[key][id] = sum(values) / (values.length + shrinkage);
  };
  for (let pass = 0; pass < 10; pass++) {
    fit('item', 'user', 10);
    fit('user', 'item', 15);
  }
  return (user, item) => overall + offsets.user[user] + (offsets.item[item] ?? 0);
}

/**
 * `peers` are those to measure and `everyone` all that are online, each with its `profile`, the profiles that it has
 * `held`, whom it has `found` and whom it has been `compared` with. `seen` has the profiles that a server would have.
 */
export function naiveQuality(peers, { everyone, seen, dataset, k, threshold, listLength, relevantRating }) {
  const { train, test, scale, itemIds } = dataset;
  const online = everyone.map(({ profile }) => profile);
  const isOnline = ({ owner }) => online.some((profile) => profile.owner === owner);
  const offsets = offsetsOf(seen);
  const exactCount = Math.max(k, ...everyone.map(({ held }) => held.length));
  const listOf = (profile, candidates, score) =>
    [...new Set(candidates)]
      .filter((item) => !profile.items.includes(item))
      .map((item) => [item, score(item)])
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, listLength)
      .map(([item]) => item);
  const votedList = (profile, others) =>
    listOf(
      profile,
      others.flatMap(({ items }) => [...items]),
      (item) => votesFor(item, others),
    );
  const likes = seen.flatMap(entriesOf).flatMap(([item, rating]) => (rating >= relevantRating ? item : []));

  const each = peers.map(({ profile, held, found, compared }) => {
    const neighbours = mostSimilar(profile, held, k);
    const similarityNow = (other) =>
      agreement(
        profile,
        seen.find(({ owner }) => owner === other.owner),
      );
    const top = (count) => mostSimilar(profile, online, count);
    const inTop = (count) =>
      neighbours.filter(
        (other) => isOnline(other) && top(count).some((it) => similarityNow(other) >= agreement(profile, it)),
      ).length;
    const above = online.filter((other) => other !== profile && agreement(profile, other) > threshold);
    const ratings = entriesOf(test[profile.owner]);
    const errors = (predict) =>
      ratings.map(([item, rating]) => Math.abs(Math.min(scale.max, Math.max(scale.min, predict(item))) - rating));
    const relevant = ratings.filter(([, rating]) => rating >= relevantRating).map(([item]) => item);
    const gain = (list) =>
      sum(list.slice(0, listLength).map((item, place) => (relevant.includes(item) ? 1 / Math.log2(place + 2) : 0)));
    const list = relevant.length > 0 ? votedList(profile, held) : [];
    const hits = list.filter((item) => relevant.includes(item)).length;
    const share = (part, whole) => (whole > 0 ? [part / whole] : []);
    const exact = mostSimilar(profile, seen, exactCount);
    return {
      mae: errors((item) => resnick(profile, neighbours, item)),
      userMeanMae: errors(() => profile.mean),
      biasMae: errors((item) => offsets(profile.owner, item)),
      globalMae: errors((item) => resnick(profile, exact.slice(0, k), item)),
      coverage: ratings.map(([item]) => Number(neighbours.some(({ items }) => items.includes(item)))),
      recall: share(inTop(k), top(k).length),
      precision: share(inTop(k), neighbours.length),
      inTop50: share(inTop(50), neighbours.length),
      thresholdRecall: share(above.filter(({ owner }) => found.includes(owner)).length, above.length),
      similarity: share(sum(neighbours.map(similarityNow)), neighbours.length),
      deadNeighbours: share(neighbours.filter((other) => !isOnline(other)).length, neighbours.length),
      probed: share(compared.length, train.length - 1),
      profilesHeld: share(neighbours.length, train.length - 1),
      storedProfiles: Math.min(2, held.length),
      storedBytes: sum(held.map(profileBytes)),
      precisionAtN: share(hits, relevant.length && listLength),
      recallAtN: share(hits, relevant.length),
      ndcgAtN: share(gain(list), gain(relevant)),
      popularNdcg: share(
        gain(listOf(profile, likes, (item) => likes.filter((liked) => liked === item).length)),
        gain(relevant),
      ),
      globalNdcg: share(gain(votedList(profile, exact)), gain(relevant)),
      listPopularity: share(
        sum(list.map((item) => train.filter(({ items }) => items.includes(item)).length / train.length)),
        list.length,
      ),
      list,
    };
  });
  const all = (key) => each.flatMap((figures) => figures[key]);
  const { list: _, ...means } = Object.fromEntries(Object.keys(each[0]).map((key) => [key, mean(all(key))]));
  const isRanked = all('ndcgAtN').length > 0;
  return {
    ...means,
    rmse: Math.sqrt(mean(all('mae').map((error) => error ** 2))),
    testRatings: all('mae').length,
    evaluatedPeers: peers.length,
    rankedPeers: all('ndcgAtN').length,
    peakProfiles: Math.max(...peers.map(({ held }) => held.length)),
    peakStoredBytes: Math.max(...all('storedBytes')),
    catalogueCoverage: isRanked ? new Set(all('list')).size / itemIds.length : null,
    globalNdcgProfiles: isRanked ? exactCount : null,
    maeError: null,
    recallError: null,
  };
}
