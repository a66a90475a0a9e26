import { expect, test } from 'vitest';
import { guestProfile, readGuestRatings } from '../../services/data/guest.js';
import { fileOf, refusalOf } from '../support/data-files.js';

const FILMS = [
  ['7', 'Godfather, The (1972)'],
  ['8', 'Sabrina (1954)'],
  ['9', 'Sabrina (1995)'],
  ['10', 'Misérables, Les (1995)'],
  ['11', 'Seven (a.k.a. Se7en) (1995)'],
  ['12', '300 (2007)'],
  ['300', 'Heat (1995)'],
];
const dataset = {
  name: 'films',
  itemIds: FILMS.map(([id]) => id),
  titles: FILMS.map(([, title]) => title),
  scale: { min: 1, max: 5 },
};
const profileOf = async (text) => {
  const sent = JSON.stringify(await readGuestRatings(fileOf(text)));
  return guestProfile(dataset, JSON.parse(sent), 99);
};

test.each([
  '9,2\n7,4.5\n',
  'the godfather;4,5\nSABRINA (1995);2\n',
  'My films\n"Godfather, The (1972)",4.5\n9,2\n7,4.5\n',
  'Godfather, The\t4.5\nSabrina (1995)\t2\n',
  'Date,Name,Year,Rating\n2020-01-01,The Godfather,1972,4.5\n2020-01-02,Sabrina,1995,2\n',
  'userId,movieId,rating\n1,7,4.5\n1,9.0,2\n',
  'movieId,title,rating\n7,The Godfather,4.5\n9,Sabrina,2\n',
])('%j gives the profile of a new peer', async (text) => {
  expect(await profileOf(text)).toEqual({
    owner: 99,
    items: Uint32Array.of(0, 2),
    ratings: Float64Array.of(4.5, 2),
    mean: 3.25,
  });
});

test.each([
  ['Les Miserables,3\n', '10'],
  ['se7en,3\n', '11'],
  ['Seven (1995),3\n', '11'],
  ['300,3\n', '300'],
  ['title,rating\n300,3\n', '12'],
])('%j is item %s', async (text, id) => {
  expect(dataset.itemIds[(await profileOf(text)).items[0]]).toBe(id);
});

test.each([
  ['Heat,3\nAlien,4\nBrazil,2\n', /line 2: "Alien" is not among .*\n.*line 3: "Brazil"/],
  ['Heat (1986),3\n', /is not among .* "Heat \(1995\)"/],
  ['Sabrina,3\n', /"Sabrina" may be "Sabrina \(1954\)" \(id 8\) or "Sabrina \(1995\)" \(id 9\)/],
  ['300,3\nSeven,2\n', /"300" may be "Heat \(1995\)" .* or "300 \(2007\)"/],
  ['Heat,9\n', /"Heat" is rated 9, outside the scale 1 to 5/],
  ['Heat,3\nheat (1995),4\n', /line 2: .* another rating on line 1/],
  ['movieId,title,rating\n7,Heat,3\n', /"7" is the id of "Godfather, The \(1972\)", not of "Heat"/],
  ['user,item,rating\n1,7,3\n2,8,3\n', /line 3: is by a second user/],
  ['1,7,3\n1,8,3\n', /the rating may be in column 2 or 3/],
  ['Heat,great\nSeven,3\n', /line 1: "Heat, great" is not a row of film, rating/],
])('%j is refused by name', async (text, cause) => {
  expect(await refusalOf(profileOf(text))).toMatch(cause);
});
