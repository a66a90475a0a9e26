import type { Peer, Timer } from '../plugin.js';

interface Wait {
  readonly from: number;
  readonly round: number;
  readonly timer: Timer;
}

/** How many of the waits that ran out are remembered, in case their replies still come. */
const MISSED_KEPT = 8;
/** A slow reply is remembered for this many rounds, and earns this many rounds of grace for each that it took. */
const SLOW = { memoryRounds: 20, grace: 3 };

/** The direct replies that a peer is waiting for. A late one cancels its timer too, which lengthens later waits. */
export class Replies {
  /** Oldest first, like `missed`. */
  private readonly open: Wait[] = [];
  private readonly missed: Wait[] = [];

  private slowestRounds = 0;
  private slowUntilRound = 0;

  constructor(private readonly peer: Pick<Peer, 'expectReply' | 'round'>) {}

  /** How many more rounds a silence should be borne, as it may be a full queue and not a death. 0 if replies are prompt. */
  get graceRounds(): number {
    return this.peer.round < this.slowUntilRound ? SLOW.grace * this.slowestRounds : 0;
  }

  get awaited(): number {
    return this.open.length;
  }

  awaits(from: number): boolean {
    return this.open.some((wait) => wait.from === from);
  }

  expect(from: number, onSilence: () => void): void {
    const timer = this.peer.expectReply(1, () => {
      this.open.splice(this.open.indexOf(wait), 1);
      if (this.missed.push(wait) > MISSED_KEPT) this.missed.shift();
      onSilence();
    });
    const wait = { from, round: this.peer.round, timer };
    this.open.push(wait);
  }

  /** Replies carry no serial. An open wait is matched first, or a lost request would look like a very slow reply. */
  arrived(from: number): 'in time' | 'late' | 'unasked' {
    const isFrom = (wait: Wait): boolean => wait.from === from;
    const isInTime = this.open.some(isFrom);
    const waits = isInTime ? this.open : this.missed;
    const place = isInTime ? waits.findIndex(isFrom) : waits.findLastIndex(isFrom);
    if (place < 0) return 'unasked';
    const [{ round, timer }] = waits.splice(place, 1);
    timer.cancel();
    if (!isInTime || round < this.peer.round) this.noteSlow(Math.max(1, this.peer.round - round));
    return isInTime ? 'in time' : 'late';
  }

  private noteSlow(rounds: number): void {
    this.slowestRounds = Math.max(this.graceRounds > 0 ? this.slowestRounds : 0, rounds);
    this.slowUntilRound = this.peer.round + SLOW.memoryRounds;
  }
}
