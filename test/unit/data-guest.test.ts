import { expect, test } from 'vitest';
import { guestProfile, matchGuest } from '../../services/data/guest/match-guest.js';
import { readGuestRatings } from '../../services/data/guest/read-guest.js';
import { fileOf, refusalOf } from '../support/data-files.js';

const FILMS = [
  ['7', 'Godfather, The (1972)'],
  ['8', 'Sabrina (1954)'],
  ['9', 'Sabrina (1995)'],
  ['10', 'Misérables, Les (1995)'],
  ['11', 'Seven (a.k.a. Se7en) (1995)'],
  ['12', '300 (2007)'],
  ['300', 'Heat (1995)'],
  ['260', 'Star Wars: Episode IV - A New Hope (1977)'],
  ['1196', 'Star Wars: Episode V - The Empire Strikes Back (1980)'],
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
  expect(await profileOf(text)).toMatchObject({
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

const matchOf = async (text, options = {}, data = dataset) =>
  matchGuest(data, await readGuestRatings(fileOf(text), options));

test.each([
  ['Star Wars (1977),3\n', '260'],
  ['The Empire Strikes Back (1980),3\n', '1196'],
  ['Heat: A Los Angeles Crime Saga (1995),3\n', '300'],
  ['Heat (1996),3\n', '300'],
])('%j is a near match of item %s, and says so', async (text, id) => {
  const { ratings, notices } = await matchOf(text);
  expect([...ratings.keys()].map((item) => dataset.itemIds[item])).toEqual([id]);
  expect(notices[1]).toMatch(/^Took ".*" for "/);
});

test.each([
  ['Alien,4\nBrazil,2\n', /line 2: "Alien" is not among .*\n.*line 3: "Brazil"/],
  ['Heat (1986),3\n', /is not among .* "Heat \(1995\)"/],
  ['Star Wars,3\n', /is not among .* "Star Wars: Episode IV/],
  ['Sabrina,3\n', /"Sabrina" may be "Sabrina \(1954\)" \(id 8\) or "Sabrina \(1995\)" \(id 9\)/],
  ['300,3\n', /"300" may be "Heat \(1995\)" .* or "300 \(2007\)"/],
  ['Seven (1995),2\n', /line 1: "Seven" has a later rating on line 2/],
])('%j is listed, and the rest is used', async (text, cause) => {
  const { ratings, leftOut } = await matchOf(`Seven,3\n${text}`);
  expect([...ratings.keys()]).toEqual([4]);
  expect(leftOut.join('\n')).toMatch(cause);
});

test("a named scale is stretched onto the data's, and holds every rating", async () => {
  const text = 'Heat,10\nSeven,1\nThe Godfather,5.5\n';
  expect([...(await matchOf(text, { scale: '1-10' })).ratings.values()]).toEqual([5, 1, 3]);
  expect(await refusalOf(matchOf(text, { scale: '1-5' }))).toMatch(/line 1: the rating 10 is outside --scale 1-5/);
  expect(await refusalOf(matchOf(text, { scale: '10' }))).toMatch(/--scale: expected/);
});

test.each([
  'Heat\nGodfather, The\n',
  'title\nHeat\n"Godfather, The"\n',
  '300\n7\n',
  'Date,Name,Year,Letterboxd URI\n2024-01-01,Heat,1995,https://boxd.it/a\n2024-01-02,The Godfather,1972,https://boxd.it/b\n',
])('%j has no ratings, so each film gets the highest', async (text) => {
  expect(Object.fromEntries((await matchOf(text)).ratings)).toEqual({ 0: 5, 6: 5 });
});

test('with implicit data, every row is one like', async () => {
  const implicit = { ...dataset, feedback: 'implicit', scale: { min: 1, max: 1 } };
  expect([...(await matchOf('Heat,120\nSeven,4\n', {}, implicit)).ratings.values()]).toEqual([1, 1]);
});

test.each([
  ['Alien,4\n', /None of these ratings fits films:\n.*line 1: "Alien"/],
  ['Heat,9\n', /from 1 to 5; .* --scale 1-10/],
  ['Heat,0.5\nSeven,4\n', /--scale 0.5-5/],
  ['movieId,title,rating\n7,Heat,3\n', /"7" is the id of "Godfather, The \(1972\)", not of "Heat"/],
  ['user,item,rating\n1,7,3\n2,8,3\n', /line 3: is by a second user/],
  ['1,7,3\n1,8,3\n', /the rating may be in column 2 or 3/],
  ['Heat,1995\nSeven,1995\n', /column 2 holds years/],
  ['title,year,mark\nHeat,1995,1\n', /no column named rating, but has "mark"/],
  ['title,mark\nHeat,1\n', /nor a header with a column named rating/],
  ['title,rating\nGodfather, The,5\nHeat,4\n', /line 2: .* quote a cell/],
  ['Heat,great\nSeven,3\n', /line 1: "Heat, great" is not a row of film, rating/],
])('%j is refused by name', async (text, cause) => {
  expect(await refusalOf(profileOf(text))).toMatch(cause);
});
