import { OutOfMemoryError } from '../../../foundation/memory.js';
import { podOfPeer } from '../../../foundation/pods.js';
import { range } from '../../../foundation/range.js';
import type { Answer, Question, RoundReport, RoundStart } from '../../../host/contract.js';
import type { Registry } from '../../../host/plugins/registry.js';
import { hopsOf } from '../../../host/role.js';
import type { Deployment, Fleet, PodLoss, RoundOutcome } from '../../../run/fleet.js';
import { protocolsOf } from '../../../scenario/roles.js';
import type { Experiment } from '../../../scenario/schema.js';
import type { Command, Heartbeat, Standing } from '../control/messages.js';
import { describeOutage } from '../control/transport.js';
import type { Death } from '../launch/pod-keeper.js';
import { SILENCE_MS } from './directory.js';
import { FreeRun } from './free-run.js';
import { type Mandate, Membership, type Pods } from './membership.js';
import { signsOfLag, signsOfOverload } from './overload.js';
import { awaitPods, explainAbsence, inquest, isReplaced, type Wait } from './roll-call.js';
import { Takeover } from './takeover.js';
import { type WaveOutcome, Waves } from './waves.js';

const START_LIMIT_MS = 120_000;
/** How long a round waits for a pod that is due back. After that the run goes on, and takes it when it comes. */
const RETURN_LIMIT_MS = 30_000;
const FIRST_WAVE = 32;
/** Far inside a reply's timeout, yet long beside the polls between waves. */
const WAVE_BUSY_MS = 500;
const MAX_WAVE_GROWTH = 3;

/** Peer pods, as local processes or on Kubernetes, driven through NATS. */
export class NatsFleet implements Fleet {
  /** The downtime that `kindred chaos` asked for, by the pod that it is about to kill. */
  readonly requestedDowntimes = new Map<number, number>();
  private readonly experiment: Experiment;
  private readonly membership: Membership;
  private readonly waves: Waves;
  private readonly freeRun: FreeRun;
  private readonly overdue = new Set<number>();
  private deployment!: Deployment;
  private waveSize: number;
  /** By pod: an incarnation that was given up while it still ran. */
  private readonly silent = new Map<number, Heartbeat>();
  private outagesSeen: number;
  /** Until the round that was taken over has been played. */
  private takeover: Takeover | undefined;
  private wasInterrupted = false;
  private goneAtTakeover: number[] = [];

  constructor(
    private readonly pods: Pods,
    { experiment, registry }: { experiment: Experiment; registry: Registry },
    mandate: Mandate,
    private readonly listener: Omit<Wait, 'withinMs'> = {},
  ) {
    const hops = protocolsOf(experiment).map((settings) => hopsOf(registry.get('protocol', settings.name), settings));
    this.experiment = experiment;
    this.membership = new Membership(pods, mandate, listener.signal);
    this.waves = new Waves(this.membership, experiment, Math.max(...hops), pods.rpc.clock);
    this.freeRun = new FreeRun(this.membership, this.waves.epochs, experiment, pods.rpc.clock, listener.signal);
    this.waveSize = experiment.searchesInFlight === 'auto' ? FIRST_WAVE : experiment.searchesInFlight;
    this.outagesSeen = pods.rpc.transport.outages.length;
  }

  async load(deployment: Deployment): Promise<void> {
    this.deployment = deployment;
    await this.pods.rpc.blobs.clear();
    const missing = await this.enlist(range(this.experiment.pods), START_LIMIT_MS);
    if (missing.length > 0) await this.giveUpOn(missing);
  }

  async attach(deployment: Deployment, pods: readonly number[], round: number): Promise<void> {
    this.deployment = deployment;
    await awaitPods(this.pods, pods, { ...this.listener, withinMs: RETURN_LIMIT_MS });
    const standings = await Promise.all(pods.map((pod) => this.membership.adopt(pod)));
    const takeover = new Takeover(new Map(standings.flatMap((it, place) => (it ? [[pods[place], it]] : []))), round);
    this.goneAtTakeover = pods.filter((pod) => !takeover.keeps(pod));
    for (const pod of this.goneAtTakeover) this.membership.dismiss(pod);
    if (takeover.furthest) this.waves.continueFrom(takeover.furthest);
    this.freeRun.continueFrom(
      standings.flatMap((it) => (it?.epoch ? it : [])),
      round,
    );
    this.takeover = takeover.isUnderway ? takeover : undefined;
  }

