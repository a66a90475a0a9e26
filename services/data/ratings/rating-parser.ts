import { InputError } from '../../foundation/input-error.js';
import { formatCount } from '../../foundation/wording.js';
import { MAX_RATING_SIZE } from '../limits.js';
import { numberIn } from '../table/cells.js';
import { quoted, refusalAt } from '../table/form.js';

const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const TRUTH_VALUES = new Map(Object.entries({ true: 1, false: 0 }));
const MAX_REMEMBERED = 1000;

/** Parses the ratings of one file. Whether 1,234 is one or a thousand is settled by the file's other ratings. */
export class RatingParser {
  /** Most files hold a handful of distinct ratings. */
  private readonly known = new Map<string, number>();
  private hasDecimalComma = false;
  private readonly firstInDoubt = new Map<string, { cell: string; line: number }>();

  /** `advice` ends the message about a cell that is no number. */
  constructor(private readonly advice: string = '') {}

  parse(cell: string, line: number): number {
    return this.known.get(cell) ?? this.parseNew(cell, line);
  }

  /** Call it after the last row. */
  refuseDoubtful(path: string): void {
    const doubtful = this.firstInDoubt.get(this.hasDecimalComma ? '.' : ',');
    if (!doubtful) return;
    const cause = `the rating ${quoted(doubtful.cell)} may have decimals or thousands`;
    throw refusalAt(path, doubtful.line, `${cause}; write all ratings with a decimal point and no grouping`);
  }

  private parseNew(cell: string, line: number): number {
    // Adding 0 turns −0 into 0, which would otherwise change the digest.
    const rating = (TRUTH_VALUES.get(cell.toLowerCase()) ?? numberIn(cell)) + 0;
    if (Number.isNaN(rating)) throw new InputError(`the rating ${quoted(cell)} is not a number${this.advice}`);
    if (Math.abs(rating) > MAX_RATING_SIZE) {
      throw new InputError(
        `the rating ${quoted(cell)} is beyond ±${formatCount(MAX_RATING_SIZE)}; if that is another column, name the columns`,
      );
    }
    const mark = cell.includes(',') ? ',' : '.';
    if (!MAYBE_THOUSANDS.test(cell)) this.hasDecimalComma ||= mark === ',';
    else if (!this.firstInDoubt.has(mark)) this.firstInDoubt.set(mark, { cell, line });
    if (this.known.size < MAX_REMEMBERED) this.known.set(cell, rating);
    return rating;
  }
}
