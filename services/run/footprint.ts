import type { DataSize } from '../data/expected-size.js';
import { MIB } from '../foundation/memory.js';
import type { Experiment } from '../scenario/schema.js';

/** The peak resident bytes of each kind of process, and the simulator's live heap. */
export interface Footprint {
  readonly simulator: number;
  readonly simulatorHeap: number;
  readonly orchestrator: number;
  readonly pod: number;
}

export function footprintOf(
  { pods }: Experiment,
  { users, ratings, ratingsRead, roundTrips = 0 }: DataSize,
): Footprint {
  const data = Math.max(50 * ratingsRead, 60 * ratings);
  const matrix = 40 * roundTrips;
  return {
    simulator: 200 * MIB + data + matrix + 15_000 * users,
    simulatorHeap: 30 * MIB + 6000 * users + 8 * roundTrips,
    orchestrator: 200 * MIB + 60 * ratings + 4000 * users + matrix,
    pod: 150 * MIB + (15_000 * users) / pods + 20 * ratings + matrix,
  };
}
