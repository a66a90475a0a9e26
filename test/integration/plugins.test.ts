import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { expectAgreement, simulated } from '../support/agreement.js';
import { kindred, scratch, settings } from '../support/cli.js';
import { needsNats } from '../support/nats.js';

const SMALL = { 'data.users': 30, rounds: 3, pods: 2, deadlineSeconds: 1, 'protocol.ttl': 1 };

function pluginFile(source) {
  const file = join(scratch(), 'mine.mjs');
  writeFileSync(file, source);
  return file;
}

const protocolWith = (methods) => `export default { kind: 'protocol', name: 'mine', schema: 'message Hi {}',
  create: (peer) => ({ act() {}, receive() {}, held: () => [], ${methods} }) };`;
const predictorWith = (body) =>
  `export default { kind: 'predictor', name: 'mine', uses: 'held', predict(knowledge, items) { ${body} } };`;

describe.each(['sim', 'local'])('a plug-in --on %s', (on) => {
  if (on === 'local') beforeEach(needsNats);

  async function runWith(kind, source, more = {}) {
    const experiment = settings({ ...SMALL, [`${kind}.name`]: 'mine', ...more });
    const { code, stdout } = await kindred([
      'run',
      '--json',
      '--on',
      on,
      '--plugin',
      pluginFile(source),
      ...experiment,
    ]);
    return { code, ...JSON.parse(stdout) };
  }

  it.each(['act', 'async act'])(
    'that throws in %s fails the run with its stack, and keeps the rounds before',
    async (act) => {
      const result = await runWith(
        'protocol',
        protocolWith(`${act}() { if (peer.round === 2) throw new Error('boom'); }`),
      );
      expect([result.code, result.status, result.rounds.length]).toEqual([1, 'failed', 1]);
      expect(result.error).toMatch(/boom\n.*mine\.mjs:2/);
    },
  );

  it.each([
    ['loops', 'protocol', protocolWith('act() { for (;;); }')],
    [
      'never stops talking',
      'protocol',
      protocolWith(`act() { peer.send(peer.links[0], { type: 'Hi' }); }, receive(from, hi) { peer.send(from, hi); }`),
    ],
    ['loops in a prediction', 'predictor', predictorWith('for (;;);')],
  ])('that %s times out', async (_, kind, source) => {
    expect(await runWith(kind, source)).toMatchObject({
      code: 1,
      status: 'failed',
      error: expect.stringContaining('timed out'),
    });
  });

  it('that throws when it is given all profiles fails the run with its stack', async () => {
    const { error } = await runWith('predictor', predictorWith('throw new Error("boom");'), {
      'evaluation.allProfiles': true,
    });
    expect(error).toMatch(/boom\n.*mine\.mjs:1/);
  });

  it('can be a predictor, and may print without spoiling --json', async () => {
    const { final } = await runWith(
      'predictor',
      predictorWith('console.log("hi"); return items.map(() => knowledge.profile.mean);'),
    );
    expect(final.mae).toBeCloseTo(final.userMeanMae, 12);
  });
});

describe('the example plug-ins run unchanged in the simulator and on real pods:', () => {
  beforeEach(needsNats);

  async function onBoth(name, more) {
    const plugin = ['--plugin', packagePath('deploy', 'plugins', `${name}.mjs`)];
    const experiment = { 'data.users': 150, rounds: 15, pods: 2, 'protocol.name': name, ...more };
    const [real, simulation] = [
      await simulated(experiment, ...plugin, '--on', 'local'),
      await simulated(experiment, ...plugin),
    ];
    expectAgreement(real, simulation);
    return [real.final, simulation.final];
  }

  it('introductions', async () => {
    const [real] = await onBoth('introductions');
    expect(real.recall).toBeGreaterThan(0.5);
  });

  it('item-means, whose floats are the same to the last bit', async () => {
    const [real, { mae, ndcgAtN, bytes, counters }] = await onBoth('item-means', { rounds: 8 });
    expect(real).toMatchObject({ mae, ndcgAtN, bytes, counters, recall: null });
    expect(ndcgAtN).toBeGreaterThan(0);
  });

  it('deaf, as a role', async () => {
    const roles = { deaf: { share: 0.333, protocol: { name: 'deaf' } }, spare: { share: 0.1, users: false } };
    const [real, { counters }] = await onBoth('deaf', { rounds: 6, 'protocol.name': 'referral', roles });
    expect(real).toMatchObject({ counters, online: 165 });
    expect(counters.ignored).toBeGreaterThan(0);
  });
});

describe('code', () => {
  it.each([
    ['export default {', /SyntaxError.*node --check/],
    [protocolWith('').replace('create:', 'sampling: 10, create:'), /expected a function.*sampling/s],
    ['export default 1', /no protocol, similarity, predictor or ranker/],
  ])('that is no plug-in is refused with the cause (%#)', async (source, cause) => {
    expect(await kindred(['run', '--plugin', pluginFile(source)])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(cause),
    });
  });

  it('is never loaded because an experiment names it', async () => {
    const marker = join(scratch(), 'ran');
    const file = pluginFile(`(await import('node:fs')).writeFileSync(${JSON.stringify(marker)}, '');`);
    for (const key of ['protocol.name', 'predictor.name', 'plugin']) {
      expect((await kindred(['run', ...settings({ [key]: file })])).code).toBe(2);
    }
    expect(existsSync(marker)).toBe(false);
  });
});
