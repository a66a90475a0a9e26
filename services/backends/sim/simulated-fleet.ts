import type { Answer, Question, RoundStart } from '../../host/contract.js';
import { Host } from '../../host/host.js';
import type { Patience } from '../../host/network/link-conditions.js';
import { type Guard, unguarded } from '../../host/plugins/guard.js';
import type { Registry } from '../../host/plugins/registry.js';
import type { Deployment, Fleet, PodLoss, RoundOutcome } from '../../run/fleet.js';
import type { Experiment } from '../../scenario/schema.js';

/** Computing takes no virtual time, so this only has to make a parent's deadline outlast its children's. */
const PATIENCE: Patience = { floorMs: 10, perHopMs: 10 };
/** One search's state fits the processor's cache, and one profile meets many others in a row. */
const AUTO_SEARCHES_IN_FLIGHT = 1;

/** Every peer in one host on a virtual clock. A pod is only a set of peers that die together. */
export class SimulatedFleet implements Fleet {
  private host!: Host;
  private readonly searchesInFlight: number;

  constructor(
    { searchesInFlight }: Pick<Experiment, 'searchesInFlight'>,
    private readonly registry: Registry,
    private readonly guard: Guard = unguarded,
  ) {
    this.searchesInFlight = searchesInFlight === 'auto' ? AUTO_SEARCHES_IN_FLIGHT : searchesInFlight;
  }

  async load(deployment: Deployment): Promise<void> {
    this.host = new Host(deployment, this.registry, { patience: PATIENCE });
  }

  async kill(): Promise<void> {}

  takeLosses(): PodLoss[] {
    return [];
  }

  async restore(pods: readonly number[]): Promise<number[]> {
    return [...pods];
  }

  async runRound(start: RoundStart, actors: readonly number[]): Promise<RoundOutcome> {
    const { host, guard, searchesInFlight } = this;
    guard(() => host.beginRound(start));
    for (let first = 0; first < actors.length; first += searchesInFlight) {
      guard(() => {
        host.startSearches(actors.slice(first, first + searchesInFlight));
        while (host.nextDueMs() < Infinity) host.advance(Infinity, 2 ** 20);
        host.endSearches();
      });
    }
    return { reports: [guard(() => host.endRound())], complete: true, warnings: [] };
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    return questions.flatMap((question) => this.guard(() => this.host.ask([question])));
  }
}
