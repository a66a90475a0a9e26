import type { Logger } from 'pino';
import { readInputs } from '../data/read-inputs.js';
import { type Clock, sleep } from '../foundation/clock.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import { Mutex } from '../foundation/mutex.js';
import { closingEntry, openingEntry } from '../run/journal.js';
import { fitting } from '../run/memory.js';
import { resolveExperiment } from '../scenario/resolve.js';
import type { Experiment } from '../scenario/schema.js';
import type { Archive } from './archive.js';
import type { RunExecutor } from './run-executor.js';
import { isOver, newRunId, type RunRecord } from './run-record.js';
import { decodeSubmission, experimentOf } from './submission.js';

const MAX_QUEUED = 100;
const IDLE_POLL_MS = 50;
/** A demo that cannot run must not spin. */
const RETRY_MS = 10_000;

export interface SchedulerSettings {
  readonly pods: number;
  /** The demo's experiment document. */
  readonly demo?: unknown;
  /** Why nothing can run until the release is repaired. Stored runs are still served, and pending ones wait. */
  readonly fault?: string;
  readonly clock: Clock;
  readonly log: Logger;
}

/** Decides what the pods run: submitted runs in order, and the demo until a user has submitted one. */
export class Scheduler {
  private demo: unknown;
  private readonly stopping = new Set<RunRecord>();
  private notBeforeMs = 0;
  /** Uploads are stored and dropped one at a time, so that a sweep of them all never takes a new one. */
  private readonly uploads = new Mutex();

  constructor(
    private readonly executor: RunExecutor,
    private readonly archive: Archive,
    private readonly settings: SchedulerSettings,
  ) {
    this.demo = settings.demo;
  }

  /** An experiment document as this release would run it. */
  resolve(document: unknown): Experiment {
    const { pods, fault } = this.settings;
    if (fault) throw new InputError(fault);
    const isObject = typeof document === 'object' && document !== null && !Array.isArray(document);
    return resolveExperiment(isObject ? { ...document, pods } : document, this.executor.registry);
  }

  /** Submitting the same id again changes nothing, so a client may retry. */
  async submit(
    id: string,
    kind: 'user' | 'test',
    submission: Uint8Array,
    labels: Pick<RunRecord, 'ticket' | 'exports'> = {},
  ): Promise<RunRecord> {
    const { archive, executor } = this;
    const experiment = this.resolve(experimentOf(submission));
    await this.uploads.run(async () => {
      if (archive.has(id)) return;
      if (this.pending().filter(({ state }) => state === 'queued').length >= MAX_QUEUED)
        throw new InputError(`${MAX_QUEUED} runs are queued already`);
      const record = { ...recordFor(id, kind, experiment), ...labels };
      try {
        await archive.store.saveUpload(record, submission);
        await archive.add(record, openingEntry(experiment, 'cluster'));
      } catch (error) {
        await archive.store.dropUpload(id, this.isLastUpload(id));
        throw error;
      }
      this.settings.log.info({ run: id, kind, name: record.name }, 'run queued');
    });
    if (executor.playing?.kind === 'demo') executor.stop('a submitted run took over');
    return archive.get(id);
  }

  async stop(id: string): Promise<void> {
    const record = this.archive.get(id);
    if (record.kind === 'demo') this.demo = undefined;
    if (this.executor.playing === record) return this.executor.stop('stopped by the user');
    if (!this.pending().includes(record)) return;
    // It leaves the queue at once, and must be closed whatever fails. Dropping its upload makes room for the ending.
    this.stopping.add(record);
    const reason = `stopped by the user${record.state === 'queued' ? ' before it began' : ''}`;
    this.settings.log.info({ run: id }, reason);
    await this.dropUpload(id).catch(() => {});
    await this.archive.close(record, closingEntry('interrupted', reason)).finally(() => this.stopping.delete(record));
  }

  /** Goes on for as long as the process lives, which may end at any moment: the next one resumes. */
  async work(): Promise<void> {
    const { clock, fault, log } = this.settings;
    if (fault) {
      for (const record of this.pending()) record.notice = 'waiting for the release to be repaired';
      return;
    }
    for (;;) {
      const [next] = this.pending();
      try {
        if (next) await this.playSubmitted(next);
        else if (this.demo !== undefined && clock.nowMs() >= this.notBeforeMs) await this.playDemo();
        else await sleep(clock, IDLE_POLL_MS);
      } catch (error) {
        log.error(messageOf(error));
        this.notBeforeMs = clock.nowMs() + RETRY_MS;
      }
    }
  }

  /** The submitted runs that are not over, oldest first. So one that was going comes first. */
  private pending(): RunRecord[] {
    return this.archive
      .list()
      .filter((record) => record.kind !== 'demo' && !isOver(record) && !this.stopping.has(record));
  }

  private async playSubmitted(record: RunRecord): Promise<void> {
    const { store } = this.archive;
    if (record.kind === 'user') this.demo = undefined;
    await this.executor.play(record, async () => {
      const upload = await store.upload(record.id);
      if (upload === undefined) throw new Error('its upload is no longer in JetStream');
      await store.freeRoom(record.id);
      const { experiment, inputs } = decodeSubmission(upload);
      return { experiment: this.resolve(experiment), inputs };
    });
    await this.dropUpload(record.id);
    await this.forgetAllButLast(record.kind);
  }

  private async playDemo(): Promise<void> {
    const experiment = this.resolve(this.demo);
    await this.forgetAllButLast('demo');
    const record = { ...recordFor(`demo-${newRunId()}`, 'demo', experiment), state: 'running' as RunRecord['state'] };
    await this.archive.add(record, openingEntry(experiment, 'cluster'));
    const playing = this.executor.play(record, async () => ({
      experiment,
      inputs: await readInputs(await fitting(experiment, this.executor.room)),
    }));
    if (this.pending().length > 0) this.executor.stop('a submitted run took over');
    await playing;
    if (record.state === 'failed') this.notBeforeMs = this.settings.clock.nowMs() + RETRY_MS;
    await this.forgetAllButLast('demo');
  }

  private async forgetAllButLast(kind: RunRecord['kind']): Promise<void> {
    if (kind === 'user') return;
    const ended = this.archive.list().filter((record) => record.kind === kind && isOver(record));
    for (const { id } of ended.slice(0, -1)) await this.archive.remove(id);
  }

  private isLastUpload(id: string): boolean {
    return this.archive.list().every((record) => record.id === id || record.kind === 'demo' || isOver(record));
  }

  private dropUpload(id: string): Promise<void> {
    return this.uploads.run(() => this.archive.store.dropUpload(id, this.isLastUpload(id)));
  }
}

function recordFor(id: string, kind: RunRecord['kind'], { name, rounds }: Experiment): RunRecord {
  return { id, kind, name, submittedAt: new Date().toISOString(), rounds, state: 'queued', roundsDone: 0 };
}
