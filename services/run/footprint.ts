/** A model of a run's memory, fitted to the measurements in docs/performance.md. */
import type { DataSize } from '../data/expected-size.js';
import { evaluatedUsers } from '../evaluation/evaluator.js';
import { MIB } from '../foundation/memory.js';
import { gossipMf } from '../protocols/gossip-mf/gossip-mf.js';
import { modelBytes } from '../protocols/gossip-mf/model.js';
import type { Experiment } from '../scenario/schema.js';

/** The peak resident bytes of each kind of process, and the simulator's live heap. */
export interface Footprint {
  readonly simulator: number;
  readonly simulatorHeap: number;
  readonly orchestrator: number;
  readonly pod: number;
}

/** What a protocol keeps. */
interface Appetite {
  /** Of a peer that has learnt all that it will, with k = 30. */
  readonly stateBytes: number;
  /** In this many rounds it gets two thirds of the way there. */
  readonly fillRounds: number;
  /** Of one search in flight, over all the peers that it reaches. */
  readonly searchBytes: number;
  /** What a busy pod holds of batches on their way. */
  readonly trafficBytes: number;
  /** What it keeps in a DHT for each rating. */
  readonly ratingBytes?: number;
}

const KIB = 1024;
/** Also for a plug-in, of which nothing is known. */
const USUAL: Appetite = { stateBytes: 17 * KIB, fillRounds: 2.2, searchBytes: 42 * KIB, trafficBytes: 50 * MIB };
const BROADCAST: Appetite = { stateBytes: 2 * KIB, fillRounds: 2, searchBytes: 7 * KIB, trafficBytes: 20 * MIB };
const GOSSIP: Appetite = { stateBytes: 20 * KIB, fillRounds: 8, searchBytes: 0, trafficBytes: 10 * MIB };
const APPETITES = new Map([
  ['flood', BROADCAST],
  ['topk', BROADCAST],
  ['referral', GOSSIP],
  ['vicinity', GOSSIP],
  ['pipecf', { ...USUAL, ratingBytes: 500 }],
]);

const SIMULATOR = { idle: 190 * MIB, perRating: 30, perPeer: 1.5 * KIB, mostGarbage: 170 * MIB };
const SIMULATOR_HEAP = { idle: 25 * MIB, perPeer: 1.2 * KIB, ofState: 0.35 };
const ORCHESTRATOR = { idle: 175 * MIB, busy: 90 * MIB, perRating: 45, perPeer: 1.7 * KIB };
/** A pod keeps one copy of each profile that any of its peers has seen. */
const POD = { idle: 150 * MIB, perPeer: 1.5 * KIB, ofState: 0.65, perProfile: 1.6 * KIB, perTrainingRating: 30 };
const PROFILES_SEEN_PER_ROUND = 40;
const BYTES_PER_RATING_READ = 43;
const BYTES_PER_ROUND_TRIP = 40;
const BYTES_PER_EVALUATED_PEER = 7 * KIB;
/** From about this many peers on, buffers and the young generation are at their largest. */
const BUSY_PEERS = 15_000;

/** The item models of all `gossip-mf` peers, with one message each that waits for the round's end. */
export function modelsBytes({ protocol, roles }: Experiment, { users, items = 0 }: DataSize): number {
  const others = Object.values(roles);
  const usual = { protocol, share: others.reduce((left, role) => left - (role.users ? role.share : 0), 1) };
  return [usual, ...others]
    .filter((role) => role.protocol.name === gossipMf.name)
    .map(
      ({ share, protocol: { rank, rowShare } }) => share * modelBytes(items, Number(rank)) * (1 + 2 * Number(rowShare)),
    )
    .reduce((sum, bytes) => sum + users * bytes, 0);
}

export function footprintOf(experiment: Experiment, size: DataSize): Footprint {
  const { users, ratings, ratingsRead, roundTrips = 0 } = size;
  const models = modelsBytes(experiment, size);
  const { pods, rounds, protocol, roles, data, schedule, searchesInFlight } = experiment;
  const { stateBytes, fillRounds, searchBytes, trafficBytes, ratingBytes = 0 } = APPETITES.get(protocol.name) ?? USUAL;
  const peers = users * Object.values(roles).reduce((sum, role) => sum + (role.users ? 0 : role.share), 1);
  const inFlight = schedule === 'clocks' ? peers : Math.min(peers, searchesInFlight === 'auto' ? 0 : searchesInFlight);
  const searches = inFlight * searchBytes;
  const fullState = peers * stateBytes * ((protocol.k + 90) / 120) + ratings * ratingBytes;
  const state = searches + fullState * (1 - Math.exp(-rounds / fillRounds));
  // Searches that last outlive the young generation, and the simulator collects the old one late.
  const garbage = Math.min(SIMULATOR.mostGarbage, 2 * searches);
  const evaluation = evaluatedUsers(experiment, users) * BYTES_PER_EVALUATED_PEER;
  const busyness = Math.min(1, peers / BUSY_PEERS);
  const reading = ratingsRead * BYTES_PER_RATING_READ;
  const matrix = roundTrips * BYTES_PER_ROUND_TRIP;
  const simulating = ratings * SIMULATOR.perRating + peers * SIMULATOR.perPeer + state + garbage + models + evaluation;
  const orchestrating = ratings * ORCHESTRATOR.perRating + peers * ORCHESTRATOR.perPeer + evaluation;
  const profiles = users * POD.perProfile + ratings * data.trainFraction * POD.perTrainingRating;
  const shareSeen = Math.min(1, (1 + rounds * PROFILES_SEEN_PER_ROUND) / pods);
  return {
    simulator: SIMULATOR.idle + matrix + Math.max(reading, simulating),
    simulatorHeap:
      SIMULATOR_HEAP.idle +
      roundTrips * Float64Array.BYTES_PER_ELEMENT +
      peers * SIMULATOR_HEAP.perPeer +
      state * SIMULATOR_HEAP.ofState,
    orchestrator: ORCHESTRATOR.idle + matrix + busyness * ORCHESTRATOR.busy + orchestrating,
    pod:
      POD.idle +
      matrix +
      busyness * trafficBytes +
      (peers * POD.perPeer + state * POD.ofState + models) / pods +
      shareSeen * profiles,
  };
}
