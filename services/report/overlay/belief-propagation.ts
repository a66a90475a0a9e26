import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { OverlayLink } from '../../run/result.js';

const PASSES = 30;
const LEAST_BRANCHING = 1.5;
/** A hub's product of thousands of factors is scaled down before it overflows. */
const RESCALE_ABOVE = 1e100;

/**
 * Each peer's likeliest group, by Zhang and Moore's belief propagation on modularity. It averages over all good
 * partitions instead of seeking the best one, and so finds faint groups in a sparse graph where greedy methods fit noise.
 * A peer tells each neighbour the odds of its own groups, as they stand without that neighbour's word.
 */
export function likeliestGroups(peers: number, links: readonly OverlayLink[], groups: number): number[] {
  const random = new Random(1, 'communities');
  // A link has two slots, which differ in their last bit: one for what each end hears.
  const slotsOf = range(peers).map((): number[] => []);
  for (const [at, [from, to]] of links.entries()) {
    slotsOf[from].push(2 * at);
    slotsOf[to].push(2 * at + 1);
  }
  const ends = Math.max(1, 2 * links.length);
  const branching = slotsOf.reduce((sum, { length }) => sum + length ** 2, 0) / ends - 1;
  // The strongest pull between neighbours at which noise still dies out.
  const pull = groups / (Math.sqrt(Math.max(LEAST_BRANCHING, branching)) - 1);
  const heard = new Float64Array(ends * groups).map(() => (0.5 + random.next()) / groups);
  const beliefs = range(peers).map(() => new Float64Array(groups).fill(1 / groups));
  const endsInGroup = new Float64Array(groups).fill(ends / groups);
  const odds = new Float64Array(groups);
  const cost = Math.log(1 + pull) / ends;

  const listen = (slots: readonly number[]): void => {
    const emptiest = endsInGroup.reduce((a, b) => Math.min(a, b));
    for (let group = 0; group < groups; group++) {
      odds[group] = Math.exp(cost * slots.length * (emptiest - endsInGroup[group]));
    }
    for (const slot of slots) {
      let sum = 0;
      for (let group = 0; group < groups; group++) {
        odds[group] *= 1 + pull * heard[slot * groups + group];
        sum += odds[group];
      }
      if (sum > RESCALE_ABOVE) normalise(odds, 0, groups);
    }
    normalise(odds, 0, groups);
  };
  const tell = (slot: number): void => {
    const start = (slot ^ 1) * groups;
    for (let group = 0; group < groups; group++) {
      heard[start + group] = odds[group] / (1 + pull * heard[slot * groups + group]);
    }
    normalise(heard, start, start + groups);
  };
  const update = (peer: number): void => {
    const slots = slotsOf[peer];
    listen(slots);
    for (let group = 0; group < groups; group++) {
      endsInGroup[group] += slots.length * (odds[group] - beliefs[peer][group]);
      beliefs[peer][group] = odds[group];
    }
    for (const slot of slots) tell(slot);
  };

  const order = random.shuffled(range(peers));
  for (let pass = 0; pass < PASSES; pass++) order.forEach(update);
  return beliefs.map((belief) => belief.indexOf(Math.max(...belief)));
}

function normalise(odds: Float64Array, start: number, end: number): void {
  let sum = 0;
  for (let at = start; at < end; at++) sum += odds[at];
  const scale = 1 / sum;
  for (let at = start; at < end; at++) odds[at] *= scale;
}
