import { Random } from '../../foundation/random.js';
import type { Experiment } from '../schema.js';
import { ConnectedGraph } from './connected-graph.js';
import { EdgeSet } from './edge-set.js';
import { addPlodEdges } from './plod.js';
import { addSmallWorldEdges } from './small-world.js';

/** The overlay at the start, as symmetric, ascending adjacency lists. `edges` serves only an edge-list topology. */
export function buildTopology(
  settings: Experiment['topology'],
  peers: number,
  seed: number,
  edges: readonly number[],
): number[][] {
  if (settings.kind === 'edge-list') return adjacencyOf(edges, peers);
  const random = new Random(seed, 'topology');
  const graph = new ConnectedGraph(peers, Math.round((peers * Math.min(settings.meanDegree, peers - 1)) / 2));
  if (settings.kind === 'plod') addPlodEdges(graph, settings.alpha, random);
  if (settings.kind === 'small-world') addSmallWorldEdges(graph, settings.rewire, random);
  return graph.complete(random);
}

function adjacencyOf(edges: readonly number[], peers: number): number[][] {
  const distinct = new EdgeSet(peers, edges.length / 2);
  for (let i = 0; i < edges.length; i += 2) distinct.add(edges[i], edges[i + 1]);
  return distinct.adjacency();
}
