import type { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import { sortNaturally } from '../ids.js';

/** By node number: the peer that takes a node's place, or null. The order of the file's rows has no part in it. */
export function placeCrawl(
  pairs: readonly number[],
  ids: readonly string[],
  peerCount: number,
  random: Random,
): (number | null)[] {
  const { ranks } = sortNaturally(ids);
  const chosen =
    ids.length > peerCount
      ? neighbourhood(
          pairs.map((node) => ranks[node]),
          ids.length,
          peerCount,
          random,
        )
      : range(ids.length);
  const peers = random.shuffled(range(peerCount));
  const peerByRank = new Map(chosen.map((rank, at) => [rank, peers[at]]));
  return Array.from(ranks, (rank) => peerByRank.get(rank) ?? null);
}

/** Nodes found breadth first from a random one, as a shorter crawl would find them. A plain sample has hardly an edge. */
function neighbourhood(pairs: readonly number[], nodeCount: number, wanted: number, random: Random): number[] {
  const neighbours = range(nodeCount).map((): number[] => []);
  for (let at = 0; at < pairs.length; at++) neighbours[pairs[at]].push(pairs[at ^ 1]);
  const found = new Set<number>();
  const queue: number[] = [];
  const reach = (node: number): void => {
    if (found.size === wanted || found.has(node)) return;
    found.add(node);
    queue.push(node);
  };
  const starts = random.shuffled(range(nodeCount));
  for (let next = 0, start = 0; found.size < wanted; ) {
    if (next === queue.length) reach(starts[start++]);
    else random.shuffled([...new Set(neighbours[queue[next++]])].sort((a, b) => a - b)).forEach(reach);
  }
  return queue;
}
