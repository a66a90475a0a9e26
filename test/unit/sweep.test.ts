import { expect, test } from 'vitest';
import { Registry } from '../../services/host/plugins/registry.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { ignoredSettings } from '../../services/sweep/ignored-settings.js';
import { planSweep } from '../../services/sweep/plan.js';

const plan = (document, setKeys) =>
  planSweep(document, async (each) => resolveExperiment(each, new Registry()), setKeys);

test('variants, varied values and seeds are crossed, on top of the other settings', async () => {
  const variants = { base: {}, static: { protocol: { name: 'topk' } }, dropped: null };
  const vary = { 'protocol.ttl': [1, 2], network: { loss: [0.1] } };
  const { runs } = await plan({ seed: 7, protocol: { k: 5 }, sweep: { variants, vary, seeds: 2 } });
  const seen = runs.map(({ experiment: { name, protocol, network, seed } }) =>
    [name, protocol.name, protocol.k, protocol.ttl, network.loss, seed].join(' '),
  );
  expect(seen).toEqual([
    'base community 5 1 0.1 7',
    'base community 5 1 0.1 8',
    'base community 5 2 0.1 7',
    'base community 5 2 0.1 8',
    'static topk 5 1 0.1 7',
    'static topk 5 1 0.1 8',
    'static topk 5 2 0.1 7',
    'static topk 5 2 0.1 8',
  ]);
});

test('a point may change one entry of a list without touching the other points', async () => {
  const sweep = { vary: { 'churn.kills.0.pods': [1, 2] }, seeds: [9] };
  const { runs } = await plan({ churn: { kills: [{ round: 3 }] }, sweep });
  expect(runs.map(({ experiment }) => [experiment.seed, experiment.churn.kills[0].pods])).toEqual([
    [9, 1],
    [9, 2],
  ]);
});

test.each([
  [{ seed: 3 }, /sweep\.seed: unknown setting/],
  [{ vary: { 'protocol.tll': [1] } }, /protocol\.tll: unknown setting/],
  [{ vary: { 'protocol.ttl': [1, 99] } }, /point "protocol\.ttl=99"/],
  [{ vary: { rounds: 3 } }, /sweep\.vary\.rounds: expected a list/],
  [{ vary: { rounds: [3, 3] } }, /are the same experiment/],
  [{ vary: { seed: [1, 2] } }, /sweep\.seeds/],
  [{ vary: { 'protocol.k': [1], protocol: { k: [2] } } }, /varied twice/],
  [{ vary: { rounds: [1] }, variants: { a: { rounds: 2 } } }, /sweep\.vary sets it too/],
  [{ variants: { a: { seed: 2 } } }, /sweep\.seeds/],
  [{ variants: { a: null } }, /all are left out/],
  [{ seeds: [1, 1] }, /listed twice/],
  [{ seeds: 1001, vary: { rounds: [1, 2] } }, /2,002 runs are above the limit of 2,000/],
])('the sweep %j is refused', async (sweep, cause) => {
  await expect(plan({ sweep })).rejects.toThrow(cause);
});

test('a --set that every point would replace is refused', async () => {
  await expect(plan({ rounds: 5, sweep: { vary: { rounds: [1, 2] } } }, ['rounds'])).rejects.toThrow(/--set rounds/);
  const { runs } = await plan({ rounds: 5, sweep: { variants: { a: {}, b: { rounds: 1 } } } }, ['rounds']);
  expect(runs.map(({ experiment }) => experiment.rounds)).toEqual([5, 1]);
});

test.each([
  [{}, { 'protocol.name': ['topk', 'referral'], 'protocol.ttl': [1, 2] }, [0, 0, 1, 1]],
  [{ protocol: { name: 'vicinity' } }, { 'protocol.ttl': [1, 2] }, [1, 1]],
  [
    { protocol: { name: 'referral' }, roles: { old: { share: 0.5, protocol: { name: 'topk' } } } },
    { 'protocol.ttl': [1, 2] },
    [0, 0],
  ],
  [{ topology: { kind: 'random' } }, { 'topology.alpha': [0.5, 1] }, [1, 1]],
  [{}, { 'topology.kind': ['plod', 'random'], 'topology.alpha': [0.5, 1] }, [0, 0, 1, 1]],
  [{}, { 'topology.rewire': [0.1, 0.2] }, [1, 1]],
  [{ data: { source: 'a.csv', test: 'b.csv' } }, { 'data.trainFraction': [0.5, 0.8] }, [1, 1]],
  [{}, { 'network.uploadKbps': [null, 100], 'network.queueKb': [1, 2] }, [1, 1, 0, 0]],
  [{}, { 'churn.downtimeRounds': [1, 2] }, [1, 1]],
  [{ churn: { kills: [{ round: 2 }] } }, { 'churn.downtimeRounds': [1, 2] }, [0, 0]],
  [{}, { 'churn.loseState': [true, false] }, [1, 1]],
  [{ churn: { sessions: {} } }, { 'churn.loseState': [true, false] }, [0, 0]],
  [{ topology: { kind: 'random', alpha: 1 } }, { rounds: [1, 2] }, [0, 0]],
])('with %j, varying %j gets a notice in just the runs that ignore it', async (base, vary, counts) => {
  const notices = ignoredSettings(await plan({ ...base, sweep: { vary } }), new Registry());
  expect(notices.map(({ length }) => length)).toEqual(counts);
  for (const notice of notices.flat()) expect(notice).toContain(Object.keys(vary).at(-1));
});
