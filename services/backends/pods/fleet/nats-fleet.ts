import { range } from '../../../foundation/range.js';
import { type Answer, DROP_REASONS, type Question, type RoundReport, type RoundStart } from '../../../host/contract.js';
import type { Deployment, Fleet, PodLoss, RoundOutcome } from '../../../run/fleet.js';
import type { Experiment } from '../../../scenario/schema.js';
import type { ControlRpc } from '../control/control-rpc.js';
import { type Command, REAL_PATIENCE } from '../control/messages.js';
import type { PodKiller } from '../launch/pod-killer.js';
import type { Directory } from './directory.js';
import { Membership } from './membership.js';
import { type WaveOutcome, Waves } from './waves.js';

const START_LIMIT_MS = 120_000;
/** How long a round waits for a pod that is due back. After that the run goes on, and takes it when it comes. */
const RETURN_LIMIT_MS = 30_000;
const FIRST_WAVE = 32;
/** Far inside a reply's timeout, yet long beside the polls between waves. */
const WAVE_BUSY_MS = 500;
const MAX_WAVE_GROWTH = 3;

export interface Pods {
  readonly rpc: ControlRpc;
  readonly directory: Directory;
  readonly killer: PodKiller;
}

/** Peer pods, as local processes or on Kubernetes, driven through NATS. */
export class NatsFleet implements Fleet {
  /** The downtime that `kindred chaos` asked for, by the pod that it is about to kill. */
  readonly requestedDowntimes = new Map<number, number>();
  private readonly membership: Membership;
  private readonly waves: Waves;
  private readonly overdue = new Set<number>();
  private deployment!: Deployment;
  private waveSize: number;

  constructor(
    private readonly pods: Pods,
    private readonly experiment: Experiment,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.membership = new Membership(pods.rpc, pods.directory, signal);
    this.waves = new Waves(this.membership, experiment);
    this.waveSize = experiment.searchesInFlight === 'auto' ? FIRST_WAVE : experiment.searchesInFlight;
  }

  async load(deployment: Deployment): Promise<void> {
    this.deployment = deployment;
    await this.pods.rpc.blobs.clear();
    const missing = await this.enlist(range(this.experiment.pods), START_LIMIT_MS);
    if (missing.length > 0)
      throw new Error(`peer pods ${missing.join(', ')} did not start within ${START_LIMIT_MS / 1000} s`);
  }

  async kill(pods: readonly number[]): Promise<void> {
    for (const pod of pods) {
      this.membership.dismiss(pod);
      this.pods.directory.condemn(pod);
    }
    await Promise.all(pods.map((pod) => this.pods.killer.kill(pod)));
  }

  takeLosses(): PodLoss[] {
    return this.membership.takeLost().map((pod) => {
      const downtimeRounds = this.requestedDowntimes.get(pod);
      this.requestedDowntimes.delete(pod);
      return { pod, downtimeRounds };
    });
  }

  async restore(pods: readonly number[]): Promise<number[]> {
    const isDeserted = this.membership.roster.length === 0;
    const patienceMs = pods.every((pod) => this.overdue.has(pod)) ? 0 : RETURN_LIMIT_MS;
    const missing = await this.enlist(pods, isDeserted ? START_LIMIT_MS : patienceMs);
    if (this.membership.roster.length === 0) throw new Error(`no peer pod came back within ${START_LIMIT_MS / 1000} s`);
    for (const pod of pods) {
      this.overdue.delete(pod);
      this.requestedDowntimes.delete(pod);
    }
    for (const pod of missing) this.overdue.add(pod);
    return pods.filter((pod) => !missing.includes(pod));
  }

  async runRound(start: RoundStart, actors: readonly number[]): Promise<RoundOutcome> {
    const { membership } = this;
    const deathsBefore = membership.deaths;
    const waves: WaveOutcome[] = [];
    for (let first = 0; first === 0 || first < actors.length; ) {
      const wave = actors.slice(first, first + this.waveSize);
      const opens = first === 0;
      first += this.waveSize;
      const outcome = await this.waves.run((pod) => ({
        start: opens ? this.startFor(pod, start) : null,
        actors: wave.filter((peer) => this.podOf(peer) === pod),
      }));
      this.resize(wave.length, outcome.busyMs);
      waves.push(outcome);
    }
    const reports = [...(await membership.tell(() => ({ endRound: {} }))).values()].map(
      ({ report }) => report as RoundReport,
    );
    const intact = membership.deaths === deathsBefore;
    return {
      reports,
      complete: intact && waves.every((wave) => wave.lostInTransit === 0),
      warnings: [...signsOfOverload(waves, reports, intact)],
    };
  }

  async ask(questions: readonly Question[]): Promise<Answer[]> {
    const replies = await this.membership.tell((pod) => ({
      ask: { questions: questions.filter(({ peer }) => this.podOf(peer) === pod) },
    }));
    return [...replies.values()].flatMap((reply) => reply.answers ?? []);
  }

  private podOf(peer: number): number {
    return this.deployment.podOf[peer] ?? this.membership.roster[0]?.pod;
  }

  private startFor(pod: number, start: RoundStart): RoundStart {
    return { ...start, joining: start.joining.filter(({ peer }) => this.podOf(peer) === pod) };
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
    const untilMs = performance.now() + withinMs;
    let waiting = pods;
    do {
      const silent = await this.pods.directory.awaitPods(waiting, untilMs - performance.now(), this.signal);
      const loaded = await Promise.all(
        waiting.map((pod) => !silent.includes(pod) && this.membership.enlist(pod, this.loadFor(pod))),
      );
      waiting = waiting.filter((_, place) => !loaded[place]);
    } while (waiting.length > 0 && performance.now() < untilMs);
    return [...waiting];
  }

  private loadFor(pod: number): Command {
    const { settings, residents, tracked, podOf } = this.deployment;
    const own = residents.filter((_, peer) => podOf[peer] === pod);
    return { load: { settingsJson: JSON.stringify(settings), residents: own, tracked, podOf } };
  }
}

function* signsOfOverload(
  waves: readonly WaveOutcome[],
  reports: readonly RoundReport[],
  intact: boolean,
): Generator<string> {
  const lost = waves.reduce((sum, wave) => sum + wave.lostInTransit, 0);
  if (lost > 0) yield `${lost} messages were lost between live pods`;
  const overflowed = reports.reduce((sum, report) => sum + report.dropped[DROP_REASONS.indexOf('overflow')], 0);
  if (overflowed > 0) yield `${overflowed} messages were dropped from full queues`;
  const slowestMs = waves.reduce((most, wave) => Math.max(most, wave.busyMs, wave.stallMs), 0);
  // Waiting out a dead pod's silence is no stall.
  if (intact && slowestMs > REAL_PATIENCE.floorMs && reports.some((report) => report.timeouts > 0)) {
    yield `a pod was held up for ${(slowestMs / 1000).toFixed(1)} s, which may have caused timeouts`;
  }
}
