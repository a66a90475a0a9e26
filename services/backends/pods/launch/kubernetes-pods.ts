import { setTimeout as sleep } from 'node:timers/promises';
import { ApiException, CoreV1Api, KubeConfig, type V1Pod } from '@kubernetes/client-node';
import { messageOf } from '../../../foundation/input-error.js';
import type { PodKeeper } from './pod-keeper.js';
import { deathIn, troubleOf } from './pod-status.js';

/** The client sets no timeout of its own. */
const CALL_LIMIT_MS = 10_000;
const ATTEMPTS = 4;
const RETRY_MS = 500;

function isTransient(error: unknown): boolean {
  return !(error instanceof ApiException) || error.code === 429 || error.code >= 500;
}

/** Bounds and retries a call to Kubernetes, and turns its failure into one line. `undefined` means that the object is gone. */
export async function callKubernetes<T>(
  action: string,
  call: () => Promise<T>,
  attempts = ATTEMPTS,
): Promise<T | undefined> {
  for (let attempt = 1; ; attempt++) {
    const limit = new Promise<never>((_, reject) => {
      setTimeout(() => reject(new Error(`no answer in ${CALL_LIMIT_MS / 1000} s`)), CALL_LIMIT_MS).unref();
    });
    try {
      return await Promise.race([call(), limit]);
    } catch (error) {
      // 409: the name now belongs to a replacement.
      if (error instanceof ApiException && (error.code === 404 || error.code === 409)) return undefined;
      if (attempt === attempts || !isTransient(error)) {
        const detail = error instanceof ApiException && /"message":"(.*?[^\\])"/.exec(String(error.body))?.[1];
        throw new Error(`Kubernetes could not ${action}: ${detail ? detail.replaceAll('\\"', '"') : messageOf(error)}`);
      }
      await sleep(attempt * RETRY_MS);
    }
  }
}

/** Deletes this very pod at once, and never a replacement with its name. */
export async function deletePod(api: CoreV1Api, { metadata }: V1Pod): Promise<void> {
  const { name = '', namespace = '', uid } = metadata ?? {};
  const body = { gracePeriodSeconds: 0, preconditions: { uid } };
  await callKubernetes(`delete pod ${name}`, () => api.deleteNamespacedPod({ name, namespace, body }));
}

/** For the orchestrator, whose Role lets it get and delete the pods of one StatefulSet. */
export function inClusterKeeper(namespace: string, statefulSet: string): PodKeeper {
  const config = new KubeConfig();
  config.loadFromCluster();
  const api = config.makeApiClient(CoreV1Api);
  const read = (ordinal: number, attempts?: number): Promise<V1Pod | undefined> => {
    const name = `${statefulSet}-${ordinal}`;
    return callKubernetes(`read pod ${name}`, () => api.readNamespacedPod({ name, namespace }), attempts);
  };
  // A run does not depend on an explanation, so Kubernetes is asked once, and may fail.
  const explain = <T>(ordinal: number, judge: (pod: V1Pod | undefined) => T): Promise<T | undefined> =>
    read(ordinal, 1).then(judge, () => undefined);
  const missing = 'does not exist: after `kubectl scale`, run `helm upgrade` with --force-conflicts';
  return {
    memoryAdvice: 'raise peer.resources.limits.memory or peer.replicas',
    async kill(ordinal) {
      const pod = await read(ordinal);
      if (pod) await deletePod(api, pod);
    },
    deathOf: (incarnation) => explain(incarnation.pod, (pod) => deathIn(pod, incarnation)),
    whyAbsent: (ordinal) => explain(ordinal, (pod) => (pod ? troubleOf(pod) : missing)),
  };
}
