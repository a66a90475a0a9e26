const BLOCK_BITS = 16;
const BLOCK_MASK = 2 ** BLOCK_BITS - 1;

/** A list of numbers that grows by blocks, so that millions of rows are never copied or held twice. */
export class Column {
  length = 0;
  private readonly blocks: (Uint32Array | Float64Array)[] = [];

  constructor(private readonly Block: Uint32ArrayConstructor | Float64ArrayConstructor) {}

  push(value: number): void {
    if ((this.length & BLOCK_MASK) === 0) this.blocks.push(new this.Block(BLOCK_MASK + 1));
    this.blocks[this.length >>> BLOCK_BITS][this.length & BLOCK_MASK] = value;
    this.length++;
  }

  at(row: number): number {
    return this.blocks[row >>> BLOCK_BITS][row & BLOCK_MASK];
  }
}
