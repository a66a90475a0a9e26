import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MessageQueue } from '../../services/host/network/message-queue.js';
import { TimerQueue } from '../../services/host/network/timer-queue.js';

describe('messages and timers come out as a stable sort by time would give them', () => {
  it('from the message queue', () => {
    fc.assert(
      fc.property(fc.nat(5000), fc.array(fc.nat(100), { maxLength: 3000, size: 'max' }), (startMs, delays) => {
        const queue = new MessageQueue(100);
        const delivered = [];
        queue.moveTo(startMs);
        for (const [id, delay] of delays.entries()) queue.push(delay, id, 0, { type: 'M' }, 0, 0);
        while (queue.pending > 0) {
          queue.moveTo(queue.nextDueMs());
          queue.deliverDue({ deliver: (id) => delivered.push([id, queue.nowMs - startMs]) }, 7);
        }
        expect(delivered).toEqual([...delays.entries()].sort((a, b) => a[1] - b[1]));
      }),
      { numRuns: 30 },
    );
  });

  it('from the timer queue, without the cancelled ones', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(20), fc.boolean()), { maxLength: 80 }), (plans) => {
        const queue = new TimerQueue();
        const timers = plans.map(([dueMs], id) => queue.add(dueMs, id, 0, () => {}, false));
        for (const timer of timers) if (plans[timer.peer][1]) timer.cancel();
        const expected = timers.filter((timer) => timer.callback).sort((a, b) => a.dueMs - b.dueMs);
        const fired = [];
        while (queue.nextDueMs() < Infinity) {
          const timer = queue.takeFirst();
          if (timer.callback) fired.push(timer.peer);
          timer.cancel();
        }
        expect(fired).toEqual(expected.map((timer) => timer.peer));
      }),
    );
  });
});
