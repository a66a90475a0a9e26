import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectedSize } from '../../services/data/expected-size.js';
import { MIB } from '../../services/foundation/memory.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { fitting } from '../../services/run/memory.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { kindred, scratch, settings } from '../support/cli.js';

const DEFAULT_CHART = { on: 'cluster', orchestrator: 2048 * MIB, pod: 512 * MIB };
const resolved = (document) => resolveExperiment(document, new Registry());
const refusalOf = (document, room) =>
  fitting(resolved(document), room).then(
    () => undefined,
    (error) => error.message,
  );

describe('a run that cannot fit in memory', () => {
  it('is refused by the default chart from 100,000 users, with values that would each make it fit', async () => {
    expect(await refusalOf({ data: { users: 10_000 } }, DEFAULT_CHART)).toBeUndefined();
    const data = { users: 100_000 };
    const refusal = await refusalOf({ data }, DEFAULT_CHART);
    const [mib, users] = [/peer.resources.limits.memory to (\d+)Mi/, /data.users to (\d+)/].map((value) =>
      Number(value.exec(refusal)[1]),
    );
    expect(await refusalOf({ data }, { ...DEFAULT_CHART, pod: mib * MIB })).toBeUndefined();
    expect(await refusalOf({ data: { users } }, DEFAULT_CHART)).toBeUndefined();
  });

  it.each([
    ['sim', { KINDRED_MEMORY_MIB: '4000' }, /the simulator would need about/],
    ['sim', { KINDRED_MEMORY_MIB: '900000', NODE_OPTIONS: '--max-old-space-size=200' }, /raise --max-old-space-size/],
    ['local', { KINDRED_MEMORY_MIB: '4000' }, /this machine would need about/],
  ])('is refused on %s under %j, before its data is generated', async (on, env, cause) => {
    const { code, stderr } = await kindred(['run', '--on', on, ...settings({ 'data.users': 1_000_000 })], { env });
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(stderr).not.toContain('generating');
  });

  it("is known from a file's size and first rows", async () => {
    const source = join(scratch(), 'ratings.csv');
    writeFileSync(source, Array.from({ length: 50_000 }, (_, row) => `${10_000 + row},${row % 9},4\r\n`).join(''));
    expect((await expectedSize(resolved({ data: { source } }).data)).ratings / 50_000).toBeCloseTo(1, 2);
  });
});
