import { log } from '../backends/pods/control/service.js';
import { NatsFleet, type Pods } from '../backends/pods/fleet/nats-fleet.js';
import type { Inputs } from '../data/inputs.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import type { Guard } from '../host/plugins/guard.js';
import type { Registry } from '../host/plugins/registry.js';
import { closingEntry, type Entry, endingOf, openingEntry } from '../run/journal.js';
import { type Recommendations, type RecommendRequest, recommend } from '../run/recommend.js';
import { Run } from '../run/run.js';
import { protocolsOf } from '../scenario/roles.js';
import type { Experiment } from '../scenario/schema.js';
import type { Archive } from './archive.js';
import { RunMetrics } from './run-metrics.js';
import { isOver, type RunRecord } from './run-record.js';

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

/** The release's pods and the one run that has them, which keeps them after its last round until the next begins. */
export class RunExecutor {
  private current: Booking | undefined;

  constructor(
    private readonly pods: Pods,
    private readonly archive: Archive,
    readonly registry: Registry,
    private readonly guard: Guard,
  ) {}

  /** The run that is going, if any. */
  get playing(): RunRecord | undefined {
    return this.current && !isOver(this.current.record) ? this.current.record : undefined;
  }

  /** Plays a run to its end, whatever that is. */
  async play(record: RunRecord, prepare: () => Promise<Material>): Promise<void> {
    const vacated = this.vacate();
    const booking: Booking = { record, controller: new AbortController() };
    this.current = booking;
    let ending = closingEntry('complete', null);
    try {
      await this.archive.begin(record);
      await vacated;
      await this.perform(booking, prepare);
    } catch (error) {
      ending = endingOf(error, booking.controller.signal);
    }
    log.info({ run: record.id, ...ending.summary }, 'run ended');
    await this.archive.close(record, ending).catch((error) => log.error({ run: record.id }, messageOf(error)));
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

  private async perform(booking: Booking, prepare: () => Promise<Material>): Promise<void> {
    const { archive, registry, guard } = this;
    const { record, controller } = booking;
    const { signal } = controller;
    const startedMs = performance.now();
    const { experiment, inputs } = await prepare();
    const protocols = protocolsOf(experiment).map(({ name }) => registry.get('protocol', name));
    const metrics = new RunMetrics(record.kind === 'user' ? record.id : record.kind, experiment, protocols);
    const keep = async (entry: Entry): Promise<void> => {
      await archive.append(record, entry);
      metrics.record(entry);
    };
    // The release may have been upgraded while the run was queued.
    await keep({ summary: { experiment, environment: openingEntry(experiment, 'cluster').summary?.environment } });
    const fleet = new NatsFleet(this.pods, experiment, signal);
    const run = new Run({ experiment, inputs, registry, fleet, on: 'cluster', startedMs, signal, guard, record: keep });
    Object.assign(booking, { run, fleet });
    await run.execute();
  }
}
