import { truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ITEM_COLUMN, USER_COLUMN } from '../../services/data/columns.js';
import * as limits from '../../services/data/limits.js';
import { readTitles } from '../../services/data/ratings/titles.js';
import { readTable } from '../../services/data/table/read-table.js';
import { localFile, readTextFile } from '../../services/foundation/text-file.js';
import { decodeSubmission, encodeSubmission } from '../../services/orchestrator/submission.js';
import { datasetOf, fileOf, folderOf, inputsOf, refusalOf, rowsOf, tableOf, zipOf } from '../support/data-files.js';
import { movielens, u1 } from '../support/movielens.js';

const ROWS = [1, 2].flatMap((user) => [1, 2].map((item) => [user, item, user + item, 881250949]));
const TITLES = ['Café, Le (1990)', '"Live" at Noon: Two (1998)'];
const latin1 = (text) => Buffer.from(text, 'latin1');
const MOVIES_DAT = `1::${TITLES[0]}::Drama|War\n2::${TITLES[1]}::Musical\n`;
const LAYOUTS = {
  'ml-100k': {
    'u.data': tableOf(ROWS, '\t'),
    'u.item': latin1(`1|${TITLES[0]}|||0\n2|"""Live"" at Noon: Two (1998)"|||1\n`),
  },
  'ml-1m': { 'ratings.dat': tableOf(ROWS, '::'), 'movies.dat': latin1(MOVIES_DAT) },
  'ml-10m': { 'ratings.dat': tableOf(ROWS, '::'), 'movies.dat': MOVIES_DAT, 'tags.dat': '' },
  'ml-latest': {
    'ratings.csv': `userId,movieId,rating,timestamp\r\n${tableOf(ROWS)}`,
    'movies.csv': `movieId,title,genres\r\n1,"${TITLES[0]}",Drama|War\r\n2,"""Live"" at Noon: Two (1998)",Musical\r\n`,
    'links.csv': '',
  },
};
const titlesById = ({ itemIds, titles }) => Object.fromEntries(itemIds.map((id, item) => [id, titles[item]]));

describe.each(Object.entries(LAYOUTS))('the layout of %s', (_, files) => {
  const nested = Object.fromEntries(
    Object.entries(files).flatMap(([name, content]) => [
      [`set/${name}`, content],
      [`__MACOSX/set/._${name}`, '\0'],
    ]),
  );
  test.each(
    Object.entries({
      file: () => join(folderOf(files), Object.keys(files)[0]),
      folder: () => folderOf(files),
      'outer folder': () => folderOf(nested),
      zip: async () => fileOf(await zipOf(nested), 'set.ZIP'),
    }),
  )('loads from a %s, with titles', async (_, source) => {
    const dataset = await datasetOf({ source: await source() });
    expect(dataset.digest).toBe((await datasetOf({ source: fileOf(tableOf(ROWS)) })).digest);
    expect(titlesById(dataset)).toEqual({ 1: TITLES[0], 2: TITLES[1] });
  });
});

test('titles may be a column of the ratings', async () => {
  const dataset = await datasetOf({ source: fileOf('title,user,item,rating\nHeat,1,7,3\nFargo,1,8,4\nHeat,2,7,5\n') });
  expect(titlesById(dataset)).toEqual({ 7: 'Heat', 8: 'Fargo' });
});

test('a fault in the titles is reported, and the ratings still load', async () => {
  const source = folderOf({ 'ratings.csv': tableOf(ROWS), 'movies.csv': latin1('1,Café\n') });
  const { dataset, notes } = await inputsOf({ data: { source } });
  expect(dataset.titles).toEqual(['', '']);
  expect(notes).toContainEqual(expect.stringMatching(/^movies.csv: going on without titles: is not UTF-8/));
});

test("a folder's only table is its ratings", async () => {
  const source = folderOf({ 'README.txt': 'Hello', 'mine.tsv': tableOf(ROWS, '\t') });
  expect(rowsOf(await datasetOf({ source }))).toHaveLength(4);
});

test.each([
  [{ source: 'ml-100' }, /no such file or folder, nor one of synthetic, ml-100k/],
  [{ source: join(folderOf(), 'gone.csv') }, /gone.csv: no such file/],
  [{ source: folderOf() }, /holds no u.data/],
  [{ source: folderOf({ 'a.csv': '', 'b.csv': '' }) }, /several files .*a.csv, b.csv/],
  [{ source: fileOf('<html>', 'set.zip') }, /set.zip: is not a zip/],
  [{ source: fileOf(''), url: 'http://127.0.0.1/set.zip' }, /data.url needs one of ml-100k/],
  [{ source: fileOf(''), test: fileOf(''), split: 'time' }, /no effect beside data.test/],
])('a source that cannot serve is refused (%#)', async (data, cause) => {
  expect(await refusalOf(datasetOf(data))).toMatch(cause);
});

