import { setTimeout as sleep } from 'node:timers/promises';
import { bearer } from '../backends/pods/control/bearer.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import type { ExportPage } from '../run/export/files.js';
import type { JobListener } from '../run/job.js';
import { assembleResult, closingEntry, type Entry } from '../run/journal.js';
import type { Room } from '../run/memory.js';
import type { Recommendations, RecommendRequest } from '../run/recommend.js';
import type { Result } from '../run/result.js';
import type { Experiment } from '../scenario/schema.js';
import { newRunId, type RunPage, type RunRecord, WARNING_HEADER } from './run-record.js';
import { encodeSubmission, MAX_SUBMISSION_BYTES, type Submission } from './submission.js';

/** Longer than the orchestrator waits for NATS, so that its own account of an outage gets through. */
const UNREACHABLE_LIMIT_MS = 120_000;
/** Long enough for a restart. An orchestrator that has not answered once is more likely broken than busy. */
const FIRST_CONTACT_LIMIT_MS = 20_000;
const QUICK_LIMIT_MS = 15_000;
const SLOWEST_BYTES_PER_MS = 100;
const RETRY_MS = 500;
const POLL_MS = 200;

interface Call {
  readonly body?: Uint8Array | string;
  readonly isQuick?: boolean;
  readonly listener?: JobListener;
}

export interface Surroundings {
  onNotice?(line: string): void;
  /** Completes "its pod …", if Kubernetes sees something wrong. */
  whyUnreachable?(): Promise<string | undefined>;
}

/** Calls the orchestrator. Repeating a call does no harm, so it rides out a restart or a dropped port-forward. */
export class ApiClient {
  private hasAnswered = false;
  private lastNotice = '';

  constructor(
    private readonly url: string,
    private readonly token: string,
    private readonly surroundings: Surroundings = {},
  ) {}

  resolve(document: unknown): Promise<Experiment> {
    return this.call('POST', 'resolve', { body: JSON.stringify(document), isQuick: true });
  }

  room(): Promise<Room> {
    return this.call('GET', 'room', { isQuick: true });
  }

  fingerprint(): Promise<string[]> {
    return this.call('GET', 'fingerprint', { isQuick: true });
  }

  submit(
    submission: Submission,
    labels: { kind?: 'test'; ticket?: string; exports?: boolean } = {},
  ): Promise<RunRecord> {
    const body = encodeSubmission(submission);
    if (body.length > MAX_SUBMISSION_BYTES)
      throw new InputError(`the data is over the ${MAX_SUBMISSION_BYTES} bytes that a release takes`);
    const query = new URLSearchParams(
      Object.entries(labels).flatMap(([key, value]): [string, string][] => (value ? [[key, `${value}`]] : [])),
    );
    return this.call('PUT', `runs/${newRunId()}?${query}`, { body });
  }

  list(): Promise<RunRecord[]> {
    return this.call('GET', 'runs', { isQuick: true });
  }

  async *exportPages(id: string, listener: JobListener = {}): AsyncGenerator<ExportPage> {
    for (let place = 0; ; place++) {
      listener.signal?.throwIfAborted();
      const path = `runs/${encodeURIComponent(id)}/export?page=${place}`;
      const page = await this.call<ExportPage | null>('GET', path, { listener });
      if (page === null) return;
      yield page;
    }
  }

  stop(id: string): Promise<void> {
    return this.call('POST', `runs/${encodeURIComponent(id)}/stop`);
  }

  remove(id: string): Promise<void> {
    return this.call('DELETE', `runs/${encodeURIComponent(id)}`);
  }

  hold(pods: readonly number[], downtimeRounds: number): Promise<void> {
    return this.call('POST', 'hold', { body: JSON.stringify({ pods, downtimeRounds }), isQuick: true });
  }

  recommend(request: RecommendRequest): Promise<Recommendations> {
    return this.call('POST', 'recommendations', { body: JSON.stringify(request) });
  }

  /** A run's result: at its end, or as it stands if `wait` is false or the listener aborts. The run is left alone. */
  async result(id: string, wait: boolean, listener: JobListener = {}): Promise<Result> {
    const entries: Entry[] = [];
    let [from, notice]: [number, string?] = [0];
    for (;;) {
      const path = `runs/${encodeURIComponent(id)}?from=${from}`;
      const page = await this.call<RunPage>('GET', path, { isQuick: true, listener }).catch((error: unknown) => {
        if (entries.length > 0 && listener.signal?.aborted) return undefined;
        throw error;
      });
      for (const entry of page?.entries ?? []) {
        entries.push(entry);
        listener.onEntry?.(entry);
      }
      from = page?.next ?? entries.length;
      if (page?.record.notice && page.record.notice !== notice) listener.onNotice?.(page.record.notice);
      notice = page?.record.notice;
      if (page?.isLast) return assembleResult(entries);
      if (page?.entries.length) continue;
      if (!wait || listener.signal?.aborted) break;
      await sleep(POLL_MS);
    }
    const hint = `the run goes on in the cluster: \`kindred runs follow ${id}\`, or \`kindred runs stop ${id}\``;
    return assembleResult([...entries, closingEntry('interrupted', hint)]);
  }

  private async call<Answer>(method: string, path: string, { body, isQuick, listener }: Call = {}): Promise<Answer> {
    const startedMs = performance.now();
    const limitMs = isQuick
      ? QUICK_LIMIT_MS
      : UNREACHABLE_LIMIT_MS + Math.ceil((body?.length ?? 0) / SLOWEST_BYTES_PER_MS);
    const headers = { authorization: bearer(this.token) };
    for (let attempt = 1; ; attempt++) {
      const outcome = await fetch(`${this.url}/${path}`, {
        method,
        headers,
        body,
        signal: AbortSignal.timeout(limitMs),
      })
        .then(async (response) => ({ response, answer: (await response.json()) as Answer & { error: string } }))
        .catch((error: unknown) => messageOf(error));
      if (typeof outcome !== 'string' && outcome.response.status !== 503) return this.accept(outcome);
      const trouble = typeof outcome === 'string' ? await this.surroundings.whyUnreachable?.() : undefined;
      const why = typeof outcome === 'string' ? trouble && `its pod ${trouble}` : outcome.answer.error;
      // One whose pod is well may be held up by a large run.
      const patienceMs = this.hasAnswered || !why ? UNREACHABLE_LIMIT_MS : FIRST_CONTACT_LIMIT_MS;
      if (performance.now() - startedMs > patienceMs || listener?.signal?.aborted) {
        throw new Error(`the orchestrator is not answering (${why ?? outcome}); its runs are kept`);
      }
      if (attempt > 1) this.tell(`waiting for the orchestrator${why ? `: ${why}` : ''}`);
      await sleep(RETRY_MS);
    }
  }

  private accept<Answer>({ response, answer }: { response: Response; answer: Answer & { error: string } }): Answer {
    this.hasAnswered = true;
    if (!response.ok) throw response.status === 400 ? new InputError(answer.error) : new Error(answer.error);
    this.tell(decodeURIComponent(response.headers.get(WARNING_HEADER) ?? ''));
    return answer;
  }

  private tell(notice: string): void {
    if (notice && notice !== this.lastNotice) this.surroundings.onNotice?.(notice);
    this.lastNotice = notice;
  }
}
