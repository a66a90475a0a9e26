import { sizeOf } from '../data/expected-size.js';
import type { Inputs } from '../data/inputs.js';
import { SLOW_FROM_USERS } from '../data/limits.js';
import { breakdownOf } from '../evaluation/breakdown.js';
import { type Evaluation, Evaluator, type Pace } from '../evaluation/evaluator.js';
import { NOT_EVALUATED } from '../evaluation/quality.js';
import { qualityOf } from '../evaluation/scores.js';
import { type Clock, realClock, sleep } from '../foundation/clock.js';
import { OutOfMemoryError } from '../foundation/memory.js';
import { Mutex } from '../foundation/mutex.js';
import type { Answer } from '../host/contract.js';
import type { Guard } from '../host/plugins/guard.js';
import type { Registry } from '../host/plugins/registry.js';
import { thresholdOf } from '../host/role.js';
import type { Recommender } from '../recommender/recommender.js';
import { similarityFor } from '../recommender/similarity/auto.js';
import type { ChurnEvent } from '../scenario/churn/schedule.js';
import { protocolsOf } from '../scenario/roles.js';
import type { Experiment } from '../scenario/schema.js';
import { periodMsOf } from '../scenario/times.js';
import { isEvaluated, isRanked } from './cadence.js';
import { planDeployment } from './deployment.js';
import { describeData, describeDegrees, MAX_PICTURED_PEERS, pictureOverlay } from './describe.js';
import type { ExportSink } from './export/files.js';
import { exportRun } from './export/tables.js';
import { answerPages, type Deployment, type Fleet } from './fleet.js';
import { type Entry, foldSummary } from './journal.js';
import { estimateFor } from './memory.js';
import { ownAnswerNotices } from './notices.js';
import { pacedBy } from './pace.js';
import { Presence } from './presence.js';
import type { BackendName, OverlayLink, Result, Round } from './result.js';
import { trafficOf } from './traffic.js';

const MAX_WARNINGS = 20;
/** Pods that all die in the same round so often are dying of it. */
const MAX_ATTEMPTS_AT_ROUND = 3;

/** What an orchestrator that died has left of a run. */
export interface History {
  readonly entries: readonly Entry[];
  /** All that was given to `record` as `probes`. */
  readonly probes: AsyncIterable<readonly number[]>;
}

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
  /** Paces the rounds. */
  readonly clock?: Clock;
  /** To go on from, on pods that still hold the run. */
  readonly history?: History;
  /** Takes the export, if one is wanted. */
  readonly exportTo?: ExportSink;
  /** Hears how slow work is getting on. */
  notify?(line: string): void;
  /** The run goes on once the entry is safe. A round comes with its probes, which only resuming needs. */
  record(entry: Entry, probes?: readonly (readonly number[])[]): void | Promise<void>;
}

function fittedToData(context: RunContext): RunContext {
  const { experiment, inputs } = context;
  const { similarity, notice } = similarityFor(experiment.similarity, inputs.dataset);
  const notices = inputs.notices.concat(notice ?? []);
  return { ...context, experiment: { ...experiment, similarity }, inputs: { ...inputs, notices } };
}

/** The round loop of every back end. It outlives its rounds, so that its peers can still be asked to recommend. */
export class Run {
  readonly context: RunContext;
  readonly presence: Presence;
  /** A task that holds it has the fleet to itself, between rounds. */
  readonly mutex = new Mutex();
  /** The last round that finished. */
  latest: Round | undefined;
  private readonly recommender: Recommender;
  private readonly pace: Pace;
  private readonly evaluator: Evaluator;
  private readonly deployment: Deployment;
  private readonly seconds = { protocolSeconds: 0, evaluationSeconds: 0 };
  private readonly warnings: string[] = [];
  private secondsBeforeResuming = 0;

  constructor(given: RunContext) {
    const context = fittedToData(given);
    this.context = context;
    const { experiment, inputs, fleet, registry, guard, signal, notify, record } = context;
    this.announce('building the overlay');
    this.recommender = registry.recommender({ ...experiment, scale: inputs.dataset.scale });
    this.pace = pacedBy(guard, signal, notify);
    const thresholds = protocolsOf(experiment).map((it) => thresholdOf(registry.get('protocol', it.name), it));
    const parts = { recommender: this.recommender, thresholds, pace: this.pace };
    this.evaluator = new Evaluator(experiment, inputs.dataset, parts);
    this.deployment = planDeployment(experiment, inputs, this.evaluator.tracked);
    this.presence = new Presence(experiment, this.deployment, inputs.trace, fleet, (event) =>
      record({ events: [event] }),
    );
  }

