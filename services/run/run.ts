import { sizeOf } from '../data/expected-size.js';
import { SLOW_FROM_USERS } from '../data/limits.js';
import { NOT_EVALUATED } from '../evaluation/quality.js';
import { qualityOf } from '../evaluation/scores.js';
import { realClock, sleep } from '../foundation/clock.js';
import { OutOfMemoryError } from '../foundation/memory.js';
import { Mutex } from '../foundation/mutex.js';
import type { ChurnEvent } from '../scenario/churn/schedule.js';
import { fittedToData, type History, type RunContext } from './context.js';
import { planDeployment } from './deployment.js';
import { describeData, describeDegrees } from './describe.js';
import type { Deployment } from './fleet.js';
import { foldSummary } from './journal.js';
import { estimateFor } from './memory.js';
import { Observer } from './observer.js';
import { Presence } from './presence.js';
import type { Result, Round } from './result.js';
import { TestbedLog } from './testbed-log.js';
import { trafficOf } from './traffic.js';

/** Pods that all die in the same round so often are dying of it. */
const MAX_ATTEMPTS_AT_ROUND = 3;

type Topology = NonNullable<Result['topology']>;

/** The round loop of every back end. It outlives its rounds, so that its peers can still be asked to recommend. */
export class Run {
  readonly context: RunContext;
  readonly presence: Presence;
  /** A task that holds it has the fleet to itself, between rounds. */
  readonly mutex = new Mutex();
  /** The last round that finished. */
  latest: Round | undefined;
  private readonly observer: Observer;
  private readonly deployment: Deployment;
  private readonly log: TestbedLog;

  constructor(given: RunContext) {
    const context = fittedToData(given);
    this.context = context;
    const { experiment, inputs, fleet, startedMs, record } = context;
    this.announce('building the overlay');
    this.log = new TestbedLog(startedMs);
    this.observer = new Observer(context);
    this.deployment = planDeployment(experiment, inputs, this.observer.evaluator.tracked);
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
      if (error instanceof OutOfMemoryError)
        await this.context.record({ summary: this.log.warn([error.message], this.nextRound) });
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
    const after = await this.mutex.run(() => this.observer.pictureLinksOf(this.presence.onlinePeers()));
    await this.context.record({ summary: { topology: { ...topology, after }, timing: this.log.timing } });
  }

  private async prepare(): Promise<Topology> {
    const { experiment, inputs, fleet, on, record } = this.context;
    const memoryEstimate = estimateFor(experiment, sizeOf(inputs), on);
    const links = this.deployment.residents.map((resident) => resident.links);
    const before = await this.observer.picture(links);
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
    const reference = await this.log.timed('evaluationSeconds', () => this.observer.evaluator.reference());
    await record({ summary: { reference, timing: this.log.timing } });
    this.announce('playing round 1');
    return topology;
  }

  private announce(step: string): void {
    if (this.context.inputs.dataset.train.length >= SLOW_FROM_USERS) this.context.notify?.(step);
  }

  private async resume({ entries, probes }: History): Promise<Topology> {
    const { presence } = this;
    const { evaluator } = this.observer;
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
    const summary = foldSummary(entries);
    this.log.resume(summary);
    await this.context.fleet.attach?.(this.deployment, presence.livePods, this.nextRound);
    return summary.topology as Topology;
  }

  /** A round that no pod lives through has measured nothing, and is played again once pods are back. */
  private async playRound(round: number): Promise<void> {
    for (let attempt = 1; !(await this.attemptRound(round)); attempt++) {
      if (attempt === MAX_ATTEMPTS_AT_ROUND)
        throw new Error(`every peer pod died in round ${round}, ${attempt} times over`);
    }
  }

  private async attemptRound(round: number): Promise<boolean> {
    const { presence, context, observer, log } = this;
    const start = await presence.beginRound(round);
    const actors = presence.onlinePeers();
    observer.evaluator.attend(round, presence.present);
    const outcome = await log.timed('protocolSeconds', () =>
      context.experiment.schedule === 'clocks' ? context.fleet.runClocks(start) : context.fleet.runRound(start, actors),
    );
    if (outcome.incidents.length > 0)
      await context.record({ incidents: outcome.incidents.map((incident) => ({ round, ...incident })) });
    await presence.noteLosses(round);
    const probes = outcome.reports.map((report) => report.probes);
    const evaluation = await log.timed('evaluationSeconds', () => {
      for (const pairs of probes) observer.evaluator.recordProbes(pairs);
      return observer.evaluate(round, presence);
    });
    if (presence.isDeserted) return false;
    const quality = evaluation ? qualityOf(evaluation.scores, evaluation.scope) : NOT_EVALUATED;
    const last = round === context.experiment.rounds ? evaluation : undefined;
    const { joined, left, events } = presence.takeTurnover();
    const attendance = { online: presence.onlinePeers().length, podsOnline: presence.livePods.length, joined, left };
    const traffic = trafficOf(outcome, actors.length, this.latest, context);
    this.latest = { round, ...attendance, ...quality, exposure: observer.evaluator.exposure, ...traffic };
    const summary = { timing: log.timing, ...log.warn(outcome.warnings, round), ...(last && observer.conclude(last)) };
    const entry = { round: this.latest, events, summary };
    // The export comes first, since a resumed run plays no recorded round again. If it fails, the round is still kept.
    try {
      if (last) await observer.export(last, presence.online);
    } finally {
      await context.record(entry, probes);
    }
    return true;
  }
}
