import { setImmediate as nextTurn } from 'node:timers/promises';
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
/** A guard may cost a thread for each stretch, and a signal is only heard between two. */
const STRETCH_MS = 50;

/** Every peer in one host on a virtual clock. A pod is only a set of peers that die together. */
export class SimulatedFleet implements Fleet {
  private host!: Host;
  private readonly searchesInFlight: number;

  constructor(
    { searchesInFlight }: Pick<Experiment, 'searchesInFlight'>,
    private readonly registry: Registry,
    private readonly guard: Guard = unguarded,
    private readonly signal?: AbortSignal,
  ) {
    this.searchesInFlight = searchesInFlight === 'auto' ? AUTO_SEARCHES_IN_FLIGHT : searchesInFlight;
  }

  async load(deployment: Deployment): Promise<void> {
    this.host = new Host(deployment, this.registry, { patience: PATIENCE });
  }

  async kill(): Promise<void> {}

  async takeLosses(): Promise<PodLoss[]> {
    return [];
  }

  async restore(pods: readonly number[]): Promise<number[]> {
    return [...pods];
  }

  async runRound(start: RoundStart, actors: readonly number[]): Promise<RoundOutcome> {
    const { host, guard, searchesInFlight } = this;
    guard(() => host.beginRound(start));
    await this.inStretches(Math.ceil(actors.length / searchesInFlight), (wave) => {
      host.startSearches(actors.slice(wave * searchesInFlight, (wave + 1) * searchesInFlight));
      while (host.nextDueMs() < Infinity) host.advance(Infinity, 2 ** 20);
      host.endSearches();
    });
    return { reports: [guard(() => host.endRound())], complete: true, warnings: [], incidents: [] };
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    await this.inStretches(questions.length, (at) => answers.push(...this.host.ask([questions[at]])));
    return answers;
  }

  /** Takes the steps in order, as many under one guard as fit in a short while. */
  private async inStretches(count: number, step: (at: number) => void): Promise<void> {
    for (let at = 0; at < count; ) {
      await nextTurn(undefined, { signal: this.signal });
      const untilMs = performance.now() + STRETCH_MS;
      this.guard(() => {
        do step(at++);
        while (at < count && performance.now() < untilMs);
      });
    }
  }
}
