import { type Placement, podOfPeer } from '../../../foundation/pods.js';
import type { DropReason } from '../../../host/contract.js';
import type { Envelope } from '../../../wire/envelope.js';
import type { Heartbeat } from '../control/messages.js';
import type { BatchHeader, Dial, Link } from './link.js';
import type { Batch } from './mesh-service.js';

/** One run's traffic between this pod and the others: it routes, counts, and fences off what is stale. */
export class Switchboard {
  /** In this epoch, by pod. */
  sentTo: number[] = [];
  receivedFrom: number[] = [];
  private header: BatchHeader;
  /** By pod; undefined for this one and the dead. */
  private links: (Link | undefined)[] = [];
  private isOpen = false;
  private overlaps = false;
  /** From pods that heard of the next epoch first. */
  private early: Batch[] = [];

  constructor(
    run: string,
    self: Pick<Heartbeat, 'pod' | 'incarnation'>,
    private readonly placement: Placement,
    private readonly dial: Dial,
  ) {
    this.header = { run, pod: self.pod, incarnation: self.incarnation, epoch: 0 };
  }

  get queuedBytes(): number {
    return this.links.reduce((sum, link) => sum + (link?.queuedBytes ?? 0), 0);
  }

  isRemote(peer: number): boolean {
    return podOfPeer(this.placement, peer) !== this.header.pod;
  }

  forward(envelope: Envelope, eventSeed: number, delayMs: number): DropReason | undefined {
    const pod = podOfPeer(this.placement, envelope.to);
    const link = this.links[pod];
    if (link === undefined) return 'offline';
    if (!link.enqueue(this.header, envelope, eventSeed, delayMs)) return 'overflow';
    this.sentTo[pod]++;
    return undefined;
  }

  flush(): void {
    for (const link of this.links) link?.flush();
  }

  /** Returns the batches that were waiting for it. On clocks an epoch `overlaps` the last, whose batches still arrive. */
  openEpoch(epoch: number, roster: readonly Heartbeat[], overlaps = false): Batch[] {
    this.overlaps = overlaps;
    if (roster.length > 0) this.connect(roster);
    this.header = { ...this.header, epoch };
    this.isOpen = true;
    this.sentTo = this.links.map(() => 0);
    this.receivedFrom = this.links.map(() => 0);
    return this.early.splice(0);
  }

  /** A batch that was given up for lost must not reach a peer between rounds. */
  closeEpoch(): void {
    this.isOpen = false;
  }

  /** Whether a batch is to be delivered now. */
  admit(batch: Batch): boolean {
    const { run, epoch } = this.header;
    if (batch.run !== run) return false;
    if (batch.epoch > epoch) this.early.push(batch);
    const isInTime = batch.epoch === epoch || (this.overlaps && batch.epoch < epoch);
    const isCurrent = isInTime && batch.incarnation === this.links[batch.pod]?.target.incarnation;
    if (!isCurrent || !this.isOpen) return false;
    if (batch.epoch === epoch) this.receivedFrom[batch.pod] += batch.envelopes.length;
    return true;
  }

  close(): void {
    for (const link of this.links) link?.close();
    this.links = [];
  }

  private connect(roster: readonly Heartbeat[]): void {
    const old = this.links;
    this.links = Array.from({ length: roster[roster.length - 1].pod + 1 }, () => undefined);
    for (const member of roster) {
      if (member.pod === this.header.pod) continue;
      const kept = old[member.pod]?.target.incarnation === member.incarnation;
      this.links[member.pod] = kept ? old[member.pod] : this.dial(member);
    }
    for (const [pod, link] of old.entries()) if (link !== this.links[pod]) link?.close();
  }
}
