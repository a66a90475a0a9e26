import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Pod } from '@kubernetes/client-node';
import { InputError } from '../foundation/input-error.js';
import { ordinalOf } from '../foundation/pods.js';
import { Random } from '../foundation/random.js';
import { openRelease, withOrchestrator } from '../library/cluster.js';
import { interruption } from './interruption.js';
import type { ReleaseOptions } from './options.js';

export interface ChaosOptions extends ReleaseOptions {
  readonly pods: number;
  readonly share?: number;
  readonly downtime?: number;
  readonly every?: number;
  readonly times?: number;
  readonly seed?: number;
  readonly dryRun?: boolean;
}

function nameOf(pod: V1Pod): string {
  return pod.metadata?.name ?? '';
}

export async function chaosCommand(options: ChaosOptions): Promise<void> {
  const { share, downtime, every, dryRun, seed = Date.now() % 1_000_000 } = options;
  const times = options.times ?? (every === undefined ? 1 : Infinity);
  if (times > 1 && every === undefined) throw new InputError('--times needs --every');
  const release = openRelease(options, console.error);
  // Fixed at the start, so that the seed picks the same victims whichever pods are being replaced at the time.
  const ordinals = (await release.pods('peer'))
    .map(nameOf)
    .map(ordinalOf)
    .sort((a, b) => a - b);
  const count = share === undefined ? options.pods : Math.max(1, Math.round(share * ordinals.length));
  if (count > ordinals.length)
    throw new InputError(`--pods is ${count}, but the release has ${ordinals.length} peer pods`);
  console.error(`seed ${seed}`);

  const random = new Random(seed, 'chaos');
  const signal = interruption();
  for (let strike = 1; strike <= times && !signal.aborted; strike++) {
    const chosen = random.sample(ordinals, count);
    const victims = (await release.pods('peer')).filter((pod) => chosen.includes(ordinalOf(nameOf(pod))));
    if (!dryRun) {
      if (downtime !== undefined) await withOrchestrator(release, (client) => client.hold(chosen, downtime));
      await Promise.all(victims.map((pod) => release.kill(pod)));
    }
    console.log(`${dryRun ? 'would kill' : 'killed'} ${victims.map(nameOf).join(' ')}`);
    if (strike < times) await sleep(1000 * (every ?? 0), undefined, { signal }).catch(() => {});
  }
}
