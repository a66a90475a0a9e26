import { randomBytes } from 'node:crypto';
import { OUTAGE_LIMIT_MS } from '../control/bus.js';
import type { ControlRpc } from '../control/control-rpc.js';
import type { Command, Heartbeat, Reply } from '../control/messages.js';
import type { Directory } from './directory.js';

/** The incarnations that hold a run's partitions. One that dies is dropped, and is never waited for. */
export class Membership {
  /** Grows with every change of the members. */
  version = 0;
  /** How many have died unasked. */
  deaths = 0;
  private readonly run = randomBytes(8).toString('hex');
  private readonly members = new Map<number, Heartbeat>();
  private lost: number[] = [];
  private sequence = 0;

  constructor(
    private readonly rpc: ControlRpc,
    private readonly directory: Directory,
    private readonly signal: AbortSignal | undefined,
  ) {}

  get roster(): Heartbeat[] {
    return [...this.members.values()].sort((a, b) => a.pod - b.pod);
  }

  /** Takes in a pod, if it lives through the command that gives it its partition. */
  async enlist(pod: number, command: Command): Promise<boolean> {
    const member = this.directory.alive(pod);
    if (member === undefined || (await this.send(member, command)) === undefined) return false;
    this.members.set(pod, member);
    this.version++;
    return true;
  }

  dismiss(pod: number): void {
    this.members.delete(pod);
    this.version++;
  }

  takeLost(): number[] {
    this.buryDead();
    return this.lost.splice(0);
  }

  /** Commands every member, and returns the replies of those that are still alive. */
  async tell(commandFor: (pod: number) => Command): Promise<Map<number, Reply>> {
    const replies = new Map<number, Reply>();
    await Promise.all(
      this.roster.map(async (member) => {
        const reply = await this.send(member, commandFor(member.pod));
        if (reply) replies.set(member.pod, reply);
        else this.bury(member.pod);
      }),
    );
    return replies;
  }

  private buryDead(): void {
    for (const member of this.roster) if (this.directory.alive(member.pod) !== member) this.bury(member.pod);
  }

  private bury(pod: number): void {
    this.dismiss(pod);
    this.lost.push(pod);
    this.deaths++;
  }

  private async send(member: Heartbeat, command: Command): Promise<Reply | undefined> {
    const giveUpAtMs = performance.now() + OUTAGE_LIMIT_MS;
    const isWanted = (): boolean => {
      this.signal?.throwIfAborted();
      if (performance.now() > giveUpAtMs) {
        throw new Error(
          `${this.rpc.bus.connected ? `pod ${member.pod}` : 'NATS'} has not answered for ${OUTAGE_LIMIT_MS / 1000} s`,
        );
      }
      return this.directory.alive(member.pod) === member;
    };
    const reply = await this.rpc.command(member, { run: this.run, sequence: ++this.sequence }, command, isWanted);
    if (reply?.fault) throw new Error(`pod ${member.pod}: ${reply.fault}`);
    return reply;
  }
}
