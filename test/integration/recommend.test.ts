import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { recommend } from '../../services/index.js';
import { kindred, scratch, settings } from '../support/cli.js';
import { u1 } from '../support/movielens.js';

const SMALL = settings({ 'data.users': 200, rounds: 5 });

describe('kindred recommend', () => {
  it("lists a user's best items with the peers behind them, labelled as synthetic", async () => {
    const { items } = JSON.parse(
      (await kindred(['recommend', '--user', '7', '--top', '5', '--json', ...SMALL])).stdout,
    );
    expect(items).toHaveLength(5);
    for (const { votes, peers } of items) expect(Math.min(votes - 1, peers.length)).toBeGreaterThan(0);
    expect((await kindred(['recommend', '--user', '7', ...SMALL])).stdout).toMatch(/^Synthetic data/);
  });

  it('asks several users in one run of `best`, with --set on top, and gives each the list they get alone', async () => {
    const set = { 'data.users': 60, rounds: 3, 'protocol.name': 'topk' };
    const { stdout, stderr } = await kindred(['recommend', '--user', '9', '--user', '2', '--json', ...settings(set)]);
    const lists = JSON.parse(stdout);
    expect(stderr.match(/round 3\/3/g)).toHaveLength(1);
    expect(lists).toMatchObject(['9', '2'].map((user) => ({ user, protocol: 'topk', predictor: 'ridge' })));
    expect(lists[1]).toEqual(await recommend({ user: 2, set }));
  });

  it('shows no predicted rating for implicit feedback, and says when it falls back', async () => {
    const set = { 'data.users': 30, rounds: 1, 'data.feedback': 'implicit', 'network.loss': 1 };
    const { code, stdout } = await kindred(['recommend', '--user', '1', ...settings(set)]);
    expect([code, stdout.match(/ popular$/gm).length]).toEqual([0, 10]);
    expect(stdout).toMatch(/no similar peer.*popularity/);
    expect(stdout).not.toMatch(/predict/i);
  });

  it.each([
    [['--user', '1', '--user', 'nobody'], /no user "nobody"/],
    [['--user', '1,2'], /give --user once for each/],
    [[], /--user ID or --ratings FILE/],
    [['--ratings', 'missing.csv'], /missing.csv: no such file/],
  ])('refuses %j before any round', async (args, cause) => {
    const { code, stderr } = await kindred(['recommend', ...args, ...SMALL]);
    expect([code, stderr.includes('round')]).toEqual([2, false]);
    expect(stderr).toMatch(cause);
  });

  it("uses a guest's export on the scale and in the encoding named, and lists what it left out", async () => {
    const file = join(scratch(), 'mine.csv');
    writeFileSync(file, Buffer.from('item,rating\n1,10\n2,1\nCafé,7\n', 'latin1'));
    const options = ['--ratings', file, '--scale', '1-10', '--encoding', 'latin1'];
    const { stdout } = await kindred(['recommend', ...options, ...SMALL]);
    expect(stdout).toMatch(/Used 2 of 3 ratings, rescaled to 1 to 5\nLeft out:\n {2}line 4: "Café"/);
  });

  it.skipIf(!u1)("finds films by title for someone's own ratings", async () => {
    const file = join(scratch(), 'mine.csv');
    const rows = [
      'title,rating',
      'Star Wars,5',
      'Empire Strikes Back,5',
      'Return of the Jedi,5',
      'Liar Liar,1',
      'Evita,2',
      'Scream,2',
    ];
    writeFileSync(file, rows.join('\n').replace('Empire', 'The Empire'));
    const experiment = settings({ data: u1, rounds: 10, 'protocol.name': 'referral' });
    const { items } = JSON.parse((await kindred(['recommend', '--ratings', file, '--json', ...experiment])).stdout);
    expect(items).toHaveLength(10);
    for (const { title } of items) expect(title).toMatch(/^(?!Star Wars|Evita).+ \(\d{4}\)/);
  });
});

describe('a list that falls back on popularity', () => {
  /** Users a and b agree, and b has one more item. The others share no item with them, and like p and then q most. */
  const RATINGS = {
    a: { x: 5, y: 1, z: 4 },
    b: { x: 5, y: 1, z: 4, w: 5 },
    c: { p: 5, q: 5, r: 1 },
    d: { p: 5, q: 4, r: 1 },
    e: { p: 4, q: 5, r: 2 },
    f: { p: 4, r: 1 },
    loner: { p: 1 },
  };

  function experiment(more = {}) {
    const folder = scratch();
    const write = (name, rows) => {
      writeFileSync(join(folder, name), ['user,item,rating', ...rows].join('\n'));
      return join(folder, name);
    };
    const rows = Object.entries(RATINGS).flatMap(([user, own]) => Object.entries(own).map((row) => `${user},${row}`));
    // Only test ratings like r, so it must never be listed.
    const test = write('test.csv', ['a,r,5', 'b,r,5', 'loner,r,5']);
    const system = { similarity: { name: 'pearson' }, predictor: { name: 'resnick' }, protocol: { name: 'topk' } };
    const data = { source: write('train.csv', rows), test };
    return { rounds: 2, data, ...system, ranker: { name: 'predicted' }, ...more };
  }

  const outline = ({ fallback, items }) => [fallback, ...items.map(({ item, source }) => `${item} ${source}`)];

  it('fills a short list, and replaces that of a user with no similar peer, from training ratings alone', async () => {
    const lists = await recommend(experiment(), { users: ['a', 'loner', 'a'], top: 3 });
    expect(lists.map(outline)).toEqual([
      ['short-list', 'w peers', 'p popularity', 'q popularity'],
      ['no-similar-peer', 'q popularity', 'x popularity', 'z popularity'],
      ['short-list', 'w peers', 'p popularity', 'q popularity'],
    ]);
    for (const { rating } of lists.flatMap(({ items }) => items)) expect(rating).toBeGreaterThan(1);
  });

  it('answers for a user who is offline, and for a guest when everyone is', async () => {
    const deserted = experiment({ churn: { exits: [{ round: 2, share: 1 }] } });
    const user = await recommend(deserted, { user: 'a', top: 2 });
    const guest = await recommend(deserted, { ratings: { p: 5, y: 1 }, top: 2 });
    expect([outline(user), outline(guest), guest.user]).toEqual([
      ['offline', 'p popularity', 'q popularity'],
      ['no-similar-peer', 'q popularity', 'x popularity'],
      null,
    ]);
  });
});