  private get nextRound(): number {
    return (this.latest?.round ?? 0) + 1;
  }

  /** Plays every round. It throws what ended the run early. */
  async execute(): Promise<void> {
    try {
      await this.playRounds();
    } catch (error) {
      if (error instanceof OutOfMemoryError) await this.context.record({ summary: this.warn([error.message]) });
      throw error;
    }
  }

  private async playRounds(): Promise<void> {
    const { experiment, signal, history, clock = realClock } = this.context;
    const topology = await (history ? this.resume(history) : this.prepare());
    for (let round = this.nextRound; round <= experiment.rounds; round++) {
      signal?.throwIfAborted();
      const dueMs = clock.nowMs() + (experiment.schedule === 'clocks' ? 0 : 1000 * experiment.roundSeconds);
      await this.mutex.run(() => this.playRound(round));
      if (dueMs > clock.nowMs()) await sleep(clock, dueMs - clock.nowMs(), signal);
    }
    const after = await this.mutex.run(() => this.pictureLinks());
    await this.context.record({ summary: { topology: { ...topology, after }, timing: this.timing() } });
  }

  private async prepare(): Promise<NonNullable<Result['topology']>> {
    const { experiment, inputs, fleet, on, record } = this.context;
    const memoryEstimate = estimateFor(experiment, sizeOf(inputs), on);
    const links = this.deployment.residents.map((resident) => resident.links);
    const before = await this.picture(links);
    const topology = { ...describeDegrees(links), before, after: null };
    await record({
      summary: {
        experiment,
        data: describeData(inputs.dataset, experiment),
        notices: [...inputs.notices],
        topology,
        memoryEstimate,
      },
    });
    const { mainMib, podMib } = memoryEstimate;
    this.announce(
      `loading the peers; the run will need about ${mainMib} MiB${podMib ? `, and ${podMib} MiB a pod` : ''}`,
    );
    await fleet.load(this.deployment);
    this.announce('working out the yardsticks');
    const reference = await this.timed('evaluationSeconds', () => this.evaluator.reference());
    await record({ summary: { reference, timing: this.timing() } });
    this.announce('playing round 1');
    return topology;
  }

  private announce(step: string): void {
    if (this.context.inputs.dataset.train.length >= SLOW_FROM_USERS) this.context.notify?.(step);
  }

  private async resume({ entries, probes }: History): Promise<NonNullable<Result['topology']>> {
    const { presence, evaluator } = this;
    let events: ChurnEvent[] = [];
    for (const { round, events: more = [] } of entries) {
      events.push(...more);
      if (round === undefined) continue;
      presence.replay(round.round, events, true);
      evaluator.attend(round.round, presence.present);
      this.latest = round;
      events = [];
    }
    presence.replay(this.nextRound, events, false);
    for await (const pairs of probes) evaluator.recordProbes(pairs);
    const { topology, testbed, timing } = foldSummary(entries);
    const { totalSeconds, ...seconds } = timing;
    this.secondsBeforeResuming = totalSeconds;
    Object.assign(this.seconds, seconds);
    this.warnings.push(...testbed.warnings);
    await this.context.fleet.attach?.(this.deployment, presence.livePods, this.nextRound);
    return topology as NonNullable<Result['topology']>;
  }

  /** A round that no pod lives through has measured nothing, and is played again once pods are back. */
  private async playRound(round: number): Promise<void> {
    for (let attempt = 1; !(await this.attemptRound(round)); attempt++) {
      if (attempt === MAX_ATTEMPTS_AT_ROUND)
        throw new Error(`every peer pod died in round ${round}, ${attempt} times over`);
    }
  }

