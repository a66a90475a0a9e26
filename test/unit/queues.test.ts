import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MessageQueue } from '../../services/host/network/message-queue.js';
import { PendingTimer, TimerQueue } from '../../services/host/network/timer-queue.js';

describe('messages and timers come out as a stable sort by time would give them', () => {
  it('from the message queue', () => {
    fc.assert(
      fc.property(fc.nat(5000), fc.array(fc.nat(100), { maxLength: 3000, size: 'max' }), (startMs, delays) => {
        const queue = new MessageQueue();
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

  it('from the message queue, when deliveries send more, each with a longer delay than any before', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(3000), { minLength: 1, maxLength: 60 }), (delays) => {
        const queue = new MessageQueue();
        const [dueMs, arrivedMs] = [[], []];
        const send = () => {
          const id = dueMs.length;
          if (id === delays.length) return;
          dueMs.push(queue.nowMs + delays[id]);
          queue.push(delays[id], id, 0, { type: 'M' }, 0, 0);
        };
        const deliver = (id) => {
          arrivedMs[id] = queue.nowMs;
          for (const _ of [1, 2]) send();
        };
        for (send(); queue.pending > 0; queue.deliverDue({ deliver }, 7)) queue.moveTo(queue.nextDueMs());
        expect(arrivedMs).toEqual(dueMs);
      }),
    );
  });

  it('from the timer queue, without the cancelled ones', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(20), fc.boolean()), { maxLength: 80 }), (plans) => {
        const queue = new TimerQueue();
        const timers = plans.map(
          (_, id) => new PendingTimer({ onCancel: (timer) => queue.release(timer) }, id, 0, 0, 1, () => {}),
        );
        for (const timer of timers) queue.add(timer, plans[timer.peer][0]);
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
