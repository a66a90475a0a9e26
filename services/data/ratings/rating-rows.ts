import { InputError } from '../../foundation/input-error.js';
import type { TextFile } from '../../foundation/text-file.js';
import { counted, listed } from '../../foundation/wording.js';
import { IdNumbers } from '../ids.js';
import type { Feedback } from '../inputs.js';
import { MAX_RATINGS } from '../limits.js';
import type { Notices } from '../notices.js';
import type { DataSettings } from '../settings.js';
import { numberIn, parseTime } from '../table/cells.js';
import type { Layout } from '../table/form.js';
import { quoted } from '../table/form.js';
import { nameOf, plainName } from '../table/header.js';
import { type RowHandler, readTable } from '../table/read-table.js';
import { Column } from './column.js';
import {
  decideFeedback,
  lowestValueHint,
  possibleRatingColumns,
  refuseStrays,
  sortedSample,
  zeroIsNothing,
} from './feedback.js';
import { ratingsTable } from './forms.js';
import { RatingParser } from './rating-parser.js';

const hasValues = ({ form }: Layout): boolean => form.columns[2].label === 'rating';

/** The rows of a ratings file, and then of any test file, as they come. */
export class RatingRows {
  readonly userIds = new IdNumbers('user');
  readonly itemIds = new IdNumbers('item');
  readonly users = new Column(Uint32Array);
  readonly items = new Column(Uint32Array);
  readonly ratings = new Column(Float64Array);
  readonly times?: Column;
  /** By item id, where the ratings have a column of titles. */
  readonly titles = new Map<string, string>();
  /** The first file alone decides these two. */
  feedback?: Feedback;
  /** A row counts only if its value is above this. */
  floor = -Infinity;
  /** The rows that repeat their item's title, less those that give it another. */
  private titleAgreement = 0;

  constructor(
    private readonly data: DataSettings,
    private readonly notices: Notices,
  ) {
    if (data.split === 'time') this.times = new Column(Float64Array);
  }

  async read(file: TextFile): Promise<void> {
    const { data, notices } = this;
    const before = this.ratings.length;
    const parser = new RatingParser('; if it means no rating, add it to data.unrated');
    let unrated = 0;
    const open = (layout: Layout): RowHandler => {
      this.refuseUnclearPairs(file.path, layout);
      return this.rowHandler(layout, parser, () => unrated++);
    };
    const layout = await readTable(file, ratingsTable(data, MAX_RATINGS - before), open, notices);
    parser.refuseDoubtful(file.path);
    if (this.ratings.length === before) throw new InputError(`${file.path}: has no row that data.unrated leaves`);
    if (unrated > 0) notices.add(file.path, `left out ${counted(unrated, 'row')} with a value in data.unrated`);
    if (this.titleAgreement < 0 && this.titles.size > 0) {
      notices.add(file.path, "left out its titles, which differ from row to row, as reviews' do and items' do not");
      this.titles.clear();
    }

    const values = sortedSample(this.ratings);
    const name = hasValues(layout) ? plainName(nameOf(layout, 2)) : '';
    this.feedback ??= decideFeedback(file.path, name, values, data);
    if (this.feedback === 'implicit') {
      if (before === 0 && zeroIsNothing(name, values)) this.floor = 0;
    } else if (!data.scale) {
      refuseStrays(file.path, values);
      const hint = before === 0 && lowestValueHint(values);
      if (hint) notices.add(file.path, hint);
    }
  }

  private rowHandler(layout: Layout, parser: RatingParser, onUnrated: () => void): RowHandler {
    const { userIds, itemIds, data } = this;
    const scale = data.feedback === 'implicit' ? null : data.scale;
    const unrated = new Set<string | number>(data.unrated.flatMap((mark) => [mark, numberIn(String(mark))]));
    const isRated = hasValues(layout);
    const [timeAt, titleAt] = isRated ? [3, 4] : [2, 3];
    return (cells, line) => {
      let rating = 1;
      if (isRated) {
        if (unrated.size > 0 && unrated.has(cells[2])) return onUnrated();
        rating = parser.parse(cells[2], line);
        if (unrated.size > 0 && unrated.has(rating)) return onUnrated();
        if (scale && (rating < scale.min || rating > scale.max)) {
          throw new InputError(
            `the rating ${rating} is outside data.scale, ${scale.min} to ${scale.max}; if it means no rating, add it to data.unrated`,
          );
        }
      }
      const item = itemIds.numberOf(cells[1]);
      this.users.push(userIds.numberOf(cells[0]));
      this.items.push(item);
      this.ratings.push(rating);
      this.times?.push(parseTime(cells[timeAt]));
      if (cells[titleAt] !== '') this.noteTitle(itemIds.ids[item], cells[titleAt]);
    };
  }

  private noteTitle(itemId: string, title: string): void {
    const first = this.titles.get(itemId);
    if (first === undefined) this.titles.set(itemId, structuredClone(title));
    else this.titleAgreement += first === title ? 1 : -1;
  }

  /** Bare pairs are likes, unless a column that was passed over may hold the ratings. */
  private refuseUnclearPairs(path: string, layout: Layout): void {
    if (hasValues(layout)) return;
    if (this.feedback === 'ratings') throw new InputError(`${path}: has no rating column, though data.source has one`);
    const ignored = possibleRatingColumns(layout);
    if (ignored.length === 0 || this.data.feedback === 'implicit' || Array.isArray(this.data.columns)) return;
    throw new InputError(
      `${path}: has no column named rating, but has ${listed(ignored.map(quoted))}; set data.columns: {rating: NAME}, or data.feedback: implicit if each row is a like`,
    );
  }
}
