/** Hands out zeroed arrays from one reused buffer, since allocating them would cost more than the arithmetic. */
export class Scratch {
  private buffer = new ArrayBuffer(0);
  private used = 0;

  /** Takes back every array handed out so far. */
  reset(): void {
    this.used = 0;
  }

  floats(length: number): Float64Array {
    const offset = this.reserve(length * Float64Array.BYTES_PER_ELEMENT);
    return new Float64Array(this.buffer, offset, length).fill(0);
  }

  integers(length: number): Int32Array {
    const offset = this.reserve(length * Int32Array.BYTES_PER_ELEMENT);
    return new Int32Array(this.buffer, offset, length).fill(0);
  }

  private reserve(bytes: number): number {
    const offset = this.used;
    this.used += Math.ceil(bytes / Float64Array.BYTES_PER_ELEMENT) * Float64Array.BYTES_PER_ELEMENT;
    // Arrays already handed out keep the old buffer alive, so nothing needs copying.
    if (this.used > this.buffer.byteLength) this.buffer = new ArrayBuffer(2 * this.used);
    return offset;
  }
}