  /** Frees the pods of this run's peers. */
  release(): Promise<void> {
    return this.membership.release(range(this.experiment.pods));
  }

  async kill(pods: readonly number[]): Promise<void> {
    for (const pod of pods) {
      this.membership.dismiss(pod);
      this.pods.directory.condemn(pod);
    }
    await Promise.all(pods.map((pod) => this.pods.keeper.kill(pod)));
  }

  async takeLosses(): Promise<PodLoss[]> {
    const gone = this.goneAtTakeover
      .splice(0)
      .map((pod) => ({ pod, cause: 'was lost while the orchestrator was away' }));
    await this.revisitSilent();
    const dead = this.membership.takeLost().map(async (member): Promise<PodLoss> => {
      const { pod } = member;
      const death = await inquest(this.pods, member);
      const downtimeRounds = this.requestedDowntimes.get(pod);
      this.requestedDowntimes.delete(pod);
      if (death === undefined) this.silent.set(pod, member);
      const cause = death?.cause ?? `was silent for ${SILENCE_MS / 1000} s`;
      return { pod, cause, downtimeRounds, fatal: this.shortageIn(pod, death) };
    });
    return [...gone, ...(await Promise.all(dead))];
  }

  async restore(pods: readonly number[]): Promise<number[]> {
    const isDeserted = this.membership.roster.length === 0;
    if (isDeserted) {
      this.takeover = undefined;
      this.freeRun.forgetTime();
    }
    // No pod can join a round that is half played.
    if (this.takeover) return [];
    const cannotWait = this.experiment.schedule === 'clocks' || pods.every((pod) => this.overdue.has(pod));
    const patienceMs = cannotWait ? 0 : RETURN_LIMIT_MS;
    const missing = await this.enlist(pods, isDeserted ? START_LIMIT_MS : patienceMs);
    if (isDeserted && missing.length === pods.length) await this.giveUpOn(missing);
    for (const pod of pods) {
      this.overdue.delete(pod);
      this.requestedDowntimes.delete(pod);
    }
    for (const pod of missing) this.overdue.add(pod);
    return pods.filter((pod) => !missing.includes(pod));
  }

  async runRound(start: RoundStart, actors: readonly number[]): Promise<RoundOutcome> {
    const { membership, takeover } = this;
    const deathsBefore = membership.deaths;
    this.takeover = undefined;
    this.freeRun.forgetTime();
    const waves = await (takeover ? this.finishRound(takeover, start, actors) : this.playWaves(start, actors));
    const reports = [...(await membership.tell(() => ({ endRound: {} }))).values()].map(
      ({ report }) => report as RoundReport,
    );
    const incidents = this.takeIncidents();
    const intact = membership.deaths === deathsBefore && (takeover?.isIntact(reports) ?? true);
    return {
      reports,
      complete: intact && waves.every((wave) => wave.lostInTransit === 0),
      warnings: [...signsOfOverload(waves, reports, intact && incidents.length === 0)],
      incidents,
    };
  }

  async runClocks(start: RoundStart): Promise<RoundOutcome> {
    const deathsBefore = this.membership.deaths;
    this.takeover = undefined;
    const round = await this.freeRun.play(start, (pod) => this.startFor(pod, start));
    const incidents = this.takeIncidents();
    // The peers stand still together, and that shows in the round of the outage or in the next.
    const isExcused = incidents.length > 0 || this.wasInterrupted;
    this.wasInterrupted = incidents.length > 0;
    return {
      reports: round.reports,
      complete: this.membership.deaths === deathsBefore && round.lostInTransit === 0,
      warnings: [...signsOfLag(isExcused ? { ...round, stoodStillMs: 0 } : round, this.experiment)],
      incidents,
    };
  }

  msSince(round: number): number {
    return this.experiment.schedule === 'clocks' ? this.freeRun.msSince(round) : 0;
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const replies = await this.membership.tell((pod) => ({
      ask: { questions: questions.filter(({ peer }) => this.podOf(peer) === pod) },
    }));
    return [...replies.values()].flatMap((reply) => reply.answers?.each ?? []);
  }

