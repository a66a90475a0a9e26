import type { Logger } from 'pino';
import type { Pods } from '../backends/pods/fleet/membership.js';
import { NatsFleet } from '../backends/pods/fleet/nats-fleet.js';
import { sizeOf } from '../data/expected-size.js';
import type { Inputs } from '../data/inputs.js';
import { digestOf } from '../foundation/digest.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import { machineBytes } from '../foundation/memory.js';
import type { Guard } from '../host/plugins/guard.js';
import type { Registry } from '../host/plugins/registry.js';
import { closingEntry, type Entry, endingOf, openingEntry } from '../run/journal.js';
import { checkMemory, type Room } from '../run/memory.js';
import { type Recommendations, type RecommendRequest, recommend } from '../run/recommend.js';
import { Run } from '../run/run.js';
import { protocolsOf } from '../scenario/roles.js';
import type { Experiment } from '../scenario/schema.js';
import type { Archive } from './archive.js';
import { logEntry } from './run-log.js';
import { RunMetrics } from './run-metrics.js';
import { isOver, type RunRecord } from './run-record.js';

/** A run that takes its orchestrator down must not do so for ever. */
const MAX_RESTARTS_IN_A_ROUND = 5;

export interface Material {
  readonly experiment: Experiment;
  readonly inputs: Inputs;
}

interface Booking {
  readonly record: RunRecord;
  readonly controller: AbortController;
  run?: Run;
  fleet?: NatsFleet;
}

/** The release's pods and the one run that has them. A complete run keeps its peers, at rest, until the next begins. */
export class RunExecutor {
  private current: Booking | undefined;

  constructor(
    private readonly pods: Pods,
    private readonly archive: Archive,
    readonly registry: Registry,
    private readonly guard: Guard,
    private readonly log: Logger,
  ) {}

  /** The run that is going, if any. */
  get playing(): RunRecord | undefined {
    return this.current && !isOver(this.current.record) ? this.current.record : undefined;
  }

  get room(): Room {
    return { on: 'cluster', orchestrator: machineBytes(), pod: this.pods.directory.leastMemoryBytes };
  }

  /** Plays a run to its end, whatever that is, from where its journal stops. */
  async play(record: RunRecord, prepare: () => Promise<Material>): Promise<void> {
    const vacated = this.vacate();
    const booking: Booking = { record, controller: new AbortController() };
    const log = this.log.child({ run: record.id });
    this.current = booking;
    let ending = closingEntry('complete', null);
    try {
      const journal = await this.archive.begin(record);
      await vacated;
      await this.perform(booking, journal, prepare, log);
    } catch (error) {
      ending = endingOf(error, booking.controller.signal);
      await booking.fleet?.release();
      this.current = { record, controller: booking.controller };
    }
    log[ending.summary?.status === 'failed' ? 'error' : 'info'](
      { ...ending.summary, rounds: record.roundsDone },
      'run ended',
    );
    await this.archive.close(record, ending).catch((error) => log.error(messageOf(error)));
  }

  stop(reason: string): void {
    if (this.playing) this.current?.controller.abort(reason);
  }

  holdAfterKill(pods: readonly number[], downtimeRounds: number): void {
    for (const pod of pods) this.current?.fleet?.requestedDowntimes.set(pod, downtimeRounds);
  }

  recommend(request: RecommendRequest): Promise<Recommendations> {
    const { run, record } = this.current ?? {};
    if (!run?.latest || (record?.state !== 'running' && record?.state !== 'complete')) {
      throw new InputError('the release holds no peers to ask: let `kindred run --on cluster` finish first');
    }
    if (record.state === 'running' && record.kind === 'user' && 'ratings' in request.asker) {
      throw new InputError(`a new peer would change the numbers of run ${record.id}: wait until it has finished`);
    }
    return recommend(run, request);
  }

  /** Lets the last run finish any recommendation that it is making, and then takes the pods from it. */
  private async vacate(): Promise<void> {
    const { run, controller } = this.current ?? {};
    await run?.mutex.run(async () => controller?.abort());
  }

  private async perform(
    booking: Booking,
    journal: Entry[],
    prepare: () => Promise<Material>,
    log: Logger,
  ): Promise<void> {
    const { archive, registry, guard, pods } = this;
    const { record, controller } = booking;
    const { id, kind, name, term = 0, submittedAt } = record;
    const { signal } = controller;
    const { clock } = pods.rpc;
    const startedMs = performance.now();
    let metrics: RunMetrics | undefined;
    const keep = async (entry: Entry, probes: readonly (readonly number[])[] = []): Promise<void> => {
      if (entry.round && kind !== 'demo') await archive.store.saveProbes(id, entry.round.round, probes.flat());
      await archive.append(record, entry);
      logEntry(log, entry);
      metrics?.record(entry);
    };
    const notify = (line: string): void => {
      record.notice = line;
      log.info(line);
    };
    log.info({ kind, name }, term > 0 ? 'run resumed' : 'run began');
    if (term > 0) await keep(restartEntry(record, journal));

    const { experiment, inputs } = await prepare();
    // An id can be used again once its run has been deleted.
    const mandate = { run: digestOf(`${id} ${submittedAt}`).slice(0, 16), term };
    const fleet = new NatsFleet(pods, { experiment, registry }, mandate, { signal, notify });
    booking.fleet = fleet;
    const setting = `${pods.directory.build} on ${experiment.pods} pods`;
    const wasLoaded = journal.slice(1).some((entry) => entry.summary?.reference);
    if (wasLoaded && record.setting !== setting) {
      controller.abort(`the release changed under the run, from ${record.setting} to ${setting}`);
      signal.throwIfAborted();
    }
    const protocols = protocolsOf(experiment).map((protocol) => registry.get('protocol', protocol.name));
    metrics = new RunMetrics(kind === 'user' ? id : kind, experiment, protocols);
    for (const entry of journal) metrics.record(entry);
    if (!wasLoaded) {
      // The release may have been upgraded while the run was queued.
      checkMemory(experiment, sizeOf(inputs), this.room);
      await archive.store.saveRecord(Object.assign(record, { setting }));
      const { formatVersion, environment } = openingEntry(experiment, 'cluster').summary ?? {};
      await keep({ summary: { formatVersion, experiment, environment } });
    }
    const history = wasLoaded ? { entries: journal, probes: archive.store.probes(id) } : undefined;
    const exportTo = record.exports ? archive.store.saveExport.bind(archive.store, id) : undefined;
    const venue = { fleet, on: 'cluster', clock, signal, guard, notify, record: keep, history, exportTo } as const;
    booking.run = new Run({ experiment, inputs, registry, startedMs, ...venue });
    await booking.run.execute();
  }
}

function restartEntry({ roundsDone }: RunRecord, journal: readonly Entry[]): Entry {
  const [round, kind] = [roundsDone + 1, 'orchestrator-restart'] as const;
  const earlier = journal
    .flatMap((entry) => entry.incidents ?? [])
    .filter((it) => it.kind === kind && it.round === round);
  if (earlier.length + 1 >= MAX_RESTARTS_IN_A_ROUND) {
    throw new Error(
      `the orchestrator died ${MAX_RESTARTS_IN_A_ROUND} times before round ${round} was over: see \`kubectl logs --previous\`, ` +
        'and if it ran out of memory, raise orchestrator.resources.limits.memory',
    );
  }
  return { incidents: [{ round, kind, text: 'the orchestrator restarted' }] };
}
