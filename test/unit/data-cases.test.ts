/** The forms in which the field's files come. All values in fixtures/cases are invented. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { matchGuest } from '../../services/data/guest/match-guest.js';
import { readGuestRatings } from '../../services/data/guest/read-guest.js';
import { packagePath } from '../../services/foundation/package.js';
import { Random } from '../../services/foundation/random.js';
import { range } from '../../services/foundation/range.js';
import { fileOf, folderOf, inputsOf, onlineByRound, refusalOf, rowsOf, tableOf } from '../support/data-files.js';

const caseOf = (name) => packagePath('test', 'fixtures', 'cases', name);
const read = (name, data = {}) => inputsOf({ data: { source: caseOf(name), ...data } });
const readText = (text, data = {}, name = undefined) => inputsOf({ data: { source: fileOf(text, name), ...data } });
const clean = (await read('clean.csv')).dataset;
const CLEAN = rowsOf(clean);
const withValues = (value, header = []) =>
  tableOf([header, ...CLEAN.map(([user, item, stars], at) => [user, item, value(stars, at)])]);
const longTail = (_, at) => Math.ceil(1000 / (1 + ((at * 7) % 240)));

describe('ratings', () => {
  test.each([
    ['ratings.csv.gz', {}],
    ['reviews.jsonl', {}],
    ['cut-short.base', {}],
    ['utf16.txt', { encoding: 'utf-16' }],
    ['six-columns.txt', { columns: ['user', 'item', '-', 'rating'] }],
  ])('%s %j gives the clean result', async (name, data) => {
    expect((await read(name, data)).dataset.digest).toBe(clean.digest);
  });

  test.each([
    ['matrix-99-unrated.csv', /matrix, and one row for each user, item, rating/],
    ['matrix-with-header.csv', /matrix, and one row for each user, item, rating/],
    ['six-columns.txt', /column 3 or in another.* data.columns/],
    ['ratings.mtx', /Matrix Market/],
    ['long-99.csv', /99 lies far off .* data.unrated: \[99\]/],
    ['utf16.txt', /not UTF-8.* data.encoding/],
    ['latin1.csv', /not UTF-8.* data.encoding/],
    ['ratings.xlsx', /does not read .xlsx files; export the table as CSV$/],
    ['ratings.parquet', /does not read .parquet files; export the table as CSV$/],
    ['page.dat', /is a web page/],
    ['lfs-pointer.txt', /Git LFS pointer/],
    ['per-film-blocks.txt', /blocks of rows/],
    ['backslash-quote.csv', /line 242: has a stray quote/],
  ])('%s is refused in one line', async (name, cause) => {
    const message = await refusalOf(read(name));
    expect(message).toMatch(cause);
    expect(message).not.toContain('\n');
  });

  test('a run says which column it took for what, and data.columns turns them round', async () => {
    expect((await read('item-first.csv')).notices).toEqual([
      expect.stringMatching(
        /^item-first.csv: took column 1 as user, column 2 as item, column 3 as rating.* data.columns/,
      ),
      'item-first.csv: 240 ratings by 8 users of 80 items, on a scale of 1 to 5',
    ]);
    expect((await read('item-first.csv', { columns: ['item', 'user', 'rating'] })).dataset.userIds).toHaveLength(80);
  });

  test.each([
    ['userID,placeID,rating', { item: 'placeID' }],
    ['who,what,Mark (food)', { user: 'who', item: 'what', rating: 'mark (food)' }],
    ['who,what,mark', ['user', 'item', 'rating']],
    ['item,user,rating', ['user', 'item', 'rating']],
    ['item,user,rating', { user: 'item', item: 'user' }],
  ])('the header %s is read with data.columns %j', async (header, columns) => {
    expect((await readText(withValues(Number, [header]), { columns })).dataset.digest).toBe(clean.digest);
  });

  test.each([
    ['userID,placeID,rating', null, /a column named item; set data.columns: {item: NAME}/],
    ['user,item,mark', null, /no column named rating, but has "mark"; .* data.columns.* data.feedback/],
    ['user,item,rating', { rating: 'mark' }, /not a header with the columns that data.columns names/],
    ['user,item,rating', ['user', 'rating'], /data.columns must name user, item/],
    ['', ['user', 'item', '-', 'rating'], /has 3 columns, but data.columns lists 4/],
  ])('the header %j with data.columns %j is refused', async (header, columns, cause) => {
    expect(await refusalOf(readText(withValues(Number, [header]), { columns }))).toMatch(cause);
  });

  test.each([3, 4, 5])('a matrix of stars with %d columns and no header is refused', async (width) => {
    const random = new Random(width, 'matrix');
    const text = tableOf(range(30).map(() => range(width).map(() => 1 + random.below(5))));
    expect(await refusalOf(readText(text))).toContain('looks like a matrix');
  });

  test("between tabs, a name may begin with a quotation, as Last.fm's do", async () => {
    const rows = CLEAN.map(([user, item, stars]) => [user, '', `"weird" band ${item}`, stars]);
    const { dataset } = await readText(tableOf(rows, '\t'), { columns: ['user', '-', 'item', 'rating'] });
    expect(rowsOf(dataset).sort()).toEqual(rows.map(([user, , item, stars]) => [user, item, stars]).sort());
  });

  test("a column of titles is used only if they are the items', and not the reviews'", async () => {
    const titlesOf = async (title) => {
      const rows = CLEAN.map((row, at) => [...row, title(row[1], at)]);
      return (await readText(tableOf([['user,item,rating,title'], ...rows]))).dataset.titles;
    };
    expect(await titlesOf((item) => `Film ${item}`)).toEqual(clean.itemIds.map((item) => `Film ${item}`));
    expect(await titlesOf((_, at) => `Review ${at}`)).toEqual(clean.itemIds.map(() => ''));
  });

  test('latin1.csv is read in the encoding that is named', async () => {
    expect((await read('latin1.csv', { encoding: 'latin1' })).dataset.userIds).toHaveLength(20);
  });
});

describe('implicit feedback', () => {
  const likes = CLEAN.map(([user, item]) => [user, item, 1]).sort();
  const expectLikes = ({ dataset, notices }, expected = likes) => {
    expect([dataset.feedback, dataset.scale]).toEqual(['implicit', { min: 1, max: 1 }]);
    expect(rowsOf(dataset).sort()).toEqual(expected);
    expect(notices.at(-1)).toContain('implicit feedback');
  };

  test.each(['all-ones.csv', 'pairs-only.csv', 'play-counts-weight.dat'])('%s', async (name) => {
    expectLikes(await read(name));
  });

  test.each([
    [
      'pairs with no header',
      tableOf(
        CLEAN.map((row) => row.slice(0, 2)),
        '\t',
      ),
      {},
    ],
    ['pairs with times', withValues((_, at) => 1.5e9 + at, ['user,item,timestamp']), { split: 'time' }],
    ['small counts under their name', withValues(Number, ['user,song,play_count']), {}],
    ['truth values', withValues(() => 'True', ['user,item,liked']), {}],
    ['one value throughout', withValues(() => 5), {}],
    ['stars, when asked', withValues((stars) => stars - 1), { feedback: 'implicit' }],
    ['unnamed counts, when asked', withValues(longTail), { feedback: 'implicit' }],
    ['events, when asked', withValues(() => 'view', ['user,item,event']), { feedback: 'implicit' }],
  ])('%s', async (_, text, data) => {
    expectLikes(await readText(text, data));
  });

  test.each(['Not Found\nNot allowed\nTry again\n', 'user: A1\nitem: B1\nuser: A2\nitem: B2\n'])(
    '%j is no list of pairs',
    async (text) => {
      expect(await refusalOf(readText(text))).toContain('data.columns');
    },
  );

  test('a count of 0 is no like, and a user with only those is no peer', async () => {
    const inputs = await readText(`${withValues(Number, ['user,item,plays'])}1,99,0\n99,1,0\n`);
    expectLikes(inputs);
    expect([inputs.dataset.userIds.length, inputs.dataset.duplicates]).toEqual([20, 0]);
    expect(inputs.notices).toContainEqual(expect.stringContaining('left out 2 rows whose value is 0 or less'));
  });

  test.each([
    ['unnamed counts', withValues(longTail)],
    ['counts that are called ratings', withValues(longTail, ['user,item,rating'])],
    ['stars that are called weights', withValues(Number, ['user,item,weight'])],
  ])('%s need data.feedback', async (_, text) => {
    expect(await refusalOf(readText(text))).toMatch(/may be counts or ratings; set data.feedback/);
    expect((await readText(text, { feedback: 'ratings' })).dataset.feedback).toBe('ratings');
  });
});

describe('values that mean no rating', () => {
  test.each([
    ['long-99.csv', 99, 176, 'left out 64 rows'],
    ['zero-implicit.csv', 0, 98, 'on a scale of 5 to 10'],
  ])('%s loses its %d to data.unrated', async (name, mark, count, notice) => {
    const { dataset, notices } = await read(name, { unrated: [mark] });
    expect(rowsOf(dataset)).toHaveLength(count);
    expect(notices.join()).toContain(notice);
  });

  test('a 0 that counts as a rating is pointed out', async () => {
    expect((await read('zero-implicit.csv')).notices.join()).toMatch(/data.unrated: \[0\].* on a scale of 0 to 10/);
  });

  test.each([99, -1, -99, 55, 999])('%d among stars is refused, whether rare or common', async (mark) => {
    for (const isMarked of [(at) => at === 7, (at) => at % 6 === 0, (at) => at % 4 > 0]) {
      const text = withValues((stars, at) => (isMarked(at) ? mark : stars));
      expect(await refusalOf(readText(text))).toContain(`data.unrated: [${mark}]`);
      expect((await readText(text, { unrated: [mark] })).dataset.scale).toEqual({ min: 1, max: 5 });
      expect((await readText(text, { scale: { min: -99, max: 999 } })).dataset.feedback).toBe('ratings');
    }
  });

  test.each(['', 'NA', '?'])('%j can mean no rating', async (mark) => {
    const text = `user,item,rating\n1,99,${mark}\n${withValues(Number)}`;
    expect(await refusalOf(readText(text))).toMatch(/line 2: the rating .*data.unrated/);
    expect((await readText(text, { unrated: [mark] })).dataset.digest).toBe(clean.digest);
  });

  test.each([
    ['thumbs', (stars) => (stars > 2 ? 1 : -1)],
    ['fifths of 100', (stars) => stars * 20],
    ['mostly the top of 10', (stars, at) => (at === 0 ? 1 : 8 + (stars % 3))],
    ['around zero', (stars) => (stars - 3) * 50],
  ])('a scale of %s is no stray', async (_, value) => {
    expect((await readText(withValues(value))).dataset.feedback).toBe('ratings');
  });
});

describe('gzip and JSON Lines', () => {
  const lines = readFileSync(caseOf('reviews.jsonl'), 'utf8');

  test('both at once, found in a folder', async () => {
    const source = folderOf({ 'reviews.jsonl.gz': gzipSync(lines) });
    expect((await inputsOf({ data: { source } })).dataset.digest).toBe(clean.digest);
  });

  test('keys may come in any order, and long ids keep their digits', async () => {
    const text =
      '{"user":76561197970982479,"item":"a","stars":1}\n\n{"stars":2,"x":[{}],"item":"b","user":76561197970982479}\n{"user":76561197970982478,"item":"a","stars":3}\n';
    expect((await readText(text)).dataset.userIds).toEqual(['76561197970982478', '76561197970982479']);
  });

  test.each([
    ['a.gz', gzipSync(lines).subarray(0, 900), /a.gz: is cut short/],
    ['a.gz', lines, /a.gz: is not gzip/],
    ['a.tar.gz', gzipSync('u.data\0'), /is a .tar.gz archive/],
    ['a.json', lines.slice(0, -9), /line 240: .* is not a whole JSON object/],
    ['a.json', lines.replaceAll('"', "'"), /line 1: .* is not a whole JSON object/],
    ['a.json', lines.replaceAll('asin', 'thing'), /a column named item; set data.columns: {item: NAME}/],
    ['a.json', `${lines}{"asin":"B1","overall":1}\n`, /line 241: the user is empty/],
    ['a.json', '[1,2,3]\n[1,3,4]\n', /one object a line/],
    ['a.json', "{u'user': 1, u'item': 2}\n", /line 1: .* is not a whole JSON object/],
    ['a.json', JSON.stringify([{ user: 1 }], null, 2), /one object a line/],
  ])('a faulty %s is refused (%#)', async (name, content, cause) => {
    expect(await refusalOf(readText(content, {}, name))).toMatch(cause);
  });
});

describe('edge lists', () => {
  const withEdges = (file, seed = 1) => inputsOf({ seed, data: { users: 20 }, topology: { kind: 'edge-list', file } });

  test.each(['snap-from-zero.txt', 'count-first.edges'])('%s is a crawl, placed by the seed', async (name) => {
    const { edges, notices } = await withEdges(caseOf(name));
    expect(edges.toSorted((a, b) => a - b)).toEqual(range(20).flatMap((peer) => [peer, peer]));
    expect(notices.at(-1)).toMatch(/taken as a crawl .* 20 of its 20 edges/);
    expect((await withEdges(caseOf(name))).edges).toEqual(edges);
    expect((await withEdges(caseOf(name), 2)).edges).not.toEqual(edges);
  });

  test('graph.mtx is refused as Matrix Market', async () => {
    expect(await refusalOf(withEdges(caseOf('graph.mtx')))).toContain('Matrix Market');
  });

  test('friendships with users who have no ratings are left out and counted', async () => {
    const { edges, notices } = await withEdges(fileOf(tableOf(range(22).map((user) => [user + 1, user + 2]))));
    expect(edges).toEqual(range(19).flatMap((peer) => [peer, peer + 1]));
    expect(notices.join()).toMatch(/taken as a friendship graph.*left out 3 edges to users without ratings/);
  });
});

describe('traces', () => {
  const withTrace = (name) => inputsOf({ data: { source: caseOf('clean.csv') }, churn: { trace: caseOf(name) } });

  test.each([
    ['sessions.avt', '40 sessions', [1, 1, 0, 0, 0, 1, 1, 1, 1, 0]],
    ['sessions.csv', '20 sessions', [1, 1, 0, 0, 0, 0, 0, 0, 0, 0]],
  ])('%s holds %s', async (name, count, firstPeer) => {
    const { trace, notices } = await withTrace(name);
    expect(notices.join()).toContain(`${count} of 20 nodes, in rounds`);
    expect(onlineByRound(trace, 20, 10).map((online) => Number(online.includes(0)))).toEqual(firstPeer);
  });

  test('Unix times are scaled onto the run', async () => {
    const counts = onlineByRound((await withTrace('trace-unix-time.csv')).trace, 20, 30).map(({ length }) => length);
    expect(counts).toEqual(range(30).map((at) => 1 + Math.floor((at * 19) / 29)));
  });
});

describe("a guest's export", () => {
  const titles = ['Fargo (1996)', 'Heat (1995)', 'Star Wars: Episode IV - A New Hope (1977)'];
  const films = { name: 'films', itemIds: ['608', '6', '260'], titles, scale: { min: 0.5, max: 5 } };
  const match = async (path, options = {}) => matchGuest(films, await readGuestRatings(path, options));

  test("Letterboxd's is used as far as it matches, and a row with no rating is skipped", async () => {
    const text = `${readFileSync(caseOf('guest-newer-film.csv'))}2024-01-06,Heat,1995,x,\n`;
    const { ratings, leftOut } = await match(fileOf(text));
    expect(Object.fromEntries(ratings)).toEqual({ 0: 4.5, 1: 4, 2: 5 });
    expect(leftOut).toEqual(['line 4: "An Invented Sequel (2023)" is not among its rated films']);
  });

  test("IMDb's is refused once, with the scale that reads it", async () => {
    const path = caseOf('guest-out-of-ten.csv');
    expect(await refusalOf(match(path))).toMatch(/^[^\n]*--scale 1-10[^\n]*$/);
    expect([...(await match(path, { scale: '1-10' })).ratings.values()]).toEqual([4.5, 3.5]);
  });

  test('one in Latin-1 is refused with the option that reads it', async () => {
    const path = caseOf('guest-latin1.csv');
    expect(await refusalOf(match(path))).toContain('--encoding');
    expect((await match(path, { encoding: 'latin1' })).leftOut[0]).toContain('Café Inventé');
  });
});
