import { mix, toUnit } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { OverlayLink } from '../../run/result.js';
import { likeliestGroups } from './belief-propagation.js';

const HELD_OUT_SHARE = 0.25;
/** As many as there are colours. The links decide how many of them are used. */
const MAX_COMMUNITIES = 7;
/** A group is a community if it keeps this many times the links that chance would, and that by many standard deviations. */
const LEAST_EXCESS = 1.3;
const LEAST_DEVIATIONS = 3.5;
const LEAST_LINKS = 10;

export interface Communities {
  /** The links that the groups were found from, and the others, which test them. */
  readonly fitted: readonly OverlayLink[];
  readonly heldOut: readonly OverlayLink[];
  /** By peer, counting from the largest community; null for a peer in none. */
  readonly membership: readonly (number | null)[];
  readonly count: number;
  /** The share of the held-out links that stay within a community, and the share that would by chance. */
  readonly inside: number;
  readonly insideByChance: number;
}

/**
 * Any method finds groups in a sparse random graph, by fitting its accidents. So a group counts only if links that had
 * no part in finding it stay inside it too.
 */
export function findCommunities(links: readonly OverlayLink[]): Communities {
  const peers = links.reduce((most, [from, to]) => Math.max(most, from + 1, to + 1), 0);
  // Both directions of a link fall on the same side, or one would give the other away.
  const isHeldOut = ([from, to]: OverlayLink): boolean =>
    toUnit(mix(Math.min(from, to), Math.max(from, to))) < HELD_OUT_SHARE;
  const heldOut = onceEach(links.filter(isHeldOut), peers);
  const fitted = onceEach(
    links.filter((link) => !isHeldOut(link)),
    peers,
  );
  const groupOf = likeliestGroups(peers, fitted, MAX_COMMUNITIES);
  const chances = linksInsideByChance(heldOut, groupOf, degreeClasses(peers, [...fitted, ...heldOut]));
  const total = Math.max(1, heldOut.length);
  const dense = chances
    .map((chance, id) => ({
      id,
      chance,
      size: groupOf.filter((group) => group === id).length,
      inside: heldOut.filter(([from, to]) => groupOf[from] === id && groupOf[to] === id).length,
    }))
    .filter(
      ({ inside, chance }) =>
        inside >= Math.max(LEAST_LINKS, LEAST_EXCESS * chance, chance + LEAST_DEVIATIONS * Math.sqrt(chance)),
    )
    .sort((a, b) => b.size - a.size);
  // One dense group alone is a core, which divides nothing.
  const confirmed = dense.length > 1 ? dense : [];
  const rankOf = new Map(confirmed.map(({ id }, rank) => [id, rank]));
  return {
    fitted,
    heldOut,
    membership: groupOf.map((group) => rankOf.get(group) ?? null),
    count: confirmed.length,
    inside: confirmed.reduce((sum, { inside }) => sum + inside, 0) / total,
    insideByChance: confirmed.reduce((sum, { chance }) => sum + chance, 0) / total,
  };
}

/** By peer. Degrees within a factor of two share a class. */
function degreeClasses(peers: number, links: readonly OverlayLink[]): number[] {
  const degrees = new Array<number>(peers).fill(0);
  for (const [from, to] of links) {
    degrees[from]++;
    degrees[to]++;
  }
  return degrees.map((degree) => Math.floor(Math.log2(1 + degree)));
}

/**
 * By group, if each end of a link were swapped for any other of its class of degree. Plain swapping would take the hubs
 * of a power-law graph, which link to each other, for a community.
 */
function linksInsideByChance(links: readonly OverlayLink[], groupOf: number[], classOf: number[]): number[] {
  const ends = range(Math.max(0, ...classOf) + 1).map(() => ({ all: 0, byGroup: range(MAX_COMMUNITIES).fill(0) }));
  for (const peer of links.flatMap((link) => link.slice(0, 2))) {
    ends[classOf[peer]].all++;
    ends[classOf[peer]].byGroup[groupOf[peer]]++;
  }
  const share = (peer: number, group: number): number => ends[classOf[peer]].byGroup[group] / ends[classOf[peer]].all;
  return range(MAX_COMMUNITIES).map((group) =>
    links.reduce((sum, [from, to]) => sum + share(from, group) * share(to, group), 0),
  );
}

function onceEach(links: readonly OverlayLink[], peers: number): OverlayLink[] {
  const pairOf = ([from, to]: OverlayLink): number => Math.min(from, to) * peers + Math.max(from, to);
  return [...new Map(links.map((link) => [pairOf(link), link])).values()];
}
