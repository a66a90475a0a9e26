import { MAX_RATING_SIZE } from '../limits.js';
import { numberIn } from './cells.js';
import type { Cells, GivenColumns, TableColumn, TableForm } from './form.js';

/** Drops case, punctuation, a unit in brackets and RecBole's `:token`. */
export function plainName(cell: string): string {
  return cell.toLowerCase().replace(/:(token|float)\s*$|\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, '');
}

/** Each name followed by `id`, then each alone, so that `movieId` wins over `movie`. */
export function idNames(...names: string[]): string[] {
  return [...names.map((name) => `${name}id`), ...names];
}

/** Where each of the form's columns lies, by the user's word or else by a header's names; −1 for those it lacks. */
export function positionsIn(form: TableForm, header: Cells, given?: GivenColumns | null): number[] {
  if (Array.isArray(given)) return form.columns.map(({ label }) => given.indexOf(label));
  const chosen = new Map(
    Object.entries(given ?? {}).map(([label, name]) => [
      label,
      header.findIndex((cell) => cell.toLowerCase() === name.toLowerCase()),
    ]),
  );
  const taken = [...chosen.values()];
  const free = header.map((cell, position) => (taken.includes(position) ? '' : plainName(cell)));
  return form.columns.map(
    ({ label, names }) => chosen.get(label) ?? names.map((name) => free.indexOf(name)).find((at) => at >= 0) ?? -1,
  );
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
