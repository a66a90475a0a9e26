import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { csvText } from '../../services/foundation/csv.js';
import { run, sweep } from '../../services/index.js';
import { EXPORT_FILES, folderSink } from '../../services/run/export/files.js';
import { scratch } from '../support/cli.js';
import { expectExportToMatch, readTable } from '../support/exports.js';
import { VirtualRelease } from '../support/virtual-release.js';

const SMALL = { rounds: 3, data: { users: 60, ratingsPerUser: 30 }, protocol: { k: 5 } };

async function exported(document) {
  const folder = scratch();
  const result = await run(document, { export: folder });
  return { folder, result, table: (file) => readTable(folder, file) };
}

describe('an export', () => {
  it('covers the peers that the result covers, and splits the ratings of all, over several pages', async () => {
    const { folder, result, table } = await exported({
      ...SMALL,
      data: { users: 1200, ratingsPerUser: 30 },
      protocol: { name: 'topk', k: 5, ttl: 1 },
      evaluation: { sample: 100, listLength: 5, relevantRating: 3 },
      churn: { exits: [{ round: 2, share: 0.1 }] },
      roles: { extra: { share: 0.05, users: false } },
    });
    expectExportToMatch(folder, result);
    const peers = table('peers.csv');
    expect(peers).toHaveLength(1200);
    expect(peers.filter(({ evaluated }) => evaluated === '1')).toHaveLength(result.final.evaluatedPeers);
    const linking = new Set(table('overlay.csv').map(({ from }) => from));
    expect(linking.size).toBe(result.final.online);
    expect(peers.filter(({ user, online }) => online === '0' && linking.has(user))).toEqual([]);
  });

  it("has the data's own ids, as text, and gives the same run when it is read again", async () => {
    const users = ['=1+1', "'=1+1", '@a,"b"', '-7', 'Zoë'];
    const rows = users.flatMap((user, at) =>
      [...'abcdefghij'].map((item, place) => [user, `+${item}`, 1 + ((at * place) % 5)]),
    );
    const source = join(scratch(), 'ratings.csv');
    writeFileSync(source, Papa.unparse([['user', 'item', 'rating'], ...rows]));
    const { folder, result, table } = await exported({ ...SMALL, data: { source } });
    expectExportToMatch(folder, result);
    expect(
      table('peers.csv')
        .map(({ user }) => user)
        .sort(),
    ).toEqual(["'=1+1", "''=1+1", `'@a,"b"`, '-7', 'Zoë'].sort());
    const cells = EXPORT_FILES.flatMap((file) => table(file).flatMap(Object.values));
    expect(cells.filter((cell) => /^[=+@]/.test(cell))).toEqual([]);
    const again = await run({ ...SMALL, data: { source: join(folder, 'train.csv'), test: join(folder, 'test.csv') } });
    expect(again.reference.biasMae).toBeCloseTo(result.reference.biasMae, 12);
  });

  it('never gives two ids the same cell', () => {
    const text = fc.string({ unit: fc.constantFrom(..."'=-1"), minLength: 1, maxLength: 3 });
    const cellOf = (id) => Papa.parse(csvText([[id]]), { delimiter: ',' }).data[0][0];
    fc.assert(
      fc.property(text, text, (a, b) => a === b || cellOf(a) !== cellOf(b)),
      { numRuns: 1000 },
    );
  });

  it('has no predictions for implicit feedback', async () => {
    const source = join((await exported(SMALL)).folder, 'train.csv');
    const { folder, result } = await exported({ ...SMALL, data: { source, feedback: 'implicit' } });
    expect(readFileSync(join(folder, 'predictions.csv'), 'utf8')).toBe('user,item,rating,predicted\n');
    expectExportToMatch(folder, result);
  });

  it('overwrites nothing, and leaves nothing of a run that was stopped', async () => {
    const [folder, stop] = [scratch(), new AbortController()];
    await run(SMALL, { export: folder, signal: stop.signal, onRound: () => stop.abort() });
    expect(readdirSync(folder)).toEqual([]);
    writeFileSync(join(folder, 'test.csv'), 'mine');
    await expect(run(SMALL, { export: folder })).rejects.toThrow(/already holds test.csv/);
    expect(readdirSync(folder)).toEqual(['test.csv']);
  });

  it('is written for each run of a sweep', async () => {
    const out = scratch();
    const { results } = await sweep({ ...SMALL, sweep: { seeds: 2 } }, { out, export: true });
    const folders = readdirSync(join(out, 'exports')).sort();
    expect(folders.map((name) => `${name}.json`)).toEqual(readdirSync(join(out, 'runs')).sort());
    for (const [place, name] of folders.entries()) expectExportToMatch(join(out, 'exports', name), results[place]);
  });

  it('stays on a release until its run is deleted, through a restart of the orchestrator', async () => {
    const release = await new VirtualRelease().start();
    await release.submit(SMALL, 'run', { exports: true });
    await release.untilRound(2);
    release.killOrchestrator();
    const result = await release.result();
    const { store } = release.archive;
    const pageAt = (place) => release.world.settled(store.exportPage('run', place));
    async function* pages() {
      for (let place = 0, page = await pageAt(0); page; page = await pageAt(++place)) yield page;
    }
    const folder = scratch();
    await folderSink(folder)(pages());
    expectExportToMatch(folder, result);
    await release.world.settled(release.archive.remove('run'));
    await expect(pageAt(0)).rejects.toThrow(/has no export/);
  });
});
