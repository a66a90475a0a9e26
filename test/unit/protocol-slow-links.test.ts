import { describe, expect, test } from 'vitest';
import { Replies } from '../../services/protocols/parts/replies.js';
import { SeenSearches } from '../../services/protocols/search/seen-searches.js';
import { simulateHere } from '../support/simulate.js';

const SMALL = { data: { users: 50, ratingsPerUser: 40 }, evaluateEvery: 1000 };

async function run(name, document) {
  const { result, askAll } = await simulateHere({ ...SMALL, protocol: { name, k: 6 }, ...document });
  return { ...result, answers: await askAll() };
}

const neighboursOf = ({ answers }) => answers.map(({ neighbours }) => neighbours);

describe('when every reply comes after its timeout', () => {
  test.each([2, 4])('one top-k search at TTL %i finds what it finds with none late', async (ttl) => {
    const search = (latencyMs) =>
      run('topk', { rounds: 1, protocol: { name: 'topk', k: 6, ttl }, network: { latencyMs } });
    const [prompt, late] = [await search(10), await search(2000)];
    expect(late.final.timeouts).toBeGreaterThan(0);
    expect(neighboursOf(late)).toEqual(neighboursOf(prompt));
  });

  test.each(['topk', 'community', 'vicinity', 'referral'])('a %s peer learns to wait longer', async (name) => {
    const document = { rounds: 15, network: { latencyMs: 2000 } };
    const [prompt, late] = [await run(name, { rounds: 15 }), await run(name, document)];
    expect(late.final.timeouts).toBe(0);
    expect(late.final.recall).toBeGreaterThan(prompt.final.recall - 0.03);
  });
});

describe('when searches outlast many rounds', () => {
  const document = { schedule: 'clocks', roundSeconds: 0.2, rounds: 70, network: { latencyMs: 450 } };

  test.each(['flood', 'topk'])('%s finds what it finds in lockstep', async (name) => {
    expect(neighboursOf(await run(name, document))).toEqual(neighboursOf(await run(name, { rounds: 1 })));
  });

  test.each(['community', 'vicinity', 'referral'])('%s finds its neighbours', async (name) => {
    expect((await run(name, document)).final.recall).toBeGreaterThan(0.95);
  });
});

describe('on uplinks that a broadcast overfills', () => {
  const document = { schedule: 'clocks', rounds: 40, network: { latencyMs: 50, uploadKbps: 12, queueKb: 16 } };

  test.each(['flood', 'topk'])('%s keeps its links', async (name) => {
    const { topology, final } = await run(name, document);
    const kept = topology.before.filter(([a, b]) => topology.after.some(([c, d]) => a === c && b === d));
    expect(final.ledger.dropped).toBeGreaterThan(0);
    expect(kept.length).toBeGreaterThan(0.95 * topology.before.length);
    expect(topology.after.length).toBeLessThan(1.1 * topology.before.length);
  });

  test('the failure detector takes little of the link, and community keeps its neighbours', async () => {
    const { final, answers } = await run('community', document);
    const { Ping, Pong, Query } = final.ledger.byType;
    expect(final.ledger.dropped).toBeGreaterThan(0);
    expect(Ping.bytes + Pong.bytes).toBeLessThan(0.02 * Query.bytes);
    expect(answers.flatMap(({ neighbours }) => neighbours).length).toBeGreaterThan(0.95 * 6 * 50);
  });
});

test('a reply ends the oldest open wait for its sender, or else the latest that ran out', () => {
  const timers = [];
  const expectReply = (_, fire) => {
    const timer = { fire, cancel: () => Object.assign(timer, { cancelled: true }), cancelled: false };
    timers.push(timer);
    return timer;
  };
  const replies = new Replies({ round: 1, expectReply });
  for (let wait = 0; wait < 4; wait++) replies.expect(7, () => {});
  for (const { fire } of timers.slice(0, 2)) fire();
  const arrive = () => [replies.arrived(7), timers.map(({ cancelled }) => Number(cancelled)).join('')];
  expect([arrive(), arrive(), replies.graceRounds]).toEqual([['in time', '0010'], ['in time', '0011'], 0]);
  expect([arrive(), arrive(), arrive()]).toEqual([
    ['late', '0111'],
    ['late', '1111'],
    ['unasked', '1111'],
  ]);
  expect(replies.graceRounds).toBeGreaterThan(0);
});

test('a search is remembered until the second call to forget, unless all are over', () => {
  const seen = new SeenSearches();
  const states = () => [1, 2, 3].map((serial) => seen.get(serial));
  seen.add(1, 0);
  seen.add(2, 'b');
  seen.forget(false);
  seen.add(3, 'c');
  expect(states()).toEqual([0, 'b', 'c']);
  seen.forget(false);
  expect(states()).toEqual([undefined, undefined, 'c']);
  seen.add(1, 'a');
  seen.forget(true);
  expect(states()).toEqual([undefined, undefined, undefined]);
});
