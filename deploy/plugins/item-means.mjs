// An example protocol that holds no profiles. Peers average each item's votes and ratings by push-sum
// (Kempe, Dobra and Gehrke): each round a peer keeps half of its sums, and sends half to a random peer.
//
//   kindred run --plugin deploy/plugins/item-means.mjs --set protocol.name=item-means

/** @typedef {{ type: 'Half', weight: number, votes: Float32Array, offsets: Float32Array }} Half */

/** @type {import('kindred').Protocol<{ shrink: number }, Half>} */
export default {
  kind: 'protocol',
  name: 'item-means',
  schema: 'message Half { float weight = 1; repeated float votes = 2; repeated float offsets = 3; }',
  settings: {
    shrink: { default: 0.005, min: 0, description: 'An item that this share of the users rated keeps half its offset' },
  },
  counters: { merges: 'Halves that a peer added to its own sums' },
  hops: () => 1,
  sampling: () => ({ viewSize: 12, shuffleLength: 4 }),

  create(peer, { shrink }) {
    // By item. Over `weight`, they tend to the share of users that rated it, and to its offset from their means times that.
    const votes = new Float32Array(peer.itemCount);
    const offsets = new Float32Array(peer.itemCount);
    let weight = 1;
    /** @type {{ from: number, half: Half }[]} */
    let arrived = [];
    const counted = new Set();
    const addOwnRatings = () => {
      const { items, ratings, mean } = peer.profile;
      items.forEach((item, place) => {
        if (counted.has(item)) return;
        counted.add(item);
        votes[item] += 1;
        offsets[item] += ratings[place] - mean;
      });
    };
    const offsetOf = (item) => offsets[item] / (votes[item] + shrink * weight);
    addOwnRatings();

    return {
      act() {
        for (const partner of peer.randomPeers(1)) {
          weight /= 2;
          for (const sums of [votes, offsets]) for (let item = 0; item < sums.length; item++) sums[item] /= 2;
          peer.send(partner, { type: 'Half', weight, votes, offsets });
        }
      },

      receive: (from, half) => void arrived.push({ from, half }),

      // In a fixed order, so that the order in which peers act makes no difference.
      endRound() {
        for (const { half } of arrived.sort((a, b) => a.from - b.from)) {
          weight += half.weight;
          for (let item = 0; item < votes.length; item++) {
            votes[item] += half.votes[item];
            offsets[item] += half.offsets[item];
          }
          peer.count('merges');
        }
        arrived = [];
      },

      profileChanged: addOwnRatings,

      predict: (items) => items.map((item) => (votes[item] > 0 ? peer.profile.mean + offsetOf(item) : undefined)),

      // Items that many chose and few disliked. The host leaves out those that the peer has rated.
      rank() {
        const appeal = (item) => votes[item] + offsets[item];
        return [...votes.keys()].filter((item) => votes[item] > 0).sort((a, b) => appeal(b) - appeal(a));
      },
    };
  },
};
