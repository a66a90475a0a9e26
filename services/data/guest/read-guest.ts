import { InputError } from '../../foundation/input-error.js';
import { isEncoding, localFile } from '../../foundation/text-file.js';
import { counted, listed } from '../../foundation/wording.js';
import type { RatingScale } from '../../recommender/profile.js';
import { ITEM_COLUMN, RATING_COLUMN, TIME_COLUMN, TITLE_COLUMN, USER_COLUMN } from '../columns.js';
import { MAX_GUEST_RATINGS, MAX_TITLES_BYTES } from '../limits.js';
import { Notices } from '../notices.js';
import { possibleRatingColumns } from '../ratings/feedback.js';
import { RatingParser } from '../ratings/rating-parser.js';
import { marksMissingValue, numberIn, parseId, plainId } from '../table/cells.js';
import { type Cells, type Layout, quoted, type Table, type TableColumn, type TableForm } from '../table/form.js';
import type { RowHandler } from '../table/read-table.js';
import { hasYear } from './film-index.js';

/** One row of someone's own ratings. */
export interface GuestRating {
  /** An item id or a title. */
  readonly film: string;
  /** Where a header names a column of titles. If it differs from `film`, that is an id, and the two must agree. */
  readonly title?: string;
  readonly rating: number;
  /** The rating is a share of the way up the data's scale, from 0 to 1. */
  readonly isRelative?: boolean;
  readonly line: number;
}

export interface GuestFileOptions {
  /** The scale of the ratings, such as `1-10`, if it is not the data's. */
  readonly scale?: string;
  /** The file's text encoding; by default, UTF-8. */
  readonly encoding?: string;
}

const FILM: TableColumn = { label: 'film', names: [...ITEM_COLUMN.names, 'name', 'id'] };
const DETAILS: readonly TableColumn[] = [
  { ...TITLE_COLUMN, names: [...TITLE_COLUMN.names, 'name'] },
  { label: 'year', names: ['year', 'releaseyear'], optional: true },
  { ...USER_COLUMN, optional: true },
];

const RATED: TableForm = {
  columns: [FILM, { ...RATING_COLUMN, mayBeEmpty: true }, ...DETAILS],
  unnamedColumns: 2,
  doubt: (rows) =>
    rows.every(([, second]) => /^(19|20)\d\d$/.test(second))
      ? 'column 2 holds years, which are read only under the heading year'
      : rows.some((cells) => RATING_COLUMN.accepts?.(cells[2] ?? '')) && 'the rating may be in column 2 or 3',
};
/** Films with no rating, such as a list of favourites. */
const LIKED: TableForm = {
  columns: [FILM, ...DETAILS, TIME_COLUMN],
  unnamedColumns: 1,
  accepts: (cells) => cells.length === 1 && !/[,;|\t]["\s]*-?[\d.]+"?([,;|\t]|$)/.test(cells[0]),
};
const GUEST_TABLE: Table = { forms: [RATED, LIKED], maxRows: MAX_GUEST_RATINGS, maxBytes: MAX_TITLES_BYTES };

export async function readGuestRatings(
  path: string,
  { scale: scaleText, encoding = 'utf-8' }: GuestFileOptions = {},
  notify?: (line: string) => void,
): Promise<GuestRating[]> {
  if (!isEncoding(encoding))
    throw new InputError(`--encoding: ${quoted(encoding)} is no encoding, as windows-1252 and utf-16le are`);
  const scale = parseScale(scaleText);
  const { readTable } = await import('../table/read-table.js');
  const notices = new Notices(notify);
  const parser = new RatingParser();
  const ratings: GuestRating[] = [];
  const unrated: string[] = [];
  let onlyUser: string | undefined;
  const add = ([film, name, year, user]: Cells, row: Pick<GuestRating, 'rating' | 'isRelative' | 'line'>): void => {
    onlyUser ??= user;
    if (user !== onlyUser) throw new InputError(`is by a second user, ${quoted(user)}; keep one person's ratings`);
    const dated = (text: string): string => (year && !hasYear(text) ? `${text} (${plainId(year)})` : text);
    if (name === '') ratings.push({ film: year ? dated(film) : plainId(film), ...row });
    else ratings.push({ film: film === name ? dated(name) : parseId(film, 'film'), title: dated(name), ...row });
  };
  const addRated: RowHandler = ([film, rating, ...details], line) => {
    if (rating === '' || marksMissingValue(rating)) unrated.push(quoted(details[0] || film));
    else add([film, ...details], { ...onScale(parser.parse(rating, line), scale), line });
  };
  // With one column there is no separator, so the reader leaves the quotes on.
  const addLiked: RowHandler = ([film, ...details], line) =>
    add([film.replace(/^"(.*)"$/, '$1'), ...details], { rating: 1, isRelative: true, line });
  const open = (layout: Layout): RowHandler => {
    if (layout.form === RATED) return addRated;
    const others = listed(possibleRatingColumns(layout).map(quoted));
    if (others) throw new InputError(`${path}: has no column named rating, but has ${others}; rename or delete it`);
    notices.add(path, 'has no ratings, so each film counts as a favourite');
    return addLiked;
  };
  await readTable(await localFile(path, { name: encoding, setting: '--encoding' }), GUEST_TABLE, open, notices);
  parser.refuseDoubtful(path);
  if (ratings.length === 0) throw new InputError(`${path}: has no row with a rating`);
  if (unrated.length > 0)
    notices.add(path, `skipped ${counted(unrated.length, 'row')} with no rating: ${listed(unrated)}`);
  return ratings;
}

/** The same from ratings by title or id. */
export function guestRatingsOf(ratings: Readonly<Record<string, number>>, scaleText?: string): GuestRating[] {
  const scale = parseScale(scaleText);
  const entries = Object.entries(ratings);
  if (entries.length === 0 || !entries.every(([, rating]) => Number.isFinite(rating))) {
    throw new InputError("ratings: expected a file's path, or a number for each title or id, such as { Fargo: 4 }");
  }
  return entries.map(([film, rating], at) => ({ film, ...onScale(rating, scale), line: at + 1 }));
}

function parseScale(text?: string): RatingScale | undefined {
  if (text === undefined) return undefined;
  const [min, max] = [1, 2].map((part) => numberIn(/^(-?[\d.]+) ?(?:-|–|to) ?(-?[\d.]+)$/.exec(text)?.[part] ?? ''));
  if (min < max) return { min, max };
  throw new InputError(`--scale: expected the lowest and the highest rating, such as 1-10 (got ${quoted(text)})`);
}

function onScale(rating: number, scale?: RatingScale): Pick<GuestRating, 'rating' | 'isRelative'> {
  if (!scale) return { rating };
  const { min, max } = scale;
  if (rating < min || rating > max) throw new InputError(`the rating ${rating} is outside --scale ${min}-${max}`);
  return { rating: (rating - min) / (max - min), isRelative: true };
}
