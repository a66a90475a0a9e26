import { type ChildProcess, fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { packagePath } from '../../../foundation/package.js';
import type { BusSettings } from '../control/bus.js';
import type { PodKiller } from './pod-killer.js';

/** Keeps a pod that crashes as it starts from taking a whole core. */
const CRASH_RESTART_MS = 1000;

/** Peer pods as child processes. Like a StatefulSet, it replaces any that dies. */
export class LocalPods implements PodKiller {
  private readonly children: ChildProcess[] = [];
  private readonly token = randomBytes(16).toString('hex');
  private stopped = false;

  constructor(
    count: number,
    private readonly nats: BusSettings,
    private readonly plugins: readonly string[],
    private readonly onOutput?: (text: string) => void,
  ) {
    for (let pod = 0; pod < count; pod++) this.start(pod);
  }

  async kill(pod: number): Promise<void> {
    this.children[pod].kill('SIGKILL');
  }

  stop(): void {
    this.stopped = true;
    for (const child of this.children) child.kill('SIGKILL');
  }

  private start(pod: number): void {
    if (this.stopped) return;
    const env = {
      ...process.env,
      KINDRED_SCOPE: this.nats.scope,
      KINDRED_NATS_URL: this.nats.url,
      KINDRED_NATS_USER: this.nats.user,
      KINDRED_NATS_PASSWORD: this.nats.password,
      KINDRED_PEER_TOKEN: this.token,
      KINDRED_POD_NAME: `peer-${pod}`,
    };
    // Detached, so that Ctrl-C reaches only the caller, whose Node options, such as `--input-type`, are not for a pod.
    const child = fork(packagePath('dist', 'backends', 'pods', 'peer', 'main.js'), this.plugins, {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      execArgv: [],
      detached: true,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text) => this.onOutput?.(text));
    }
    child.once('exit', (_, signal) => setTimeout(() => this.start(pod), signal ? 0 : CRASH_RESTART_MS).unref());
    this.children[pod] = child;
  }
}
