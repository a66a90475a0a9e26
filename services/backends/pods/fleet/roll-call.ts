/** Waits for pods, and finds out what has become of those that are missing. */
import { sleep } from '../../../foundation/clock.js';
import type { Heartbeat } from '../control/messages.js';
import type { Death } from '../launch/pod-keeper.js';
import type { Pods } from './membership.js';

const POLL_MS = 20;
/** A deleted pod is back sooner than this. */
const EXPLAIN_EVERY_MS = 3000;
/** Kubernetes can report a container's end after its replacement has been heard. */
const INQUEST = { attempts: 6, retryMs: 500 };

export interface Wait {
  readonly withinMs: number;
  readonly signal?: AbortSignal;
  notify?(line: string): void;
}

/** Returns those of these pods that were not ready in time. Meanwhile it says which it waits for, and why. */
export async function awaitPods(pods: Pods, wanted: readonly number[], wait: Wait): Promise<number[]> {
  const { clock } = pods.rpc;
  const untilMs = clock.nowMs() + wait.withinMs;
  let [explainAtMs, said] = [clock.nowMs() + EXPLAIN_EVERY_MS, ''];
  for (;;) {
    const missing = wanted.filter((pod) => !pods.directory.isReady(pod));
    if (missing.length === 0 || clock.nowMs() >= untilMs) return missing;
    if (clock.nowMs() >= explainAtMs) {
      const line = `waiting for peer pods: ${await explainAbsence(pods, missing)}`;
      if (line !== said) wait.notify?.(line);
      [explainAtMs, said] = [clock.nowMs() + EXPLAIN_EVERY_MS, line];
    }
    await sleep(clock, POLL_MS, wait.signal);
  }
}

export async function explainAbsence({ rpc, directory, keeper }: Pods, missing: readonly number[]): Promise<string> {
  if (!rpc.transport.isConnected) return 'NATS is out of reach';
  const reasonFor = async (pod: number): Promise<string> => {
    const build = directory.heard(pod)?.build ?? directory.build;
    if (build !== directory.build) return `runs another version or other plug-ins (${build}, not ${directory.build})`;
    return (await keeper.whyAbsent(pod)) ?? 'has not been heard';
  };
  const reasons = await Promise.all(missing.map(reasonFor));
  return [...new Set(reasons)]
    .map((reason) => {
      const pods = missing.filter((_, place) => reasons[place] === reason);
      return `${pods.length > 1 ? 'each of pods' : 'pod'} ${pods.join(', ')} ${reason}`;
    })
    .join('; ');
}

export function isReplaced({ directory }: Pods, incarnation: Heartbeat): boolean {
  return (directory.heard(incarnation.pod) ?? incarnation) !== incarnation;
}

/** Undefined if the incarnation may still be running. */
export async function inquest(pods: Pods, lost: Heartbeat): Promise<Death | undefined> {
  for (let attempt = 1; attempt <= INQUEST.attempts; attempt++) {
    const death = await pods.keeper.deathOf(lost);
    if (death || !isReplaced(pods, lost)) return death;
    await sleep(pods.rpc.clock, INQUEST.retryMs);
  }
  return { cause: 'was replaced', isOutOfMemory: false };
}