test('a damaged zip is refused, even where its rows still parse', async () => {
  const zip = await zipOf({ 'u.data': tableOf(ROWS) }, { compress: false });
  zip.write('5', zip.indexOf('2,881250949'));
  expect(await refusalOf(datasetOf({ source: fileOf(zip, 'set.zip') }))).toMatch(/set.zip\/u.data: is damaged/);
});

describe('limits', () => {
  const zipDeclaring = async (size) => {
    const zip = await zipOf({ 'u.data': tableOf(ROWS).repeat(100) });
    zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
    return fileOf(zip, 'set.zip');
  };

  test('a file above the limit is refused by its size', async () => {
    const source = fileOf('');
    truncateSync(source, limits.MAX_FILE_BYTES + 1);
    expect(await refusalOf(datasetOf({ source }))).toMatch(/larger than the limit of 2,147,483,648 bytes/);
  });

  test('a zip may expand neither past the limit nor past the size it declares', async () => {
    const [honest, lying] = await Promise.all([limits.MAX_FILE_BYTES + 1, 10].map(zipDeclaring));
    expect(await refusalOf(datasetOf({ source: honest }))).toMatch(/larger than the limit/);
    expect(await refusalOf(datasetOf({ source: lying }))).toMatch(/set.zip\/u.data: too many bytes/);
  });

  test('an endless line or quote is refused', async () => {
    const long = 2 * limits.MAX_ROW_CHARACTERS;
    expect(await refusalOf(datasetOf({ source: fileOf('x'.repeat(long)) }))).toMatch(/a line above the limit/);
    const source = fileOf(`1,1,1\n1,"2,1\n${'1,3,1\n'.repeat(long / 6)}`);
    expect(await refusalOf(datasetOf({ source }))).toMatch(/line 2: opens a quote/);
  });

  test('rows are counted, and so are the bytes of a file with no known size', async () => {
    const file = await localFile(fileOf('user,item\n1,1\n2,1\n3,1\n'));
    const form = { forms: [{ columns: [USER_COLUMN, ITEM_COLUMN], unnamedColumns: 2 }], maxRows: 2, maxBytes: 100 };
    expect(await refusalOf(readTable(file, form, () => () => {}))).toMatch(/line 4: is beyond the limit of 2 rows/);
    const piped = readTable({ ...file, size: 0 }, { ...form, maxBytes: 5 }, () => () => {});
    expect(await refusalOf(piped)).toMatch(/limit of 5 bytes/);
  });

  test('a whole text file is read up to its limit, without its byte-order mark', async () => {
    expect(await readTextFile(fileOf('\uFEFFé'), 5)).toBe('é');
    expect(await refusalOf(readTextFile(fileOf('abcdef'), 5))).toMatch(/limit of 5 bytes/);
    expect(await refusalOf(readTextFile(folderOf(), 2 ** 20))).toMatch(/is a folder/);
  });
});

describe.skipIf(!movielens)('real MovieLens', () => {
  test('u1.base and u1.test, with the titles beside them', async () => {
    const dataset = await datasetOf(u1);
    const counts = [dataset.userIds, dataset.itemIds, rowsOf(dataset, dataset.train), rowsOf(dataset, dataset.test)];
    expect(counts.map(({ length }) => length)).toEqual([943, 1682, 80_000, 20_000]);
    expect([dataset.scale, dataset.duplicates]).toEqual([{ min: 1, max: 5 }, 0]);
    expect(titlesById(dataset)[543]).toBe('Misérables, Les (1995)');
  });

  test('ml-latest-small', async () => {
    const dataset = await datasetOf({ source: join(movielens, 'ml-latest-small-2016') });
    expect([dataset.userIds.length, rowsOf(dataset).length, dataset.scale.min]).toEqual([671, 100_004, 0.5]);
    expect(titlesById(dataset)[2959]).toBe('Fight Club (1999)');
    expect(dataset.titles).not.toContain('');
  });

  test("ML-1M's titles", async () => {
    const titles = await readTitles({
      ...(await localFile(join(movielens, 'ml-1m', 'movies.dat'))),
      encoding: { name: 'latin1' },
    });
    expect([titles.size, titles.get('3952')]).toEqual([3883, 'Contender, The (2000)']);
  });
});

test('notices travel with an upload and name no folder, and one queued by 0.1.0 gets the fields that it lacks', async () => {
  const source = folderOf({
    'ratings.csv': tableOf(ROWS.map((row) => row.slice(0, 2))),
    'movies.csv': latin1('1,Café\n'),
  });
  const { notes, ...inputs } = await inputsOf({ data: { source } });
  const uploaded = (inputs) => decodeSubmission(encodeSubmission({ experiment: {}, inputs })).inputs;
  expect(uploaded(inputs)).toMatchObject({ notices: notes, dataset: { feedback: 'implicit' } });
  expect(notes.join()).not.toContain(dirname(source));
  const old = { ...inputs, notices: undefined, dataset: { ...inputs.dataset, feedback: undefined } };
  expect(uploaded(old)).toMatchObject({ notices: [], dataset: { feedback: 'ratings' } });
});
