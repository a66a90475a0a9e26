import type { Message, Peer, Timer } from '../../plugin.js';

export interface Call extends Message {
  readonly call: number;
}

/** Every number between these takes two bytes, so a message's size does not depend on the order of the calls. */
const [FIRST_NUMBER, NUMBERS] = [128, 16_256];
/** A late reply to one of the last few calls that timed out still teaches the peer how long to wait. */
const OVERDUE_KEPT = 4;

interface Waiting {
  readonly to: number;
  readonly timer: Timer;
  /** Undefined once the wait is over. */
  onReply: ((reply: never) => void) | undefined;
}

/** Requests that each get their reply or a timeout, however many go to one peer at once. */
export class Calls {
  private readonly waiting = new Map<number, Waiting>();
  private readonly overdue: number[] = [];
  private made = 0;

  constructor(
    private readonly peer: Pick<Peer, 'send' | 'expectReply'>,
    private readonly onSilence: (id: number) => void,
  ) {}

  /** The reply is undefined if none came in time. */
  make<Reply extends Call>(to: number, request: (call: number) => Call, onReply: (reply?: Reply) => void): void {
    const { peer, overdue } = this;
    const call = FIRST_NUMBER + (this.made++ % NUMBERS);
    peer.send(to, request(call));
    const timer = peer.expectReply(1, () => {
      waiting.onReply = undefined;
      if (overdue.push(call) > OVERDUE_KEPT) this.waiting.delete(overdue.shift() as number);
      this.onSilence(to);
      onReply();
    });
    const waiting: Waiting = { to, timer, onReply };
    this.waiting.set(call, waiting);
  }

  takeReply(from: number, reply: Call): void {
    const waiting = this.waiting.get(reply.call);
    if (waiting?.to !== from) return;
    this.waiting.delete(reply.call);
    waiting.timer.cancel();
    waiting.onReply?.(reply as never);
  }
}
