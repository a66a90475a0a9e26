import { setTimeout as sleep } from 'node:timers/promises';
import type { Inputs } from '../data/inputs.js';
import { breakdownOf } from '../evaluation/breakdown.js';
import { type Evaluation, Evaluator } from '../evaluation/evaluator.js';
import { NOT_EVALUATED } from '../evaluation/quality.js';
import { qualityOf } from '../evaluation/scores.js';
import { Mutex } from '../foundation/mutex.js';
import type { Answer } from '../host/contract.js';
import type { Guard } from '../host/plugins/guard.js';
import type { Registry } from '../host/plugins/registry.js';
import type { Recommender } from '../recommender/recommender.js';
import type { Experiment } from '../scenario/schema.js';
import { isEvaluated, isRanked } from './cadence.js';
import { planDeployment } from './deployment.js';
import { describeData, describeDegrees, MAX_PICTURED_PEERS, pictureOverlay } from './describe.js';
import { answerPages, type Deployment, type Fleet } from './fleet.js';
import type { Entry } from './journal.js';
import { pacedBy } from './pace.js';
import { Presence } from './presence.js';
import type { BackendName, Result, Round } from './result.js';
import { trafficOf } from './traffic.js';

const MAX_WARNINGS = 20;

export interface RunContext {
  readonly experiment: Experiment;
  readonly inputs: Inputs;
  readonly registry: Registry;
  readonly fleet: Fleet;
  readonly on: BackendName;
  /** When loading began, on the clock of `performance.now`. */
  readonly startedMs: number;
  readonly signal?: AbortSignal;
  /** For the plug-ins that also run here, in the yardsticks. */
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
    const { experiment, inputs, fleet, registry, guard, signal } = context;
    this.recommender = registry.recommender({ ...experiment, scale: inputs.dataset.scale });
    const threshold = typeof experiment.protocol.threshold === 'number' ? experiment.protocol.threshold : undefined;
    const parts = { recommender: this.recommender, threshold, pace: pacedBy(guard, signal) };
    this.evaluator = new Evaluator(experiment, inputs.dataset, parts);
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
    const { experiment, inputs, fleet, record } = this.context;
    const links = this.deployment.residents.map((resident) => resident.links);
    const before = pictureOverlay(links, inputs.dataset.train, this.recommender.measure);
    const topology = { ...describeDegrees(links), before, after: null };
    await record({
      summary: { data: describeData(inputs.dataset, experiment), notices: [...inputs.notices], topology },
    });
    await fleet.load(this.deployment);
    const reference = await this.timed('evaluationSeconds', () => this.evaluator.reference());
    await record({ summary: { reference, timing: this.timing() } });
    return topology;
  }

  private async playRound(round: number): Promise<void> {
    const { presence, context } = this;
    const start = await presence.beginRound(round);
    const actors = presence.onlinePeers();
    this.evaluator.attend(round, actors);
    const outcome = await this.timed('protocolSeconds', () => context.fleet.runRound(start, actors));
    presence.noteLosses(round);
    const evaluation = await this.timed('evaluationSeconds', () => {
      for (const { probes } of outcome.reports) this.evaluator.recordProbes(probes);
      return this.evaluate(round);
    });
    const quality = evaluation ? qualityOf(evaluation.scores, evaluation.scope) : NOT_EVALUATED;
    const isLast = evaluation && round === context.experiment.rounds;
    const breakdown = isLast ? { breakdown: breakdownOf(evaluation, context.inputs.dataset.train, undefined) } : {};
    const { joined, left, events } = presence.takeTurnover();
    const attendance = { online: presence.onlinePeers().length, podsOnline: presence.podsOnline, joined, left };
    this.latest = { round, ...attendance, ...quality, ...trafficOf(outcome, actors.length, this.latest) };
    const warnings = outcome.warnings.slice(0, MAX_WARNINGS - this.warnings.length);
    this.warnings.push(...warnings.map((warning) => `round ${round}: ${warning}`));
    const testbed = warnings.length > 0 ? { testbed: { overloaded: true, warnings: [...this.warnings] } } : {};
    await context.record({ round: this.latest, events, summary: { timing: this.timing(), ...testbed, ...breakdown } });
  }

  private async evaluate(round: number): Promise<Evaluation | undefined> {
    const { presence, evaluator, context } = this;
    if (!isEvaluated(round, context.experiment, context.on)) return undefined;
    const withLists = isRanked(round, context.experiment, context.on);
    const answers: Answer[] = [];
    for await (const page of answerPages(context.fleet, evaluator.questions(presence.online, withLists))) {
      answers.push(...page);
    }
    presence.noteLosses(round);
    return evaluator.score(presence.online, answers, withLists);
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
