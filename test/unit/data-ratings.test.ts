import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forEachPlainRow, SEPARATORS, splitRows } from '../../services/data/table/split-rows.js';
import { datasetOf, fileOf, inputsOf, refusalOf, rowsOf, tableOf } from '../support/data-files.js';

const HEADER = ['userId', 'movieId', 'rating', 'timestamp'];
const ROWS = [1, 2, 10].flatMap((user) =>
  [7, 31, 1042, 100000].map((item) => [user, item, ((user + item) % 9) / 2 - 1, 1260759144 + user * item]),
);
const WITH_HEADER = [HEADER, ...ROWS];
const CSV = tableOf(WITH_HEADER);
const mapCells = (rows, change) => rows.map((row) => row.map(change));
const numbered = (rows, label = (at) => at) => rows.map((row, at) => [label(at), ...row]);
const inQuotes = (cell) => `"${cell}"`;
const withoutTimes = (rows) => rows.map((row) => row.slice(0, 3));
const read = (text, data = {}) => datasetOf({ source: fileOf(text), ...data });

describe('a file as people save it gives the clean result', () => {
  test('the clean file holds its rows', async () => {
    const expected = ROWS.map(([user, item, rating]) => [`${user}`, `${item}`, rating]);
    expect(rowsOf(await read(CSV)).sort()).toEqual(expected.sort());
  });

  test.each(
    Object.entries({
      'no header': tableOf(ROWS),
      'three columns': tableOf(withoutTimes(ROWS)),
      tabs: tableOf(ROWS, '\t'),
      'double colons': tableOf(ROWS, '::'),
      bars: tableOf(WITH_HEADER, '|'),
      'aligned with spaces': tableOf(
        mapCells(WITH_HEADER, (cell) => `${cell}`.padStart(12)),
        ' ',
      ),
      'semicolons and decimal commas': tableOf(ROWS, ';').replaceAll('.', ','),
      'quoted decimal commas': tableOf(mapCells(WITH_HEADER, inQuotes)).replaceAll('.', ','),
      'a space before each quote': tableOf(mapCells(WITH_HEADER, inQuotes), ', '),
      'columns reversed': tableOf(WITH_HEADER.map((row) => row.toReversed())),
      'rows reversed': tableOf(ROWS.toReversed()),
      'other names': tableOf([['Customer ID', 'PRODUCT_ID', 'Stars (1-5)', 'Date'], ...ROWS]),
      "RecBole's names": tableOf(
        [['user_id:token', 'item_id:token', 'rating:float', 'timestamp:float'], ...ROWS],
        '\t',
      ),
      'a byte-order mark and CRLF': `\uFEFF${CSV.replaceAll('\n', '\r\n')}`,
      'CR alone': CSV.replaceAll('\n', '\r'),
      'blank rows': `\n${CSV.replaceAll('\n', '\n \n,,,\n')}`,
      'a title above the header': `"Our ratings, 2024",,,\nsep=,\n${CSV}`,
      'a title and no header': `Ratings of March, by user\n\n${tableOf(ROWS, '\t')}`,
      'a title among spaces': `Ratings that we took in 2024\n${tableOf(ROWS, ' ')}`,
      'a title as wide as the rows': `Ratings export 2024\n${tableOf(withoutTimes(ROWS), ' ')}`,
      comments: `# 12" singles\n#exported today\n${tableOf(ROWS)}# the end\n`,
      'a header in a comment': `# ${tableOf(
        WITH_HEADER.map((row) => row.toReversed()),
        ' ',
      )}`,
      'a code fence': `\`\`\`csv\n${CSV}\`\`\`\n`,
      'empty columns at the end': CSV.replaceAll('\n', ',,\n'),
      'empty columns at the start': tableOf(numbered(WITH_HEADER, () => '')),
      "pandas' index": tableOf([['', ...HEADER], ...numbered(ROWS)]),
      "pandas' shuffled index, and no header": tableOf(numbered(ROWS, (at) => (at * 5) % 12)),
      "pandas' column numbers": tableOf([[0, 1, 2, 3], ...ROWS]),
      "pandas' index and column numbers": tableOf([['', 0, 1, 2], ...numbered(withoutTimes(ROWS))]),
      "R's row names": tableOf([HEADER.map(inQuotes), ...numbered(ROWS, inQuotes)], ' '),
      "R's row names and empty columns": tableOf([HEADER, ...numbered(ROWS)]).replaceAll('\n', ',,\n'),
      "R's column names": tableOf([['V1', 'V2', 'V3', 'V4'], ...ROWS]),
      "R's row and column names": tableOf([['V1', 'V2', 'V3'], ...numbered(withoutTimes(ROWS), inQuotes)], ' '),
      "R's round numbers": CSV.replaceAll(',100000,', ',1e+05,'),
      'ids as floats': tableOf(mapCells(ROWS, (cell) => cell.toFixed(1))),
      "NumPy's exponents": tableOf(
        mapCells(ROWS, (cell) => cell.toExponential(18)),
        ' ',
      ),
      'grouped thousands': tableOf(ROWS, '\t').replace('1042', '1,042'),
      'reviews over several lines': tableOf([[...HEADER, 'review'], ...ROWS.map((row) => [...row, '"a, ""b""\n# c"'])]),
    }),
  )('%s', async (_, text) => {
    const [clean, saved] = await Promise.all([read(CSV), read(text)]);
    expect([saved.digest, saved.userIds, saved.itemIds]).toEqual([clean.digest, clean.userIds, clean.itemIds]);
  });

  test('any text ids, scale, column order and separator come back as written', async () => {
    const id = fc.stringMatching(/^[a-z][a-zé,;:" |]{0,6}z$/);
    const rating = fc.integer({ min: -1000, max: 1000 }).map((hundredths) => hundredths / 100);
    const ids = fc.uniqueArray(id, { minLength: 2, maxLength: 4 });
    const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
    const separators = fc.constantFrom(',', ';', '\t', '|');
    await fc.assert(
      fc.asyncProperty(
        ids,
        ids,
        fc.infiniteStream(rating),
        order,
        separators,
        async (users, items, ratings, at, by) => {
          const rows = users.flatMap((user) => items.map((item) => [user, item, ratings.next().value]));
          const escaped = mapCells([HEADER, ...rows], (cell) => inQuotes(`${cell}`.replaceAll('"', '""')));
          const dataset = await read(
            tableOf(
              escaped.map((row) => at.map((column) => row[column])),
              by,
            ),
          );
          expect(new Set(rowsOf(dataset))).toEqual(new Set(rows));
        },
      ),
    );
  });

  test('a first row that only begins like column numbers is data', async () => {
    expect(rowsOf(await read('0,1,2,881250949\n0,2,3,881250950\n1,1,3,881250951\n'))).toHaveLength(3);
  });

  test('text with no quote is cut as the CSV parser cuts it', () => {
    const text = fc.array(fc.constantFrom(...SEPARATORS, ':', '\n', 'a', '12')).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, fc.constantFrom(...SEPARATORS), (text, separator) => {
        const rows = [];
        forEachPlainRow(text, separator, (cells) => rows.push([...cells]));
        expect(rows).toEqual(splitRows(text, separator).rows);
      }),
    );
  });

  test('ids may all begin with #', async () => {
    expect((await read('#1,a,1\n#1,b,2\n#2,a,3\n')).userIds).toEqual(['#1', '#2']);
  });

  test('a skipped title and ids that look alike are reported', async () => {
    const { notes } = await inputsOf({ data: { source: fileOf('Export\nann,a,1\nann,b,2\nAnn,a,3\n') } });
    expect(notes).toContain('table.txt: skipped above the table: "Export"');
    expect(notes).toContainEqual(expect.stringContaining('"ann" and "Ann"'));
  });
});