  private async attemptRound(round: number): Promise<boolean> {
    const { presence, context } = this;
    const start = await presence.beginRound(round);
    const actors = presence.onlinePeers();
    this.evaluator.attend(round, presence.present);
    const outcome = await this.timed('protocolSeconds', () =>
      context.experiment.schedule === 'clocks' ? context.fleet.runClocks(start) : context.fleet.runRound(start, actors),
    );
    if (outcome.incidents.length > 0)
      await context.record({ incidents: outcome.incidents.map((incident) => ({ round, ...incident })) });
    await presence.noteLosses(round);
    const probes = outcome.reports.map((report) => report.probes);
    const evaluation = await this.timed('evaluationSeconds', () => {
      for (const pairs of probes) this.evaluator.recordProbes(pairs);
      return this.evaluate(round);
    });
    if (presence.isDeserted) return false;
    const quality = evaluation ? qualityOf(evaluation.scores, evaluation.scope) : NOT_EVALUATED;
    const last = round === context.experiment.rounds ? evaluation : undefined;
    const { joined, left, events } = presence.takeTurnover();
    const attendance = { online: presence.onlinePeers().length, podsOnline: presence.livePods.length, joined, left };
    const traffic = trafficOf(outcome, actors.length, this.latest, context);
    this.latest = { round, ...attendance, ...quality, exposure: this.evaluator.exposure, ...traffic };
    const summary = { timing: this.timing(), ...this.warn(outcome.warnings, round), ...(last && this.conclude(last)) };
    const entry = { round: this.latest, events, summary };
    // The export comes first, since a resumed run plays no recorded round again. If it fails, the round is still kept.
    await this.export(last).finally(() => context.record(entry, probes));
    return true;
  }

  private conclude(evaluation: Evaluation): Entry['summary'] {
    const { experiment, inputs } = this.context;
    const notices = [...inputs.notices, ...ownAnswerNotices(evaluation, experiment)];
    return { breakdown: breakdownOf(evaluation, inputs.dataset.train), notices };
  }

  private async export(evaluation: Evaluation | undefined): Promise<void> {
    const { context, presence, recommender, pace } = this;
    if (evaluation)
      await exportRun({ ...context, evaluation, online: presence.online, measure: recommender.measure, pace });
  }

  /** The part of a summary that these signs of overload change. */
  private warn(signs: readonly string[], round = this.nextRound): Entry['summary'] {
    const kept = signs.slice(0, MAX_WARNINGS - this.warnings.length);
    this.warnings.push(...kept.map((sign) => `round ${round}: ${sign}`));
    return kept.length > 0 ? { testbed: { overloaded: true, warnings: [...this.warnings] } } : {};
  }

  private async evaluate(round: number): Promise<Evaluation | undefined> {
    const { presence, evaluator, context } = this;
    // Peers on real clocks do not wait, and what they know a round later must not pass for this round's.
    const roundsLate = (): number => (context.fleet.msSince?.(round) ?? 0) / periodMsOf(context.experiment);
    if (!isEvaluated(round, context.experiment, context.on) || roundsLate() > 0.5) return undefined;
    const withLists = isRanked(round, context.experiment, context.on);
    const answers: Answer[] = [];
    for await (const page of answerPages(context.fleet, evaluator.questions(presence.online, withLists))) {
      answers.push(...page);
    }
    const isStale = roundsLate() > 1;
    await presence.noteLosses(round);
    return isStale ? undefined : evaluator.score(presence.online, answers, withLists);
  }

  private async pictureLinks(): Promise<NonNullable<Result['topology']>['after']> {
    const { inputs, fleet } = this.context;
    const { train } = inputs.dataset;
    if (train.length > MAX_PICTURED_PEERS) return null;
    const answers = await fleet.ask(this.presence.onlinePeers().map((peer) => ({ peer, items: [], listLength: 0 })));
    const links = train.map((): readonly number[] => []);
    for (const answer of answers) links[answer.peer] = answer.links;
    return this.picture(links);
  }

  private picture(links: readonly (readonly number[])[]): Promise<OverlayLink[] | null> {
    return pictureOverlay(links, this.context.inputs.dataset.train, this.recommender.measure, this.pace);
  }

  private async timed<T>(account: keyof Run['seconds'], task: () => Promise<T>): Promise<T> {
    const startedMs = performance.now();
    const value = await task();
    this.seconds[account] += (performance.now() - startedMs) / 1000;
    return value;
  }

  private timing(): Result['timing'] {
    return {
      totalSeconds: this.secondsBeforeResuming + (performance.now() - this.context.startedMs) / 1000,
      ...this.seconds,
    };
  }
}
