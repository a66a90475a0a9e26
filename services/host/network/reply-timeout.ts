/** A reply that is slower than this was not waited for. */
const LONGEST_MEASURED_MS = 30_000;
const MARGIN = 2;
/** How much of a slow reply is still remembered a round later. */
const MEMORY = 0.75;

/** How much longer than its own timeout a peer on real pods waits, so that a busy processor does not look like a dead peer. */
export interface Patience {
  readonly floorMs: number;
  readonly perHopMs: number;
}

export function replyTimeoutMs(perHopMs: number, patience: Patience, hops: number): number {
  return patience.floorMs + hops * (perHopMs + patience.perHopMs);
}

/**
 * How long one peer waits for each hop of a request: its setting, or twice the slowest of the replies that it has had
 * lately. Late replies count too, so a peer on a slow link learns. It changes only at the end of the peer's round, so
 * that it does not depend on who acted first.
 */
export class ReplyTimeout {
  perHopMs: number;
  private slowestMs = 0;

  constructor(private readonly leastMs: number) {
    this.perHopMs = leastMs;
  }

  measure(roundTripMs: number): void {
    if (roundTripMs <= LONGEST_MEASURED_MS) this.slowestMs = Math.max(this.slowestMs, roundTripMs);
  }

  endRound(): void {
    this.perHopMs = Math.max(this.leastMs, MARGIN * this.slowestMs);
    this.slowestMs = Math.floor(MEMORY * this.slowestMs);
  }
}
