import { InputError } from '../foundation/input-error.js';
import { localFile } from '../foundation/text-file.js';
import { createProfile, type Profile } from '../recommender/profile.js';
import { FilmIndex, hasYear } from './film-index.js';
import type { Dataset } from './inputs.js';
import { MAX_GUEST_RATINGS, MAX_TITLES_BYTES } from './limits.js';
import { Notices } from './notices.js';
import { parseId, plainId } from './table/cells.js';
import { ITEM_COLUMN, RATING_COLUMN, TITLE_COLUMN, USER_COLUMN } from './table/columns.js';
import { quoted, type TableForm } from './table/form.js';
import { RatingParser } from './table/rating-parser.js';
import type { RowHandler } from './table/read-table.js';

const MAX_FAULTS_SHOWN = 10;

/** One row of someone's own ratings. */
export interface GuestRating {
  /** An item id or a title. */
  readonly film: string;
  /** Where a header names a column of titles. If it differs from `film`, that is an id, and the two must agree. */
  readonly title?: string;
  readonly rating: number;
  readonly line: number;
}

const GUEST_FORM: TableForm = {
  columns: [
    { label: 'film', names: [...ITEM_COLUMN.names, 'name', 'id'] },
    RATING_COLUMN,
    { ...TITLE_COLUMN, names: [...TITLE_COLUMN.names, 'name'] },
    { label: 'year', names: ['year', 'releaseyear'], optional: true },
    { ...USER_COLUMN, optional: true },
  ],
  unnamedColumns: 2,
  maxRows: MAX_GUEST_RATINGS,
  maxBytes: MAX_TITLES_BYTES,
  doubt: (rows) =>
    rows.some((cells) => RATING_COLUMN.accepts?.(cells[2] ?? '')) ? 'the rating may be in column 2 or 3' : undefined,
};

export async function readGuestRatings(path: string, notify?: (line: string) => void): Promise<GuestRating[]> {
  const { readTable } = await import('./table/read-table.js');
  const parser = new RatingParser();
  const ratings: GuestRating[] = [];
  let onlyUser: string | undefined;
  const addRow: RowHandler = ([film, ratingCell, name, year, user], line) => {
    onlyUser ??= user;
    if (user !== onlyUser) throw new InputError(`is by a second user, ${quoted(user)}; keep one person's ratings`);
    const rating = parser.parse(ratingCell, line);
    const dated = (text: string): string => (year && !hasYear(text) ? `${text} (${plainId(year)})` : text);
    if (name === '') ratings.push({ film: year ? dated(film) : plainId(film), rating, line });
    else ratings.push({ film: film === name ? dated(name) : parseId(film, 'film'), title: dated(name), rating, line });
  };
  await readTable(await localFile(path), GUEST_FORM, addRow, new Notices(notify));
  parser.refuseDoubtful(path);
  return ratings;
}

/** The profile of a new peer. It refuses, in one message, the films and ratings that do not fit the data set. */
export function guestProfile(dataset: Dataset, ratings: readonly GuestRating[], owner: number): Profile {
  const findItem = itemFinder(dataset, ratings);
  const { min, max } = dataset.scale;
  const byItem = new Map<number, GuestRating>();
  const faults: string[] = [];
  for (const row of ratings) {
    const refuse = (cause: string): number => faults.push(`line ${row.line}: ${quoted(row.film)} ${cause}`);
    const item = findItem(row);
    if (typeof item === 'string') {
      refuse(item);
      continue;
    }
    const earlier = byItem.get(item) ?? row;
    if (!(row.rating >= min && row.rating <= max)) refuse(`is rated ${row.rating}, outside the scale ${min} to ${max}`);
    else if (earlier.rating !== row.rating) refuse(`has another rating on line ${earlier.line}`);
    byItem.set(item, earlier);
  }
  if (faults.length > 0) {
    const more = faults.length > MAX_FAULTS_SHOWN ? [`and ${faults.length - MAX_FAULTS_SHOWN} more`] : [];
    const lines = [`These ratings do not fit ${dataset.name}:`, ...faults.slice(0, MAX_FAULTS_SHOWN), ...more];
    throw new InputError(lines.join('\n  '));
  }
  const sorted = [...byItem].sort(([a], [b]) => a - b);
  return createProfile(
    owner,
    Uint32Array.from(sorted, ([item]) => item),
    Float64Array.from(sorted, ([, { rating }]) => rating),
  );
}

/** Gives a row's item number, or why it has none. */
function itemFinder(
  { itemIds, titles }: Dataset,
  ratings: readonly GuestRating[],
): (row: GuestRating) => number | string {
  const byId = new Map(itemIds.map((id, item) => [id, item]));
  const index = new FilmIndex(titles.map((title, item) => title || itemIds[item]));
  const describe = (item: number): string => `${quoted(titles[item] || itemIds[item])} (id ${itemIds[item]})`;
  // Some films are called "300" or "1984", but not in a file where every row is an id.
  const allIds = ratings.every(({ film }) => byId.has(film));
  return ({ film, title }) => {
    const withId = title === film ? undefined : byId.get(film);
    if (title !== undefined && withId !== undefined) {
      const agrees = titles[withId] === '' || index.find(title).includes(withId);
      return agrees ? withId : `is the id of ${quoted(titles[withId])}, not of ${quoted(title)}`;
    }
    if (withId !== undefined && allIds) return withId;
    const items = [...new Set([...(withId === undefined ? [] : [withId]), ...index.find(title ?? film)])];
    if (items.length === 1) return items[0];
    if (items.length > 1)
      return `may be ${items.slice(0, MAX_FAULTS_SHOWN).map(describe).join(' or ')}; give its year or id`;
    const otherYears = index.find((title ?? film).replace(/\(\d{4}\)$/, '')).slice(0, MAX_FAULTS_SHOWN);
    return `is not among its rated films${otherYears.length > 0 ? `, which include ${otherYears.map(describe).join(' and ')}` : ''}`;
  };
}
