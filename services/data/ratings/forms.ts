import { range } from '../../foundation/range.js';
import { ITEM_COLUMN, RATING_COLUMN, TIME_COLUMN, TITLE_COLUMN, USER_COLUMN } from '../columns.js';
import { MAX_FILE_BYTES } from '../limits.js';
import type { DataSettings } from '../settings.js';
import { isGap, LEAST_UNIX_TIME, numberIn, timeIn } from '../table/cells.js';
import type { Cells, Table, TableForm } from '../table/form.js';
import { COUNT_NAMES, UNCLEAR_NAMES, WIDEST_SCALE } from './feedback.js';

/** Half stars from 0 to 10. */
const MOST_STARS = 21;

/** A later column of numbers may be the rating as well as the third. Only the last of four is taken on trust as a time. */
function rivalOfRating(rows: readonly Cells[]): string | false {
  const width = Math.max(...rows.map(({ length }) => length));
  const mayBeRating = (cell = ''): boolean => Math.abs(numberIn(cell)) <= (width > 4 ? LEAST_UNIX_TIME : WIDEST_SCALE);
  const rival = range(width).findIndex(
    (at) =>
      at > 2 &&
      rows.some((cells) => mayBeRating(cells[at])) &&
      rows.every((cells) => mayBeRating(cells[at]) || isGap(cells[at] ?? '')),
  );
  if (rival < 0) return false;
  const isSplit = rows.every(([, , whole, half]) => /^-?\d+,[05]$/.test(`${whole},${half}`));
  return isSplit
    ? 'columns 3 and 4 may be one rating with a decimal comma'
    : `the rating may be in column 3 or in another, such as ${rival + 1}`;
}

/** In a narrow matrix of stars, what would be the users are stars too, and so pairs keep repeating. */
function allColumnsAlike(rows: readonly Cells[]): string | false {
  const stars = new Set(rows.flatMap((cells) => cells.slice(2)));
  const repeats = rows.length - new Set(rows.map(([user, item]) => `${user} ${item}`)).size;
  const isAlike = stars.size <= MOST_STARS && rows.every(([user, item]) => stars.has(user) && stars.has(item));
  const cause = 'looks like a matrix, with ratings in every column, and one row for each rating is needed';
  return isAlike && repeats >= Math.max(3, rows.length / 10) && cause;
}

/** Ratings or counts, or else bare pairs of a user and an item. */
export function ratingsTable({ feedback, columns, unrated }: DataSettings, maxRows: number): Table {
  const accepts = (cell: string): boolean => RATING_COLUMN.accepts?.(cell) || unrated.includes(cell);
  const names = [...RATING_COLUMN.names, ...COUNT_NAMES, ...UNCLEAR_NAMES];
  const rated: TableForm = {
    columns: [
      USER_COLUMN,
      ITEM_COLUMN,
      { ...RATING_COLUMN, names, accepts, mayBeEmpty: true },
      TIME_COLUMN,
      TITLE_COLUMN,
    ],
    unnamedColumns: 4,
    doubt: (rows) => allColumnsAlike(rows) || rivalOfRating(rows),
  };
  const pairs: TableForm = {
    columns: [USER_COLUMN, ITEM_COLUMN, TIME_COLUMN, TITLE_COLUMN],
    unnamedColumns: 3,
    accepts: (cells) => cells.length === 2 || (feedback === 'implicit' && timeIn(cells[2] ?? '') > LEAST_UNIX_TIME),
    doubt: (rows, { separator }) =>
      separator === ' ' &&
      (rows.every(([first]) => first.endsWith(':')) || !/\d/.test(rows.join())) &&
      'may be text, and not pairs of a user and an item',
  };
  const forms = feedback === 'ratings' ? [rated] : [rated, pairs];
  return { forms, given: columns, setting: 'data.columns', maxRows, maxBytes: MAX_FILE_BYTES };
}
