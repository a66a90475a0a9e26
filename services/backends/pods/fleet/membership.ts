import { OutOfMemoryError } from '../../../foundation/memory.js';
import { OUTAGE_LIMIT_MS } from '../control/bus.js';
import type { ControlRpc } from '../control/control-rpc.js';
import type { Command, Heartbeat, Parcel, Reply, Standing } from '../control/messages.js';
import type { PodKeeper } from '../launch/pod-keeper.js';
import type { Directory } from './directory.js';

/** A pod that misses its release stands still all the same, once its lease is over. */
const RELEASE_LIMIT_MS = 3000;

export interface Pods {
  readonly rpc: ControlRpc;
  readonly directory: Directory;
  readonly keeper: PodKeeper;
}

/** Names a run to the pods, and counts the orchestrators that had it before this one. */
export type Mandate = Pick<Parcel, 'run' | 'term'>;

/** The incarnations that hold a run's partitions. One that dies is dropped, and is never waited for. */
export class Membership {
  /** Grows with every change of the members. */
  version = 0;
  /** How many have died unasked. */
  deaths = 0;
  private readonly members = new Map<number, Heartbeat>();
  private readonly lost: Heartbeat[] = [];
  private sequence = 0;

  constructor(
    private readonly pods: Pods,
    private readonly mandate: Mandate,
    private readonly signal: AbortSignal | undefined,
  ) {}

  get roster(): Heartbeat[] {
    return [...this.members.values()].sort((a, b) => a.pod - b.pod);
  }

  /** Takes in a pod, if it lives through the command that gives it its partition. */
  async enlist(pod: number, command: Command): Promise<boolean> {
    const member = this.pods.directory.alive(pod);
    if (member === undefined || (await this.send(member, command)) === undefined) return false;
    this.admit(member);
    return true;
  }

  /** Takes in a pod that still holds the run from an earlier orchestrator. */
  async adopt(pod: number): Promise<Standing | undefined> {
    const member = this.pods.directory.alive(pod);
    const standing = member && (await this.send(member, { attach: {} }))?.standing;
    if (standing) this.admit(member);
    return standing ?? undefined;
  }

  dismiss(pod: number): void {
    this.members.delete(pod);
    this.version++;
  }

  takeLost(): Heartbeat[] {
    for (const member of this.roster) if (!this.isAlive(member)) this.bury(member);
    return this.lost.splice(0);
  }

  /** Commands every member, and returns the replies of those that are still alive. */
  async tell(commandFor: (pod: number) => Command): Promise<Map<number, Reply>> {
    const replies = new Map<number, Reply>();
    await Promise.all(
      this.roster.map(async (member) => {
        const reply = await this.send(member, commandFor(member.pod));
        if (reply) replies.set(member.pod, reply);
        else this.bury(member);
      }),
    );
    return replies;
  }

  /** Ends the run in these pods, members or not. It works after the signal has been aborted, and never throws. */
  async release(pods: readonly number[]): Promise<void> {
    const { rpc, directory } = this.pods;
    const untilMs = rpc.clock.nowMs() + RELEASE_LIMIT_MS;
    const label = { ...this.mandate, sequence: ++this.sequence };
    this.members.clear();
    await Promise.allSettled(
      pods
        .flatMap((pod) => directory.heard(pod) ?? [])
        .map((pod) => rpc.command(pod, label, { release: {} }, () => rpc.clock.nowMs() < untilMs)),
    );
  }

  private isAlive(member: Heartbeat): boolean {
    return this.pods.directory.alive(member.pod) === member;
  }

  private admit(member: Heartbeat): void {
    this.members.set(member.pod, member);
    this.version++;
  }

  private bury(member: Heartbeat): void {
    this.dismiss(member.pod);
    this.lost.push(member);
    this.deaths++;
  }

  private async send(member: Heartbeat, command: Command): Promise<Reply | undefined> {
    const { rpc, keeper } = this.pods;
    const giveUpAtMs = rpc.clock.nowMs() + OUTAGE_LIMIT_MS;
    const isWanted = (): boolean => {
      this.signal?.throwIfAborted();
      if (rpc.clock.nowMs() <= giveUpAtMs) return this.isAlive(member);
      const silent = rpc.transport.isConnected ? `pod ${member.pod}` : 'NATS';
      throw new Error(`${silent} has not answered for ${OUTAGE_LIMIT_MS / 1000} s`);
    };
    const reply = await rpc.command(member, { ...this.mandate, sequence: ++this.sequence }, command, isWanted);
    if (reply?.shortage) throw new OutOfMemoryError(`pod ${member.pod} ${reply.shortage}: ${keeper.memoryAdvice}`);
    if (reply?.fault) throw new Error(`pod ${member.pod}: ${reply.fault}`);
    return reply;
  }
}
