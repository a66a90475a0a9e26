/** The columns that several kinds of file share, with the names that headers give them. */
import { MAX_RATING_SIZE } from './limits.js';
import { numberIn } from './table/cells.js';
import type { TableColumn } from './table/form.js';

/** Each name followed by `id`, then each alone, so that `movieId` wins over `movie`. */
export function idNames(...names: string[]): string[] {
  return [...names.map((name) => `${name}id`), ...names];
}

export const TITLE_COLUMN: TableColumn = {
  label: 'title',
  names: ['title', 'movietitle', 'filmtitle', 'itemtitle', 'booktitle', 'moviename', 'itemname', 'productname'],
  optional: true,
};

export const USER_COLUMN: TableColumn = {
  label: 'user',
  names: [
    ...idNames('user', 'u', 'customer', 'cust', 'reviewer', 'rater', 'member', 'person', 'reader', 'critic', 'peer'),
    ...idNames('visitor', 'listener', 'player'),
    ...['iduser', 'username', 'users'],
  ],
};

export const ITEM_COLUMN: TableColumn = {
  label: 'item',
  names: [
    ...idNames('item', 'i', 'movie', 'film', 'product', 'book', 'anime', 'song', 'track', 'artist', 'game', 'joke'),
    ...['businessid', 'recipeid', 'mid', 'iditem', 'idmovie', 'asin', 'parentasin', 'isbn', 'sku', 'items'],
    ...TITLE_COLUMN.names,
  ],
};

export const RATING_COLUMN: TableColumn = {
  label: 'rating',
  names: [
    ...['rating', 'yourrating', 'myrating', 'userrating', 'bookrating', 'movierating', 'starrating', 'ratings'],
    ...['score', 'myscore', 'stars', 'overall', 'rate', 'vote', 'grade', 'preference', 'value', 'rui', 'r', 'yourated'],
  ],
  accepts: (cell) => Math.abs(numberIn(cell)) <= MAX_RATING_SIZE,
};

export const TIME_COLUMN: TableColumn = {
  label: 'timestamp',
  names: ['timestamp', 'unixtimestamp', 'unixreviewtime', 'datetime', 'ts', 'ratedat', 'createdat', 'date', 'time'],
  optional: true,
};
