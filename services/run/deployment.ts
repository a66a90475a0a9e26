import type { Inputs } from '../data/inputs.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import type { Experiment } from '../scenario/schema.js';
import { buildTopology } from '../scenario/topology/build.js';
import type { Deployment } from './fleet.js';

/** All that the hosts are given. The test ratings are not in it. */
export function planDeployment(experiment: Experiment, inputs: Inputs, tracked: readonly number[]): Deployment {
  const { seed, pods, protocol, predictor, ranker, similarity, data } = experiment;
  const { latencyMs, jitterMs, loss } = experiment.network;
  const { train, scale } = inputs.dataset;
  const population = train.length;
  const links = buildTopology(experiment.topology, population, seed, inputs.edges);
  const network = { latencyMs, jitterMs, loss };
  return {
    settings: {
      seed,
      population,
      protocol,
      predictor,
      ranker,
      similarity,
      network,
      scale,
      revealRounds: data.revealRounds,
    },
    residents: train.map((profile, peer) => ({ profile, links: links[peer] })),
    tracked,
    podOf: new Random(seed, 'placement').shuffled(range(population)).map((place) => place % pods),
  };
}
