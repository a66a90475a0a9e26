import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '../backends/pods/control/service.js';
import { readInputs } from '../data/read-inputs.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import { Mutex } from '../foundation/mutex.js';
import { closingEntry, openingEntry } from '../run/journal.js';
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

/** Decides what the pods run: submitted runs in order, and the demo until a user has submitted one. */
export class Scheduler {
  private isClosing = false;
  private notBeforeMs = 0;
  /** Uploads are stored and dropped one at a time, so that a sweep of them all never takes a new one. */
  private readonly uploads = new Mutex();

  constructor(
    private readonly executor: RunExecutor,
    private readonly archive: Archive,
    private readonly pods: number,
    /** The demo's experiment document. */
    private demo: unknown,
  ) {}

  /** An experiment document as this release would run it. */
  resolve(document: unknown): Experiment {
    const isObject = typeof document === 'object' && document !== null && !Array.isArray(document);
    return resolveExperiment(isObject ? { ...document, pods: this.pods } : document, this.executor.registry);
  }

  /** Submitting the same id again changes nothing, so a client may retry. */
  async submit(id: string, kind: 'user' | 'test', submission: Uint8Array): Promise<RunRecord> {
    const { archive, executor } = this;
    const experiment = this.resolve(experimentOf(submission));
    await this.uploads.run(async () => {
      if (archive.has(id)) return;
      if (this.queued().length >= MAX_QUEUED) throw new InputError(`${MAX_QUEUED} runs are queued already`);
      const record = recordFor(id, kind, experiment);
      try {
        await archive.store.saveUpload(record, submission);
        await archive.add(record, openingEntry(experiment, 'cluster'));
      } catch (error) {
        await archive.store.dropUpload(id, this.isLastUpload(id));
        throw error;
      }
    });
    if (executor.playing?.kind === 'demo') executor.stop('a submitted run took over');
    return archive.get(id);
  }

  async stop(id: string): Promise<void> {
    const record = this.archive.get(id);
    if (record.kind === 'demo') this.demo = undefined;
    if (this.executor.playing === record) this.executor.stop('stopped by the user');
    if (record.state !== 'queued') return;
    // It leaves the queue at once, and must be closed whatever fails. Dropping its upload makes room for the ending.
    const begun = this.archive.begin(record).catch(() => {});
    await this.dropUpload(id).catch(() => {});
    await begun;
    await this.archive.close(record, closingEntry('interrupted', 'stopped by the user before it began'));
  }

  /** Resolves after `close`, once the run that was going has been saved. */
  async work(): Promise<void> {
    while (!this.isClosing) {
      const [next] = this.queued();
      try {
        if (next) await this.playSubmitted(next);
        else if (this.demo !== undefined && performance.now() >= this.notBeforeMs) await this.playDemo();
        else await sleep(IDLE_POLL_MS);
      } catch (error) {
        log.error(messageOf(error));
        this.notBeforeMs = performance.now() + RETRY_MS;
      }
    }
  }

  close(): void {
    this.isClosing = true;
    this.executor.stop('the orchestrator was shut down');
  }

  private queued(): RunRecord[] {
    return this.archive.list().filter(({ state }) => state === 'queued');
  }

  private async playSubmitted(record: RunRecord): Promise<void> {
    if (record.kind === 'user') this.demo = undefined;
    await this.executor.play(record, async () => {
      const upload = await this.archive.store.upload(record.id);
      if (upload === undefined) throw new Error('its upload is no longer in JetStream');
      await this.dropUpload(record.id);
      const { experiment, inputs } = decodeSubmission(upload);
      return { experiment: this.resolve(experiment), inputs };
    });
    await this.forgetEarlier(record);
  }

  private async playDemo(): Promise<void> {
    const experiment = this.resolve(this.demo);
    const record = { ...recordFor(`demo-${newRunId()}`, 'demo', experiment), state: 'running' as RunRecord['state'] };
    await this.archive.add(record, openingEntry(experiment, 'cluster'));
    const playing = this.executor.play(record, async () => ({ experiment, inputs: await readInputs(experiment) }));
    if (this.queued().length > 0 || this.isClosing) this.executor.stop('a submitted run took over');
    await playing;
    if (record.state === 'failed') this.notBeforeMs = performance.now() + RETRY_MS;
    await this.forgetEarlier(record);
  }

  private async forgetEarlier(last: RunRecord): Promise<void> {
    if (last.kind === 'user') return;
    for (const record of this.archive.list()) {
      if (record.kind === last.kind && record !== last && isOver(record)) await this.archive.remove(record.id);
    }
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
