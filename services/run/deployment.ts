import type { Inputs } from '../data/inputs.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import { emptyProfile } from '../recommender/profile.js';
import { assignRoles, protocolsOf } from '../scenario/roles.js';
import type { Experiment } from '../scenario/schema.js';
import { periodMsOf } from '../scenario/times.js';
import { buildTopology } from '../scenario/topology/build.js';
import { strandedPeers } from '../scenario/topology/stranded.js';
import type { Deployment } from './fleet.js';

/** All that the hosts are given. The test ratings are not in it. */
export function planDeployment(experiment: Experiment, inputs: Inputs, tracked: readonly number[]): Deployment {
  const { seed, pods, predictor, ranker, similarity, data } = experiment;
  const { partitions: _, latencyMatrix: __, ...conditions } = experiment.network;
  const { train, scale, itemIds } = inputs.dataset;
  const roleOf = assignRoles(experiment, train.length);
  const population = roleOf.length;
  const links = buildTopology(experiment.topology, population, seed, inputs.edges);
  return {
    settings: {
      seed,
      population,
      itemCount: itemIds.length,
      protocols: protocolsOf(experiment),
      predictor,
      ranker,
      similarity,
      network: { ...conditions, roundTripsMs: inputs.roundTripsMs ?? [] },
      clocks: experiment.schedule === 'clocks' ? { periodMs: periodMsOf(experiment), rounds: experiment.rounds } : null,
      scale,
      audit: experiment.audit,
      revealRounds: data.revealRounds,
    },
    residents: roleOf.map((role, peer) => ({ profile: train[peer] ?? emptyProfile(peer), links: links[peer], role })),
    tracked,
    stranded: strandedPeers(links, experiment.protocol.k),
    pods,
    podOf: new Random(seed, 'placement').shuffled(range(population)).map((place) => place % pods),
  };
}
