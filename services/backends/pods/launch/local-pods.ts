import { type ChildProcess, fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { MIB } from '../../../foundation/memory.js';
import { packagePath } from '../../../foundation/package.js';
import type { BusSettings } from '../control/bus.js';
import type { Heartbeat } from '../control/messages.js';
import { type Death, deathByExit, type PodKeeper } from './pod-keeper.js';

/** Keeps a pod that crashes as it starts from taking a whole core. */
const CRASH_RESTART_MS = 1000;

/** As in the chart's `kindred.heapFlags`. */
const HEAP_FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=75', '--expose-gc'];
const KEPT_OUTPUT_CHARACTERS = 8192;

/** Peer pods as child processes. Like a StatefulSet, it replaces any that dies. */
export class LocalPods implements PodKeeper {
  readonly memoryAdvice = 'lower data.users, or use a machine with more memory';
  /** Each pod's last one, with the id of the process that it ended. */
  private readonly deaths: (Death & { uid: string })[] = [];
  private readonly children: ChildProcess[] = [];
  private readonly token = randomBytes(16).toString('hex');
  private stopped = false;

  constructor(
    count: number,
    private readonly nats: BusSettings,
    private readonly plugins: readonly string[],
    private readonly podBytes: number,
    private readonly onOutput?: (text: string) => void,
  ) {
    for (let pod = 0; pod < count; pod++) this.start(pod);
  }

  async kill(pod: number): Promise<void> {
    this.children[pod].kill('SIGKILL');
  }

  async deathOf({ pod, uid }: Heartbeat): Promise<Death | undefined> {
    return this.deaths[pod]?.uid === uid ? this.deaths[pod] : undefined;
  }

  async whyAbsent(pod: number): Promise<string | undefined> {
    return this.deaths[pod]?.cause;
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
      KINDRED_MEMORY_MIB: String(Math.floor(this.podBytes / MIB)),
    };
    // Detached, so that Ctrl-C reaches only the caller, whose Node options, such as `--input-type`, are not for a pod.
    const child = fork(packagePath('dist', 'backends', 'pods', 'peer', 'main.js'), this.plugins, {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      execArgv: HEAP_FLAGS,
      detached: true,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text) => this.onOutput?.(text));
    }
    let output = '';
    child.stderr?.on('data', (text) => (output = (output + text).slice(-KEPT_OUTPUT_CHARACTERS)));
    child.once('close', (code, signal) => {
      this.deaths[pod] = { ...deathByExit(signal ?? `code ${code}`, output), uid: String(child.pid) };
    });
    child.once('exit', (_, signal) => setTimeout(() => this.start(pod), signal ? 0 : CRASH_RESTART_MS).unref());
    this.children[pod] = child;
  }
}
