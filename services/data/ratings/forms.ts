import { MAX_FILE_BYTES } from '../limits.js';
import type { DataSettings } from '../settings.js';
import { numberIn } from '../table/cells.js';
import { ITEM_COLUMN, RATING_COLUMN, TIME_COLUMN, TITLE_COLUMN, USER_COLUMN } from '../table/columns.js';
import type { Cells, Table, TableForm } from '../table/form.js';
import { LEAST_UNIX_TIME, timeIn } from '../table/time.js';
import { COUNT_NAMES, UNCLEAR_NAMES, WIDEST_SCALE } from './feedback.js';

const isTime = (cell = ''): boolean => timeIn(cell) > LEAST_UNIX_TIME;

/** A later column of numbers may be the rating as well as the third. Only the last of four is taken on trust as a time. */
function rivalOfRating(rows: readonly Cells[]): string | undefined {
  const most = rows[0].length > 4 ? LEAST_UNIX_TIME : WIDEST_SCALE;
  const rival = rows[0].findIndex(
    (_, at) => at > 2 && rows.every((cells) => Math.abs(numberIn(cells[at] ?? '')) <= most),
  );
  if (rival < 0) return undefined;
  const isSplit = rows.every(([, , whole, half]) => /^-?\d+,[05]$/.test(`${whole},${half}`));
  return isSplit
    ? 'columns 3 and 4 may be one rating with a decimal comma'
    : `the rating may be in column 3 or in another, such as ${rival + 1}`;
}

/** Whether the rows are numbered from 0 or 1 without a gap, in any order, given that no two numbers are alike. */
function areNumbered(rows: readonly Cells[]): boolean {
  return rows.every(([first]) => /^\d+$/.test(first) && Number(first) <= rows.length);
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
    isIndexed: (rows) =>
      !rows.every((cells) => accepts(cells[2])) || (areNumbered(rows) && rows.every((cells) => isTime(cells[4]))),
    doubt: rivalOfRating,
  };
  const pairs: TableForm = {
    columns: [USER_COLUMN, ITEM_COLUMN, TIME_COLUMN, TITLE_COLUMN],
    unnamedColumns: 3,
    accepts: (cells) => cells.length === 2 || (feedback === 'implicit' && isTime(cells[2])),
    isIndexed: () => false,
  };
  const forms = feedback === 'ratings' ? [rated] : [rated, pairs];
  return { forms, given: columns, setting: 'data.columns', maxRows, maxBytes: MAX_FILE_BYTES };
}
