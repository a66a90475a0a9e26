import { InputError } from '../../foundation/input-error.js';
import type { TextFile } from '../../foundation/text-file.js';
import type { RatingScale } from '../../recommender/profile.js';
import { MAX_FILE_BYTES, MAX_RATINGS } from '../limits.js';
import type { Notices } from '../notices.js';
import { isNumber } from '../table/cells.js';
import { COUNT_NAMES, ITEM_COLUMN, RATING_COLUMN, TIME_COLUMN, TITLE_COLUMN, USER_COLUMN } from '../table/columns.js';
import type { TableForm } from '../table/form.js';
import { RatingParser } from '../table/rating-parser.js';
import { type RowHandler, readTable } from '../table/read-table.js';
import { parseTime } from '../table/time.js';
import { Column } from './column.js';
import { IdNumbers } from './id-numbers.js';

const RATINGS_FORM: TableForm = {
  columns: [USER_COLUMN, ITEM_COLUMN, RATING_COLUMN, TIME_COLUMN, TITLE_COLUMN],
  unnamedColumns: 4,
  maxRows: MAX_RATINGS,
  maxBytes: MAX_FILE_BYTES,
  doubt(rows, separator) {
    if (rows[0].join() === '0,1,2') return "0, 1, 2 may be a rating or pandas' column numbers";
    const mayBeHalves = ([, , whole, half]: readonly string[]): boolean => /^-?\d+,[05]$/.test(`${whole},${half}`);
    if (separator === ',' && rows.every(mayBeHalves)) return 'columns 3 and 4 may be one rating with a decimal comma';
    const numericIds = rows.slice(1).every(([user, item]) => isNumber(user) && isNumber(item ?? ''));
    const isWords = rows[0].slice(0, 2).every((cell) => /^\p{L}+$/u.test(cell));
    return rows.length > 2 && numericIds && isWords ? 'this line may be a title or a rating' : undefined;
  },
};

/** The rows of one or two ratings files, as they come. */
export class RatingRows {
  readonly userIds = new IdNumbers('user');
  readonly itemIds = new IdNumbers('item');
  readonly users = new Column(Uint32Array);
  readonly items = new Column(Uint32Array);
  readonly ratings = new Column(Float64Array);
  readonly times?: Column;
  hasCounts = false;
  /** By item id, where the ratings have a column of titles. */
  readonly titles = new Map<string, string>();

  constructor(
    private readonly scale: RatingScale | null,
    withTimes: boolean,
  ) {
    if (withTimes) this.times = new Column(Float64Array);
  }

  async read(file: TextFile, notices: Notices): Promise<void> {
    const { userIds, itemIds, scale } = this;
    const parser = new RatingParser();
    const addRow: RowHandler = (cells, line) => {
      const rating = parser.parse(cells[2], line);
      if (scale && (rating < scale.min || rating > scale.max)) {
        throw new InputError(`the rating ${rating} is outside data.scale, ${scale.min} to ${scale.max}`);
      }
      const item = itemIds.numberOf(cells[1]);
      this.users.push(userIds.numberOf(cells[0]));
      this.items.push(item);
      this.ratings.push(rating);
      this.times?.push(parseTime(cells[3]));
      if (cells[4] !== '' && !this.titles.has(itemIds.ids[item])) {
        this.titles.set(itemIds.ids[item], structuredClone(cells[4]));
      }
    };
    const before = this.ratings.length;
    const form = { ...RATINGS_FORM, maxRows: MAX_RATINGS - before };
    try {
      const names = await readTable(file, form, addRow, notices);
      this.hasCounts ||= COUNT_NAMES.includes(names[2]?.toLowerCase());
    } catch (error) {
      const lacksRating =
        error instanceof InputError && /^[^"]*"[^,]*, [^,]*" is not a row .* named rating$/.test(error.message);
      if (!lacksRating) throw error;
      const pairs = { ...form, columns: [USER_COLUMN, ITEM_COLUMN], unnamedColumns: 2 };
      await readTable(file, pairs, ([user, item], line) => addRow([user, item, '1', '', ''], line), notices);
    }
    parser.refuseDoubtful(file.path);
  }
}
