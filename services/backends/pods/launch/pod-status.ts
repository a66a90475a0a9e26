/** Reads what Kubernetes knows of a pod's troubles. Every phrase completes "the pod …". */
import type { V1ContainerStateTerminated, V1Pod } from '@kubernetes/client-node';
import type { Heartbeat } from '../control/messages.js';
import { type Death, deathByExit } from './pod-keeper.js';

/** Kubernetes gives times in whole seconds. */
const ROUNDING_MS = 1000;

/** How an incarnation ended, given the pod that has its name now. */
export function deathIn(pod: V1Pod | undefined, { uid, startedAtMs }: Heartbeat): Death | undefined {
  if (pod?.metadata?.uid !== uid) return { cause: 'was deleted', isOutOfMemory: false };
  const removal = removalOf(pod);
  if (removal) return { cause: removal, isOutOfMemory: false };
  const exit = lastExitOf(pod);
  const isThisOne =
    exit && Number(exit.finishedAt) + ROUNDING_MS > startedAtMs && Number(exit.startedAt) <= startedAtMs;
  return isThisOne ? deathBy(exit) : undefined;
}

/** Why a pod is not at work; undefined if it is ready. */
export function troubleOf(pod: V1Pod): string | undefined {
  const { conditions = [], containerStatuses: [container] = [] } = pod.status ?? {};
  const unscheduled = conditions.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  if (unscheduled) return `cannot be scheduled: ${unscheduled.message}`;
  if (container?.ready) return removalOf(pod);
  const exit = lastExitOf(pod);
  if (exit) return removalOf(pod) ?? `is restarting, as it ${deathBy(exit).cause}`;
  const { reason, message } = container?.state?.waiting ?? {};
  return removalOf(pod) ?? (message ? `cannot start (${reason}): ${message}` : 'is starting');
}

function removalOf({ metadata, status }: V1Pod): string | undefined {
  const disruption = status?.conditions?.find(({ type, status }) => type === 'DisruptionTarget' && status === 'True');
  if (disruption) return `was evicted (${disruption.reason}): ${disruption.message}`;
  return metadata?.deletionTimestamp ? 'was deleted' : undefined;
}

function lastExitOf({ status }: V1Pod): V1ContainerStateTerminated | undefined {
  const container = status?.containerStatuses?.[0];
  return container?.state?.terminated ?? container?.lastState?.terminated;
}

function deathBy({ reason, exitCode, message = '' }: V1ContainerStateTerminated): Death {
  return deathByExit(reason === 'OOMKilled' ? reason : `code ${exitCode}`, message);
}