describe('a bad or ambiguous file is refused by file, line and cause', () => {
  const good = '1,7,3\n1,8,4\n2,7,5\n';
  test.each([
    [`${good}2,8,n/a\n`, /line 4: the rating "n\/a" is not a number/],
    [`${good}\n2,8,0x10\n`, /line 5: the rating "0x10"/],
    [`2,8,good\n${good}`, /line 1: the rating "good"/],
    [`2,8\n${good}`, /line 1: .* 2 of 3 columns/],
    [`ann,heat\nbob,heat,3\nbob,fargo,2\n`, /line 1: "ann,heat" has 2 of 3 columns/],
    [`${good}2,,4\n`, /line 4: the item is empty/],
    [`${good}NA,8,4\n`, /line 4: the user "NA" marks a missing value/],
    [`${good}#N/A,8,4\n`, /line 4: the user "#N\/A"/],
    [`${good}2,8,3,5\n`, /line 4: .* 4 columns/],
    [`2,8,3,5\n${good}`, /line 1: .* 4 columns/],
    ['user,item,rating\n1,7,3,5\n1,8,4,0\n2,7,2,5\n', /line 2: .* 4 columns/],
    ['1,7,3,5\n1,8,4,0\n2,7,2,5\n', /line 1: .* decimal comma/],
    [`${good}2,"8,4\n3,7,1\n`, /line 4: opens a quote that is never closed/],
    [`${good}2,"8"x,4\n`, /line 4: has a stray quote/],
    [`${good}2,9.78031E+12,4\n`, /line 4: .* has lost digits/],
    [`${good}2,1.000,4\n`, /line 4: .* decimals or thousands/],
    [`${good}#2,8,4\n`, /line 4: .* may be data or begin a comment/],
    ['1;7;1,234\n1;8;12\n2;7;5\n', /line 1: .* decimals or thousands/],
    ['1;7;2,5\n1;8;1.234\n2;7;5\n', /line 2: .* decimals or thousands/],
    ['1,7,881250949,3\n1,8,881250950,4\n', /line 1: .* is not a row of user, item, rating; set data.columns/],
    [`0,1,2\n${good}`, /line 1: .* pandas' column numbers/],
    [tableOf(numbered(withoutTimes(ROWS))), /line 1: the rating may be in column 3 or in another/],
    [`thing,user,rating\n${good}`, /line 1: .* a column named item/],
    ['user,item,rating,Rating\n1,7,3,4\n', /line 1: two columns are named "rating"/],
    [`${good}user,item,rating\n${good}`, /line 4: is a header among the data/],
    ['1 7 8 9\n2 7 8 9 10\n3 7 8 9 10 11\n', /line 1: has rows of many lengths/],
    ['user,item,rating\n', /has no rows below its header/],
    ['', /has no rows/],
    [Buffer.from(`${good}zoë,8,4\n`, 'latin1'), /is not UTF-8/],
    [Buffer.from(good, 'utf16le'), /is not UTF-8/],
    ['1,7,3\n1,8,4\n', /has only one user/],
    ['1,7,3\n2,8,4\n', /leaves no test rating/],
  ])('%j', async (text, cause) => {
    const message = await refusalOf(read(text));
    expect(message).toMatch(cause);
    expect(message).toContain('table.txt');
  });

  test('three decimals after a comma are read once another rating shows it to be the decimal mark', async () => {
    expect(rowsOf(await read('1;7;1,234\n1;8;2,5\n2;7;5\n'))).toContainEqual(['1', '7', 1.234]);
  });

  test('a rating outside data.scale', async () => {
    expect(await refusalOf(read(good, { scale: { min: 1, max: 4 } }))).toMatch(/line 3: .* outside data.scale/);
  });

  test('line numbers hold through a long file with CRLF and quoted line ends', async () => {
    const rows = Array.from({ length: 20_000 }, (_, at) => `${at % 50},${at},3,"é\r\n\r\nb"\r\n`).join('');
    const text = `user,item,rating,review\r\n${rows}`;
    expect(rowsOf(await read(text))).toHaveLength(20_000);
    expect(await refusalOf(read(`${text}1,1,x,\r\n`))).toContain('line 60002:');
  });

  test('any text is read or refused, and never crashes the reader', async () => {
    const piece = fc.constantFrom(...'1 2 3.5 a # " , ; :: user item rating'.split(' '), ' ', '\t', '\n', '\n1,2,3\n');
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 20, size: 'max' }), async (pieces) => {
        const outcome = await read(pieces.join('')).then(
          () => 'read',
          (error) => (error.name === 'InputError' && !/undefined|NaN/.test(error.message) ? 'refused' : error),
        );
        expect(['read', 'refused']).toContain(outcome);
      }),
      { numRuns: 500 },
    );
  });
});

