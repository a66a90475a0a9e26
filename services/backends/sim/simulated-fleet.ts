import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Answer, Question, RoundStart } from '../../host/contract.js';
import { Host } from '../../host/host.js';
import { type Guard, unguarded } from '../../host/plugins/guard.js';
import type { Registry } from '../../host/plugins/registry.js';
import { type Deployment, type Fleet, type PodLoss, type RoundOutcome, restlessness } from '../../run/fleet.js';
import type { Experiment } from '../../scenario/schema.js';

/** One search's state fits the processor's cache, and one profile meets many others in a row. */
const AUTO_SEARCHES_IN_FLIGHT = 1;
/** A guard may cost a thread for each stretch, and a signal is only heard between two. */
const STRETCH_MS = 50;
const EVENTS_PER_STEP = 2 ** 14;

/** Every peer in one host on a virtual clock. A pod is only a set of peers that die together. */
export class SimulatedFleet implements Fleet {
  private host!: Host;
  private readonly searchesInFlight: number;

  constructor(
    private readonly experiment: Experiment,
    private readonly registry: Registry,
    private readonly guard: Guard = unguarded,
    private readonly signal?: AbortSignal,
  ) {
    const { searchesInFlight } = experiment;
    this.searchesInFlight = searchesInFlight === 'auto' ? AUTO_SEARCHES_IN_FLIGHT : searchesInFlight;
  }

  async load(deployment: Deployment): Promise<void> {
    this.host = new Host(deployment, this.registry, {});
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
    await this.inStretches(
      (wave) => wave * searchesInFlight < actors.length,
      (wave) => {
        host.startSearches(actors.slice(wave * searchesInFlight, (wave + 1) * searchesInFlight));
        while (host.nextDueMs() < Infinity) host.advance(Infinity, 2 ** 20);
        host.endSearches();
      },
    );
    return { reports: [guard(() => host.endRound())], complete: true, warnings: [], incidents: [] };
  }

  async runClocks(start: RoundStart): Promise<RoundOutcome> {
    const { host, experiment } = this;
    host.runClocks(start, 0);
    let moved = { runMs: -1, atMs: 0 };
    await this.inStretches(
      () => !host.closedRounds.has(start.round),
      () => {
        host.advance(Infinity, EVENTS_PER_STEP);
        // Without latency, peers that answer each other for ever would stop the clock.
        if (host.runMs > moved.runMs) moved = { runMs: host.runMs, atMs: performance.now() };
        if (performance.now() - moved.atMs > 1000 * experiment.deadlineSeconds)
          throw new Error(restlessness(experiment));
      },
    );
    const reports = [...host.closedRounds.values()];
    host.closedRounds.clear();
    return { reports, complete: true, warnings: [], incidents: [] };
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    await this.inStretches(
      (at) => at < questions.length,
      (at) => answers.push(...this.host.ask([questions[at]])),
    );
    return answers;
  }

  /** Takes the steps in order, as many under one guard as fit in a short while. */
  private async inStretches(isLeft: (at: number) => boolean, step: (at: number) => void): Promise<void> {
    for (let at = 0; isLeft(at); ) {
      await nextTurn(undefined, { signal: this.signal });
      const untilMs = performance.now() + STRETCH_MS;
      this.guard(() => {
        do step(at++);
        while (isLeft(at) && performance.now() < untilMs);
      });
    }
  }
}
