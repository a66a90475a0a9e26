import { describe, expect, it } from 'vitest';
import { deathIn, troubleOf } from '../../services/backends/pods/launch/pod-status.js';

const at = (seconds) => new Date(1000 * seconds);
const podWith = (container, conditions = [], uid = 'same') => ({
  metadata: { uid },
  status: { conditions, containerStatuses: [container] },
});
const exited = (more) => ({
  lastState: { terminated: { startedAt: at(99), finishedAt: at(200), exitCode: 1, ...more } },
});
const EVICTED = { type: 'DisruptionTarget', status: 'True', reason: 'TerminationByKubelet', message: 'low on memory' };

describe("what Kubernetes knows of a pod's", () => {
  it.each([
    [undefined, 'was deleted', false],
    [podWith({}, [], 'other'), 'was deleted', false],
    [podWith({}, [EVICTED]), 'was evicted (TerminationByKubelet): low on memory', false],
    [podWith(exited({ reason: 'OOMKilled', exitCode: 137 })), 'ran out of memory (OOMKilled)', true],
    [
      podWith(exited({ exitCode: 139, message: 'FATAL ERROR: JavaScript heap out of memory' })),
      'ran out of memory (code 139)',
      true,
    ],
    [
      podWith(exited({ message: '{"msg":"ready"}\nTypeError: no\n    at x' })),
      'exited with code 1: TypeError: no',
      false,
    ],
  ])('death is recorded (%#)', (pod, cause, isOutOfMemory) => {
    expect(deathIn(pod, { uid: 'same', startedAtMs: 100_000 })).toEqual({ cause, isOutOfMemory });
  });

  it('earlier death is not blamed on the incarnation after it', () => {
    expect(deathIn(podWith(exited({ reason: 'OOMKilled' })), { uid: 'same', startedAtMs: 202_000 })).toBeUndefined();
  });

  it.each([
    [
      podWith(undefined, [{ type: 'PodScheduled', status: 'False', message: 'no room' }]),
      'cannot be scheduled: no room',
    ],
    [
      podWith({ state: { waiting: { reason: 'ErrImagePull', message: 'not found' } } }),
      'cannot start (ErrImagePull): not found',
    ],
    [podWith(exited({ message: 'plug-in a.mjs: no' })), 'is restarting, as it exited with code 1: plug-in a.mjs: no'],
    [podWith({ ready: true, ...exited() }), undefined],
  ])('absence is told (%#)', (pod, trouble) => {
    expect(troubleOf(pod)).toBe(trouble);
  });
});
