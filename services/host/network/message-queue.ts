import type { Message } from '../../protocols/plugin.js';

/** Far above what searches in flight need; only a protocol whose messages multiply without end gets here. */
const MAX_PENDING = 16_000_000;
const END = -1;
const [NEXT, FROM, TO, BYTES, SEED, STRIDE] = [0, 1, 2, 3, 4, 5];

export interface Recipient {
  deliver(from: number, to: number, message: Message, bytes: number, eventSeed: number): void;
}

/** Messages in transit, on a timing wheel with a slot for each millisecond. Equal times keep their order. */
export class MessageQueue {
  /** The time of the slot being emptied. */
  nowMs = 0;
  pending = 0;
  private slot = 0;
  private heads = new Int32Array(1).fill(END);
  private tails = new Int32Array(1);
  private mask = 0;
  /** No message is due before this, so no empty slot is searched twice. */
  private earliestMs = 0;
  // Entries live in a pool, so that queueing a message allocates nothing.
  private cells = new Int32Array(0);
  private readonly messages: (Message | undefined)[] = [];
  private free = END;

  push(delayMs: number, from: number, to: number, message: Message, bytes: number, eventSeed: number): void {
    if (this.free === END) this.grow();
    if (delayMs > this.mask) this.widen(delayMs);
    if (this.pending === 0 || this.nowMs + delayMs < this.earliestMs) this.earliestMs = this.nowMs + delayMs;
    const { cells } = this;
    const entry = this.free;
    const cell = entry * STRIDE;
    this.free = cells[cell + NEXT];
    cells[cell + NEXT] = END;
    cells[cell + FROM] = from;
    cells[cell + TO] = to;
    cells[cell + BYTES] = bytes;
    cells[cell + SEED] = eventSeed;
    this.messages[entry] = message;
    const slot = (this.slot + delayMs) & this.mask;
    if (this.heads[slot] === END) this.heads[slot] = entry;
    else cells[this.tails[slot] * STRIDE + NEXT] = entry;
    this.tails[slot] = entry;
    this.pending++;
  }

  /** Hands over up to `limit` messages that are due now, and returns how many. */
  deliverDue(recipient: Recipient, limit: number): number {
    const { messages } = this;
    let delivered = 0;
    for (; delivered < limit && this.heads[this.slot] !== END; delivered++) {
      // A delivery may push, and so replace these.
      const { cells, heads, slot } = this;
      const entry = heads[slot];
      const cell = entry * STRIDE;
      const message = messages[entry] as Message;
      messages[entry] = undefined;
      heads[slot] = cells[cell + NEXT];
      cells[cell + NEXT] = this.free;
      this.free = entry;
      this.pending--;
      recipient.deliver(cells[cell + FROM], cells[cell + TO], message, cells[cell + BYTES], cells[cell + SEED]);
    }
    return delivered;
  }

  nextDueMs(): number {
    if (this.pending === 0) return Infinity;
    let ahead = Math.max(0, this.earliestMs - this.nowMs);
    while (this.heads[(this.slot + ahead) & this.mask] === END) ahead++;
    this.earliestMs = this.nowMs + ahead;
    return this.earliestMs;
  }

  /** Moves to a time no later than `nextDueMs`. */
  moveTo(timeMs: number): void {
    this.slot = (this.slot + timeMs - this.nowMs) & this.mask;
    this.nowMs = timeMs;
  }

  /** Makes the wheel long enough for a delay, with the present in its first slot. */
  private widen(delayMs: number): void {
    const slots = 2 ** Math.ceil(Math.log2(delayMs + 1));
    [this.heads, this.tails] = [this.heads, this.tails].map((old) => {
      const wider = new Int32Array(slots).fill(END);
      wider.set(old.subarray(this.slot));
      wider.set(old.subarray(0, this.slot), old.length - this.slot);
      return wider;
    });
    this.slot = 0;
    this.mask = slots - 1;
  }

  private grow(): void {
    const size = this.messages.length;
    if (size >= MAX_PENDING) throw new RangeError(`more than ${MAX_PENDING} messages are in flight`);
    const grown = Math.min(MAX_PENDING, 2 * size + 1024);
    const cells = new Int32Array(grown * STRIDE);
    cells.set(this.cells);
    for (let entry = size; entry < grown; entry++) {
      cells[entry * STRIDE + NEXT] = entry + 1 < grown ? entry + 1 : END;
      this.messages.push(undefined);
    }
    this.cells = cells;
    this.free = size;
  }
}
