import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'vitest';
import { Random } from '../../services/foundation/random.js';
import { range } from '../../services/foundation/range.js';
import { scratch } from '../support/cli.js';
import { u1 } from '../support/movielens.js';
import { medians, report, timeCommand, timeRun } from './measure.js';

it('start', async () => {
  report('--help', await medians(async () => ({ seconds: (await timeCommand(['--help'])).seconds })));
  report('default run', await medians(async () => (await timeRun({})).figures));
});

it('flood', async () => {
  const yardstick = {
    rounds: 1,
    data: u1 ?? {},
    protocol: { name: 'topk', k: 10, ttl: 15 },
    network: { latencyMs: 55, jitterMs: 45 },
  };
  const measure = async () => {
    const { result, figures } = await timeRun(yardstick);
    const { messages } = result.final;
    return { messagesPerSecond: messages / figures.protocolSeconds, messages, ...figures };
  };
  report(`flood yardstick on ${u1 ? 'u1' : 'synthetic data'}`, await medians(measure));
});

it.each([
  ['no latency', {}],
  ['wide-area latency', { latencyMatrix: 'synthetic' }],
])('clocks against rounds, with %s', async (name, network) => {
  const measure = async () => {
    const [rounds, clocks] = [await timeRun({ network }), await timeRun({ network, schedule: 'clocks' })];
    const ratioOf = (figure) => clocks.figures[figure] / rounds.figures[figure];
    return {
      whole: ratioOf('seconds'),
      protocol: ratioOf('protocolSeconds'),
      messages: clocks.result.final.messages / rounds.result.final.messages,
    };
  };
  report(`the default run on clocks over that in rounds, with ${name}`, await medians(measure));
});

it('load', async () => {
  const file = join(scratch(), 'ratings.dat');
  const [descriptor, random] = [openSync(file, 'w'), new Random(1, 'bench')];
  for (const user of range(100_000)) {
    const row = (place) =>
      `${user}::${100 * place + random.below(100)}::${(1 + random.below(10)) / 2}::${1e9 + user}\n`;
    writeSync(descriptor, range(100).map(row).join(''));
  }
  closeSync(descriptor);
  const experiment = {
    rounds: 1,
    data: { source: file },
    protocol: { name: 'topk', ttl: 1 },
    evaluation: { sample: 2 },
  };
  const measure = async () => {
    const { result, figures } = await timeRun(experiment);
    return {
      loadSeconds: result.timing.totalSeconds - figures.protocolSeconds - figures.evaluationSeconds,
      peakMB: figures.peakMB,
    };
  };
  report('10,000,000 synthetic ratings in a file', await medians(measure));
});

it('scale', async () => {
  const measure = async (users) => {
    const { result, figures } = await timeRun({ 'data.users': users, 'protocol.name': 'referral' });
    return { ...figures, recallError: result.final.recallError };
  };
  const [small, large] = [await medians(() => measure(10_000)), await measure(100_000)];
  report('referral, 10,000 synthetic peers', small);
  report('referral, 100,000 synthetic peers', large);
  report('growth', { time: large.seconds / small.seconds, memory: large.peakMB / small.peakMB });
});