describe('repeated pairs', () => {
  test('the last row wins, and the others are counted', async () => {
    const dataset = await read('1,7,1\n1,8,4\n2,7,5\n1,7,2\n1.0,7,3\n');
    expect(rowsOf(dataset).sort()).toEqual([
      ['1', '7', 3],
      ['1', '8', 4],
      ['2', '7', 5],
    ]);
    expect(dataset.duplicates).toBe(2);
  });

  test('a pair in both files stays in training only, and is reported', async () => {
    const data = { source: fileOf('1,7,1\n2,7,5\n'), test: fileOf('1,7,4\n1,8,2\n1,8,3\n') };
    const { dataset, notes } = await inputsOf({ data });
    expect(rowsOf(dataset, dataset.train)).toEqual([
      ['1', '7', 1],
      ['2', '7', 5],
    ]);
    expect(rowsOf(dataset, dataset.test)).toEqual([['1', '8', 3]]);
    expect(dataset.duplicates).toBe(2);
    expect(notes.join()).toMatch(/left out 1 row whose \(user, item\) pair is also in/);
  });

  test('a test file that lies wholly within the training file is refused', async () => {
    expect(await refusalOf(read(CSV, { test: fileOf(tableOf(ROWS.slice(0, 3))) }))).toMatch(/every .* pair is also in/);
  });
});
