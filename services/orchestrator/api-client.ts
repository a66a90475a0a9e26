import { setTimeout as sleep } from 'node:timers/promises';
import { bearer } from '../backends/pods/control/bearer.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import type { JobListener } from '../run/job.js';
import { assembleResult, closingEntry, type Entry } from '../run/journal.js';
import type { Recommendations, RecommendRequest } from '../run/recommend.js';
import type { Result } from '../run/result.js';
import type { Experiment } from '../scenario/schema.js';
import { newRunId, type RunPage, type RunRecord } from './run-record.js';
import { encodeSubmission, MAX_SUBMISSION_BYTES, type Submission } from './submission.js';

/** Longer than the orchestrator waits for NATS, so that its own account of an outage gets through. */
const UNREACHABLE_LIMIT_MS = 120_000;
const QUICK_LIMIT_MS = 15_000;
const SLOWEST_BYTES_PER_MS = 100;
const RETRY_MS = 500;
const POLL_MS = 200;

interface Call {
  readonly body?: Uint8Array | string;
  readonly isQuick?: boolean;
  readonly listener?: JobListener;
}

/** Calls the orchestrator. Repeating a call does no harm, so it rides out a restart or a dropped port-forward. */
export class ApiClient {
  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  resolve(document: unknown): Promise<Experiment> {
    return this.call('POST', 'resolve', { body: JSON.stringify(document), isQuick: true });
  }

  fingerprint(): Promise<string[]> {
    return this.call('GET', 'fingerprint', { isQuick: true });
  }

  submit(submission: Submission, kind: 'user' | 'test' = 'user'): Promise<RunRecord> {
    const body = encodeSubmission(submission);
    if (body.length > MAX_SUBMISSION_BYTES)
      throw new InputError(`the data is over the ${MAX_SUBMISSION_BYTES} bytes that a release takes`);
    return this.call('PUT', `runs/${newRunId()}?kind=${kind}`, { body });
  }

  list(): Promise<RunRecord[]> {
    return this.call('GET', 'runs', { isQuick: true });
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
    for (;;) {
      const path = `runs/${encodeURIComponent(id)}?from=${entries.length}`;
      const page = await this.call<RunPage>('GET', path, { isQuick: true, listener }).catch((error: unknown) => {
        if (entries.length > 0 && listener.signal?.aborted) return undefined;
        throw error;
      });
      for (const entry of page?.entries ?? []) {
        entries.push(entry);
        listener.onEntry?.(entry);
      }
      if (page?.isLast) return assembleResult(entries);
      if (page?.entries.length) continue;
      if (!wait || listener.signal?.aborted) break;
      await sleep(POLL_MS);
    }
    const hint = `the run goes on in the cluster: \`kindred runs follow ${id}\`, or \`kindred runs stop ${id}\``;
    return assembleResult([...entries, closingEntry('interrupted', hint)]);
  }

  private async call<Answer>(method: string, path: string, { body, isQuick, listener }: Call = {}): Promise<Answer> {
    const giveUpAtMs = performance.now() + UNREACHABLE_LIMIT_MS;
    const limitMs = isQuick
      ? QUICK_LIMIT_MS
      : UNREACHABLE_LIMIT_MS + Math.ceil((body?.length ?? 0) / SLOWEST_BYTES_PER_MS);
    const headers = { authorization: bearer(this.token) };
    for (let attempt = 1; ; attempt++) {
      let outcome: { status: number; answer: Answer & { error: string } };
      try {
        const signal = AbortSignal.timeout(limitMs);
        const response = await fetch(`${this.url}/${path}`, { method, headers, body, signal });
        outcome = { status: response.status, answer: (await response.json()) as typeof outcome.answer };
      } catch (error) {
        if (performance.now() > giveUpAtMs || listener?.signal?.aborted) {
          throw new Error(
            `the orchestrator is not answering (${messageOf(error)}); its runs are kept: see \`kindred runs list\``,
          );
        }
        if (attempt === 2) listener?.onNotice?.('waiting for the orchestrator');
        await sleep(RETRY_MS);
        continue;
      }
      if (outcome.status === 200) return outcome.answer;
      throw outcome.status === 400 ? new InputError(outcome.answer.error) : new Error(outcome.answer.error);
    }
  }
}