  /** The first wave opens the round, unless `start` is null. */
  private async playWaves(start: RoundStart | null, actors: readonly number[]): Promise<WaveOutcome[]> {
    const waves: WaveOutcome[] = [];
    for (let first = 0; first === 0 || first < actors.length; ) {
      const wave = actors.slice(first, first + this.waveSize);
      const opening = first === 0 ? start : null;
      first += this.waveSize;
      const outcome = await this.waves.run((pod) => ({
        start: opening && this.startFor(pod, opening),
        actors: wave.filter((peer) => this.podOf(peer) === pod),
      }));
      this.resize(wave.length, outcome.busyMs);
      waves.push(outcome);
    }
    return waves;
  }

  private async finishRound(takeover: Takeover, start: RoundStart, actors: readonly number[]): Promise<WaveOutcome[]> {
    const cutShort = await this.waves.finish(takeover.furthest as Standing, (pod) =>
      takeover.hasBegun(pod) ? null : this.startFor(pod, start),
    );
    // The time that the pods spent alone is no load.
    return [{ ...cutShort, busyMs: 0 }, ...(await this.playWaves(null, takeover.yetToAct(actors)))];
  }

  /** A process whose heap is full can collect garbage in silence for a long time before it dies. */
  private async revisitSilent(): Promise<void> {
    for (const [pod, member] of this.silent) {
      if (!isReplaced(this.pods, member)) continue;
      this.silent.delete(pod);
      const shortage = this.shortageIn(pod, await inquest(this.pods, member));
      if (shortage) throw shortage;
    }
  }

  private shortageIn(pod: number, death: Death | undefined): Error | undefined {
    if (!death?.isOutOfMemory) return undefined;
    return new OutOfMemoryError(`pod ${pod} ${death.cause}: ${this.pods.keeper.memoryAdvice}`);
  }

  private takeIncidents(): RoundOutcome['incidents'] {
    const outages = this.pods.rpc.transport.outages.slice(this.outagesSeen);
    this.outagesSeen += outages.length;
    return outages.map((outage) => ({
      kind: outage.wasRestart ? 'nats-restart' : 'nats-outage',
      text: describeOutage(outage),
    }));
  }

  private podOf(peer: number): number {
    return podOfPeer(this.deployment, peer);
  }

  private startFor(pod: number, start: RoundStart): RoundStart {
    const changes = start.changes.map((change) => ({
      ...change,
      joining: change.joining.filter(({ peer }) => this.podOf(peer) === pod),
    }));
    return { ...start, changes };
  }

  private resize(searches: number, busyMs: number): void {
    if (this.experiment.searchesInFlight !== 'auto' || (searches < this.waveSize && busyMs < WAVE_BUSY_MS)) return;
    this.waveSize = Math.max(
      this.experiment.pods,
      Math.floor(searches * Math.min(MAX_WAVE_GROWTH, WAVE_BUSY_MS / busyMs)),
    );
  }

  /** Loads these pods, also if one dies meanwhile. Returns those that were not ready in time. */
  private async enlist(pods: readonly number[], withinMs: number): Promise<number[]> {
    const { clock } = this.pods.rpc;
    const untilMs = clock.nowMs() + withinMs;
    let waiting = pods;
    do {
      const silent = await awaitPods(this.pods, waiting, { ...this.listener, withinMs: untilMs - clock.nowMs() });
      const loaded = await Promise.all(
        waiting.map((pod) => !silent.includes(pod) && this.membership.enlist(pod, this.loadFor(pod))),
      );
      waiting = waiting.filter((_, place) => !loaded[place]);
    } while (waiting.length > 0 && clock.nowMs() < untilMs);
    return [...waiting];
  }

  private async giveUpOn(missing: readonly number[]): Promise<never> {
    const reasons = await explainAbsence(this.pods, missing);
    throw new Error(`gave up waiting for peer pods after ${START_LIMIT_MS / 1000} s: ${reasons}`);
  }

  private loadFor(pod: number): Command {
    const { settings, residents, tracked, podOf, pods } = this.deployment;
    const own = residents.filter((_, peer) => podOf[peer] === pod);
    return { load: { settingsJson: JSON.stringify(settings), residents: own, tracked, podOf, pods } };
  }
}
