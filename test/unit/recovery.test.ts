import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withRecovery } from '../../services/run/recovery.js';
import { simulateHere } from '../support/simulate.js';

const event = (kind, round, more = {}) => ({ kind, round, planned: true, peers: 10, pods: [], ...more });
const kill = (round, ...pods) => event('pod-kill', round, { pods });
const podReturn = (round, ...pods) => event('pod-return', round, { pods });
const cost = (rounds) => ({ rounds, messages: 100 * rounds });

function judge(recalls, events, { exits = [], partitions = [] } = {}) {
  const rounds = recalls.map((recall, place) => ({ round: place + 1, recall, messages: 100 * (place + 1) }));
  return withRecovery(events, rounds, { churn: { exits }, network: { partitions } });
}
const outcomes = (...history) => judge(...history).map(({ recovery }) => recovery);

describe('recovery', () => {
  const crowd = [event('flash-crowd', 4)];

  it.each([
    ['a lasting return', [0.9, 0.9, 0.9, 0.5, 0.8, 0.87, 0.9], cost(3)],
    ['no loss at all', [0.9, 0.9, 0.9, 0.9, 0.9], cost(1)],
    ['a relapse', [0.9, 0.9, 0.9, 0.9, 0.9, 0.5, 0.9, 0.9], cost(4)],
    ['noise that is no relapse', [0.9, 0.9, 0.9, 0.8, 0.9, 0.9, 0.87, 0.9], cost(2)],
    ['a small loss that comes late', [0.99, 0.99, 0.99, 0.99, 0.99, 0.95, 0.95, 0.95], 'not recovered'],
    ['a fall from a low level', [0.066, 0.066, 0.066, 0.017, 0.017, 0.017], 'not recovered'],
    ['a small loss that stays', [0.99, 0.99, 0.99, 0.95, 0.95, 0.95], 'not recovered'],
    ['a level that was still climbing', [0.3, 0.5, 0.7, 0.6, 0.8, 0.9], 'not measured'],
    ['too short a level', [null, 0.9, 0.9, 0.5, 0.9, 0.9], 'not measured'],
    ['a level of nothing', [0, 0, 0, 0, 0, 0], 'not measured'],
    ['a return in the last reading alone', [0.9, 0.9, 0.9, 0.5, 0.9], 'not measured'],
    ['no reading after', [0.9, 0.9, 0.9, null], 'not measured'],
    ['no recall at all', [null, null, null, null], 'not measured'],
  ])('is relative to the level that was lost: %s', (_, recalls, expected) => {
    expect(outcomes(recalls, crowd)).toEqual([expected]);
  });

  it('waits for the pods to return, and tells how soon the others had repaired their neighbourhoods', () => {
    const [killed, returned] = judge([0.9, 0.9, 0.9, 0.6, 0.9, 0.9, 0.7, 0.9, 0.9], [kill(4, 1), podReturn(7, 1)]);
    expect(killed).toMatchObject({ recovery: cost(5), repair: cost(2), recallBefore: 0.9, lowestRecall: 0.6 });
    expect(returned).toMatchObject({ recovery: cost(2), repair: null, recallBefore: 0.9, lowestRecall: 0.7 });
  });

  it('never comes while a cut lasts, whatever recall does', () => {
    const recall = fc.constantFrom(0.2, 0.89, 0.9, 1, null);
    const settings = { exits: [{ round: 4, downtimeRounds: null }], partitions: [{ round: 4, rounds: 99 }] };
    const cut = fc.constantFrom(
      [kill(4, 1)],
      [kill(4, 1, 2), podReturn(5, 1)],
      ...['mass-exit', 'partition'].map((kind) => [event(kind, 4)]),
    );
    const property = fc.property(fc.array(recall, { minLength: 2 }), cut, (after, events) => {
      for (const outcome of outcomes([0.9, 0.9, 0.9, ...after], events, settings))
        expect(outcome).toBe('not recovered');
    });
    fc.assert(property);
  });

  it('does not take the stale neighbours across a partition for a repair', () => {
    const partitions = [{ round: 4, rounds: 3 }];
    const events = judge(Array(8).fill(0.9), [event('partition', 4), event('heal', 7)], { partitions });
    expect(events).toMatchObject([{ recovery: cost(4), repair: null }, { recovery: cost(1) }]);
  });

  it('holds an event that strikes during another to the level before both', () => {
    const recalls = [0.9, 0.9, 0.9, 0.5, 0.5, 0.5, 0.5, 0.3, 0.5, 0.6, 0.6, 0.6];
    const events = [event('partition', 4), kill(8, 1), podReturn(9, 1), event('heal', 10)];
    expect(outcomes(recalls, events, { partitions: [{ round: 4, rounds: 6 }] })).toEqual(
      Array(4).fill('not recovered'),
    );
  });

  it('measures a later event from the level at which the network has settled since', () => {
    const recalls = [0.9, 0.9, 0.9, 0.7, 0.7, 0.7, 0.3, 0.5, 0.7, 0.7];
    const events = [event('mass-exit', 4), kill(7, 1), podReturn(8, 1)];
    const exits = [{ round: 4, downtimeRounds: null }];
    expect(outcomes(recalls, events, { exits })).toEqual(['not recovered', cost(3), cost(2)]);
  });

  it('tells two events of one round apart, and recovers from neither while one lasts', () => {
    const exits = [null, 2].map((downtimeRounds) => ({ round: 4, downtimeRounds }));
    const events = [event('mass-exit', 4), event('mass-exit', 4), event('mass-return', 6)];
    expect(judge(Array(9).fill(0.9), events, { exits }).map(({ reason }) => reason)).toEqual([
      'its peers never returned',
      'another cut lasted to the end',
      'another cut lasted to the end',
    ]);
  });

  it.each([
    [{ churn: { kills: [{ round: 2, downtimeRounds: 99 }] } }, 'not measured'],
    [{ network: { partitions: [{ round: 2, rounds: 99 }] } }, 'not measured'],
    [{ churn: { kills: [{ round: 9, downtimeRounds: 99 }] } }, 'not recovered'],
    [{ network: { partitions: [{ round: 9, rounds: 99 }] } }, 'not recovered'],
    [
      { churn: { kills: [{ round: 9, downtimeRounds: 2 }] } },
      { rounds: expect.any(Number), messages: expect.any(Number) },
    ],
  ])('in a run with %j', async (scenario, expected) => {
    const { result } = await simulateHere({ rounds: 16, data: { users: 60 }, protocol: { k: 10 }, ...scenario });
    expect(result.events[0].recovery).toEqual(expected);
  });
});
