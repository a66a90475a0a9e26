import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Inputs } from '../data/inputs.js';
import { Evaluator } from '../evaluation/evaluator.js';
import type { Quality } from '../evaluation/quality.js';
import { NOT_EVALUATED } from '../evaluation/quality.js';
import { stackOf } from '../foundation/input-error.js';
import { Mutex } from '../foundation/mutex.js';
import { type Guard, unguarded } from '../host/plugins/guard.js';
import type { Registry } from '../host/plugins/registry.js';
import type { Predictor } from '../recommender/predictors/predictor.js';
import type { Recommender } from '../recommender/recommender.js';
import type { Experiment } from '../scenario/schema.js';
import { isEvaluated } from './cadence.js';
import { planDeployment } from './deployment.js';
import { describeData, describeDegrees, MAX_PICTURED_PEERS, pictureOverlay } from './describe.js';
import type { Deployment, Fleet } from './fleet.js';
import type { Entry } from './journal.js';
import { Presence } from './presence.js';
import type { BackendName, Result, Round } from './result.js';
import { trafficOf } from './traffic.js';

const MAX_WARNINGS = 20;
const LONGEST_BREATH_MS = 50;

export interface RunContext {
  readonly experiment: Experiment;
  readonly inputs: Inputs;
  readonly registry: Registry;
  readonly fleet: Fleet;
  readonly on: BackendName;
  /** When loading began, on the clock of `performance.now`. */
  readonly startedMs: number;
  readonly signal?: AbortSignal;
  /** For a plug-in predictor, which also runs here when it is given all profiles. */
  readonly guard?: Guard;
  /** The run goes on once the entry is safe. */
  record(entry: Entry): void | Promise<void>;
}

/** The round loop of every back end. It outlives its rounds, so that its peers can still be asked to recommend. */
export class Run {
  readonly presence: Presence;
  /** A task that holds it has the fleet to itself, between rounds. */
  readonly mutex = new Mutex();
  /** The last round that finished. */
  latest: Round | undefined;
  private readonly recommender: Recommender;
  private readonly evaluator: Evaluator;
  private readonly deployment: Deployment;
  private readonly seconds = { protocolSeconds: 0, evaluationSeconds: 0 };
  private readonly warnings: string[] = [];

  constructor(readonly context: RunContext) {
    const { experiment, inputs, fleet, registry } = context;
    this.recommender = registry.recommender({ ...experiment, scale: inputs.dataset.scale });
    this.evaluator = new Evaluator(experiment, inputs.dataset, this.recommender);
    this.deployment = planDeployment(experiment, inputs, this.evaluator.tracked);
    this.presence = new Presence(experiment, this.deployment, inputs.trace, fleet);
  }

  /** Plays every round. It throws what ended the run early. */
  async execute(): Promise<void> {
    const { experiment, signal } = this.context;
    const topology = await this.prepare();
    for (let round = 1; round <= experiment.rounds; round++) {
      signal?.throwIfAborted();
      const dueMs = performance.now() + 1000 * experiment.roundSeconds;
      await this.mutex.run(() => this.playRound(round));
      if (dueMs > performance.now()) await sleep(dueMs - performance.now(), undefined, { signal });
    }
    const after = await this.mutex.run(() => this.pictureLinks());
    await this.context.record({ summary: { topology: { ...topology, after }, timing: this.timing() } });
  }

  private async prepare(): Promise<NonNullable<Result['topology']>> {
    const { experiment, inputs, registry, fleet, record, signal, guard = unguarded } = this.context;
    const links = this.deployment.residents.map((resident) => resident.links);
    const before = pictureOverlay(links, inputs.dataset.train, this.recommender.measure);
    const topology = { ...describeDegrees(links), before, after: null };
    await record({ summary: { data: describeData(inputs.dataset, experiment), topology } });
    await fleet.load(this.deployment);
    // The exact search can take minutes, in which probes, heartbeats and a request to stop must still be heard.
    let breathedMs = performance.now();
    const breathe = async (): Promise<void> => {
      if (performance.now() - breathedMs < LONGEST_BREATH_MS) return;
      await nextTurn(undefined, { signal });
      breathedMs = performance.now();
    };
    const predictor = guarded(registry.get('predictor', experiment.predictor.name), guard);
    const reference = await this.timed('evaluationSeconds', () => this.evaluator.reference(predictor, breathe));
    await record({ summary: { reference, timing: this.timing() } });
    return topology;
  }

  private async playRound(round: number): Promise<void> {
    const { presence, context } = this;
    const start = await presence.beginRound(round);
    const actors = presence.onlinePeers();
    const outcome = await this.timed('protocolSeconds', () => context.fleet.runRound(start, actors));
    presence.noteLosses(round);
    const quality = await this.timed('evaluationSeconds', () => {
      for (const { probes } of outcome.reports) this.evaluator.recordProbes(probes);
      return this.evaluate(round);
    });
    const { joined, left, events } = presence.takeTurnover();
    const attendance = { online: presence.onlinePeers().length, podsOnline: presence.podsOnline, joined, left };
    this.latest = { round, ...attendance, ...quality, ...trafficOf(outcome, actors.length, this.latest) };
    const warnings = outcome.warnings.slice(0, MAX_WARNINGS - this.warnings.length);
    this.warnings.push(...warnings.map((warning) => `round ${round}: ${warning}`));
    const testbed = warnings.length > 0 ? { testbed: { overloaded: true, warnings: [...this.warnings] } } : {};
    await context.record({ round: this.latest, events, summary: { timing: this.timing(), ...testbed } });
  }

  private async evaluate(round: number): Promise<Quality> {
    const { presence, evaluator, context } = this;
    if (!isEvaluated(round, context.experiment, context.on)) return NOT_EVALUATED;
    const answers = await context.fleet.ask(evaluator.questions(round, presence.online));
    presence.noteLosses(round);
    return evaluator.score(round, presence, answers);
  }

  private async pictureLinks(): Promise<NonNullable<Result['topology']>['after']> {
    const { inputs, fleet } = this.context;
    const { train } = inputs.dataset;
    if (train.length > MAX_PICTURED_PEERS) return null;
    const answers = await fleet.ask(this.presence.onlinePeers().map((peer) => ({ peer, items: [], listLength: 0 })));
    const links = train.map((): readonly number[] => []);
    for (const answer of answers) links[answer.peer] = answer.links;
    return pictureOverlay(links, train, this.recommender.measure);
  }

  private async timed<T>(account: keyof Run['seconds'], task: () => Promise<T>): Promise<T> {
    const startedMs = performance.now();
    const value = await task();
    this.seconds[account] += (performance.now() - startedMs) / 1000;
    return value;
  }

  private timing(): Result['timing'] {
    return { totalSeconds: (performance.now() - this.context.startedMs) / 1000, ...this.seconds };
  }
}

/** What a plug-in predictor throws keeps its stack in the message, as it does when it comes from a pod. */
function guarded(predictor: Predictor, guard: Guard): Predictor {
  const predict: Predictor['predict'] = (...task) => {
    try {
      return guard(() => predictor.predict(...task));
    } catch (error) {
      throw new Error(`with all profiles: ${stackOf(error)}`);
    }
  };
  return { ...predictor, predict };
}
