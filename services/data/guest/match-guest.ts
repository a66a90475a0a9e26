import { InputError } from '../../foundation/input-error.js';
import { counted, listed } from '../../foundation/wording.js';
import { createProfile, type Profile } from '../../recommender/profile.js';
import type { Dataset } from '../inputs.js';
import { quoted } from '../table/form.js';
import { FilmIndex } from './film-index.js';
import type { GuestRating } from './read-guest.js';

const MAX_FILMS_SHOWN = 10;
const MAX_ROWS_SHOWN = 25;
/** Those of MovieLens and Letterboxd, IMDb, and Metacritic and Criticker, each with and without a zero. */
const COMMON_SCALES = [
  [0.5, 5],
  [0, 5],
  [1, 10],
  [0, 10],
  [0, 100],
];

export interface GuestMatch {
  /** By item number, on the data's scale. */
  readonly ratings: ReadonlyMap<number, number>;
  /** Each row that is not used, with the reason. */
  readonly leftOut: readonly string[];
  /** A few lines on how the rows were matched. */
  readonly notices: readonly string[];
}

/** Uses a guest's ratings as far as they match the data's items. */
export function matchGuest(dataset: Dataset, rows: readonly GuestRating[]): GuestMatch {
  refuseOtherScale(dataset, rows);
  const findItem = itemFinder(dataset, rows);
  const byItem = new Map<number, GuestRating>();
  const leftOut: string[] = [];
  const loose: string[] = [];
  const leaveOut = ({ line, film }: GuestRating, cause: string): number =>
    leftOut.push(`line ${line}: ${quoted(film)} ${cause}`);
  for (const row of rows) {
    const found = findItem(row);
    if (typeof found === 'string') {
      leaveOut(row, found);
      continue;
    }
    if (found.isLoose) loose.push(`${quoted(row.title ?? row.film)} for ${quoted(dataset.titles[found.item])}`);
    const earlier = byItem.get(found.item);
    // A near match must not take the place of the film's own row.
    if (earlier && found.isLoose) leaveOut(row, `is already rated on line ${earlier.line}`);
    else {
      if (earlier && earlier.rating !== row.rating) leaveOut(earlier, `has a later rating on line ${row.line}`);
      byItem.set(found.item, row);
    }
  }
  const shown = leftOut.slice(0, MAX_ROWS_SHOWN);
  if (leftOut.length > shown.length) shown.push(`and ${leftOut.length - shown.length} more`);
  if (byItem.size === 0) throw new InputError([`None of these ratings fits ${dataset.name}:`, ...shown].join('\n  '));

  const { min, max } = dataset.scale;
  const isImplicit = dataset.feedback === 'implicit';
  const onScale = ({ rating, isRelative }: GuestRating): number =>
    isImplicit ? 1 : isRelative ? min + rating * (max - min) : rating;
  const rescaled = rows.every(({ rating }) => rating === 1) ? `, each as ${max}` : `, rescaled to ${min} to ${max}`;
  const how = isImplicit ? ', each as one like' : rows[0].isRelative ? rescaled : '';
  const notices = [`Used ${byItem.size} of ${counted(rows.length, 'rating')}${how}`];
  if (loose.length > 0) notices.push(`Took ${listed(loose, MAX_FILMS_SHOWN)}`);
  if (leftOut.length > 0) notices.push(['Left out:', ...shown].join('\n  '));
  return { ratings: new Map([...byItem].map(([item, row]) => [item, onScale(row)])), leftOut, notices };
}

/** The profile of a new peer. */
export function guestProfile(dataset: Dataset, rows: readonly GuestRating[], owner: number): Profile {
  const sorted = [...matchGuest(dataset, rows).ratings].sort(([a], [b]) => a - b);
  return createProfile(
    owner,
    Uint32Array.from(sorted, ([item]) => item),
    Float64Array.from(sorted, ([, rating]) => rating),
  );
}

function refuseOtherScale({ name, scale, feedback }: Dataset, rows: readonly GuestRating[]): void {
  const values = rows
    .filter(({ isRelative }) => !isRelative)
    .map(({ rating }) => rating)
    .sort((a, b) => a - b);
  const [least, most] = [values[0], values[values.length - 1]];
  if (feedback === 'implicit' || !(least < scale.min || most > scale.max)) return;
  const [min, max] = COMMON_SCALES.find(([low, high]) => low <= least && most <= high) ?? [least, most];
  throw new InputError(
    `These ratings run from ${least} to ${most}, but those of ${name} from ${scale.min} to ${scale.max}; name their scale, as in --scale ${min}-${max}, and they are rescaled`,
  );
}

/** Gives a row's item, or why it has none. */
function itemFinder(
  { itemIds, titles }: Dataset,
  rows: readonly GuestRating[],
): (row: GuestRating) => { item: number; isLoose?: boolean } | string {
  const byId = new Map(itemIds.map((id, item) => [id, item]));
  const index = new FilmIndex(titles.map((title, item) => title || itemIds[item]));
  const describe = (items: readonly number[], joint: string): string =>
    items
      .slice(0, MAX_FILMS_SHOWN)
      .map((item) => `${quoted(titles[item] || itemIds[item])} (id ${itemIds[item]})`)
      .join(joint);
  // Some films are called "300" or "1984", but not in a file where every row is an id or a number.
  const areIds = rows.every(({ film }) => byId.has(film) || /^\d+$/.test(film));
  return ({ film, title }) => {
    const withId = title === film ? undefined : byId.get(film);
    const name = title ?? film;
    if (title !== undefined && withId !== undefined) {
      const agrees = titles[withId] === '' || [...index.find(title), ...index.findNear(title)].includes(withId);
      return agrees ? { item: withId } : `is the id of ${quoted(titles[withId])}, not of ${quoted(title)}`;
    }
    if (title === undefined && areIds) return withId === undefined ? 'is not among its rated films' : { item: withId };
    const exact = [...new Set([...(withId === undefined ? [] : [withId]), ...index.find(name)])];
    const items = exact.length > 0 ? exact : index.findNear(name);
    if (items.length === 1) return { item: items[0], isLoose: exact.length === 0 };
    if (items.length > 1) return `may be ${describe(items, ' or ')}; give its year or id`;
    const namesakes = index.findNamesakes(name);
    return `is not among its rated films${namesakes.length > 0 ? `, which include ${describe(namesakes, ' and ')}` : ''}`;
  };
}
