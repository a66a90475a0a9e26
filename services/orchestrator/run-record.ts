import type { Entry } from '../run/journal.js';
import type { Status } from '../run/result.js';

/** It names a run in NATS subjects, URLs and Prometheus labels. */
export const RUN_ID = /^[a-z0-9][a-z0-9-]{0,62}$/;

export const WARNING_HEADER = 'kindred-warning';

export interface RunRecord {
  readonly id: string;
  /** Only the last demo and the last test are kept. */
  readonly kind: 'user' | 'demo' | 'test';
  readonly name: string;
  readonly submittedAt: string;
  readonly rounds: number;
  state: 'queued' | 'running' | Status;
  roundsDone: number;
  /** Lets a sweep find a run that it has submitted before. */
  readonly ticket?: string;
  /** Whether it was submitted with `--export`. */
  readonly exports?: boolean;
  /** How many orchestrators had it before the last one; absent until it begins. */
  term?: number;
  /** The build and pod count that it began with, and cannot go on without. */
  setting?: string;
  /** What it is waiting for or busy with, if that is not a round. It is not stored. */
  notice?: string;
}

/** A run's record, and its journal from some place on. */
export interface RunPage {
  readonly record: RunRecord;
  readonly entries: readonly Entry[];
  /** The place to ask from next. */
  readonly next: number;
  /** Whether the run is over and these are its last entries. */
  readonly isLast: boolean;
}

export function isOver({ state }: RunRecord): boolean {
  return state !== 'queued' && state !== 'running';
}

/** The time, to sort by, and a few random digits. */
export function newRunId(): string {
  const time = new Date().toISOString().replace(/\D/g, '');
  return `${time.slice(0, 8)}-${time.slice(8, 14)}-${crypto.randomUUID().slice(0, 4)}`;
}
