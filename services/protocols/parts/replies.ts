import type { Peer, Timer } from '../plugin.js';

/** The direct replies that a peer is waiting for, at most one from each other peer. */
export class Replies {
  private readonly senders: number[] = [];
  private readonly timers: Timer[] = [];

  constructor(private readonly peer: Pick<Peer, 'expectReply'>) {}

  get awaited(): number {
    return this.senders.length;
  }

  expect(from: number, onSilence: () => void): void {
    this.senders.push(from);
    this.timers.push(
      this.peer.expectReply(1, () => {
        this.arrived(from);
        onSilence();
      }),
    );
  }

  /** Returns false for a reply that is late or was never asked for. */
  arrived(from: number): boolean {
    const { senders, timers } = this;
    const place = senders.indexOf(from);
    if (place < 0) return false;
    timers[place].cancel();
    senders[place] = senders[senders.length - 1];
    timers[place] = timers[timers.length - 1];
    senders.pop();
    timers.pop();
    return true;
  }
}
