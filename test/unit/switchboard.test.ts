import { describe, expect, it, onTestFinished } from 'vitest';
import { GrpcLink } from '../../services/backends/pods/peer/link.js';
import { Switchboard } from '../../services/backends/pods/peer/switchboard.js';

const member = (pod, incarnation) => ({ pod, incarnation, address: '127.0.0.1:1' });
const batch = (changes) => ({ run: 'run', pod: 1, incarnation: 'b', epoch: 5, envelopes: [{}, {}], ...changes });

/** Pod 0 of three, in epoch 5, with pod 2 dead. It never flushes, so it dials nothing. */
function switchboard() {
  const board = new Switchboard(
    'run',
    member(0, 'a'),
    { pods: 3, podOf: [0, 1, 2] },
    (target) => new GrpcLink(target, 'token'),
  );
  board.openEpoch(5, [member(0, 'a'), member(1, 'b')]);
  onTestFinished(() => board.close());
  return board;
}

describe('a pod', () => {
  it.each([{ run: 'other' }, { incarnation: 'old' }, { pod: 2 }, { epoch: 4 }])(
    'fences off a batch with %j',
    (stale) => {
      const board = switchboard();
      expect([board.admit(batch(stale)), board.admit(batch())]).toEqual([false, true]);
      expect(board.receivedFrom).toEqual([0, 2]);
    },
  );

  it('holds a batch of the next epoch until that opens, and takes none between rounds', () => {
    const board = switchboard();
    board.closeEpoch();
    expect([board.admit(batch()), board.admit(batch({ epoch: 6 }))]).toEqual([false, false]);
    expect(board.openEpoch(6, []).map((held) => board.admit(held))).toEqual([true]);
  });

  it('drops messages for a dead pod, and those past the bound of a queue', () => {
    const board = switchboard();
    const payload = new Uint8Array(2 ** 20);
    expect(board.forward({ to: 2, payload }, 0)).toBe('offline');
    const refusals = Array.from({ length: 40 }, () => board.forward({ to: 1, payload }, 0));
    expect(refusals.indexOf('overflow')).toBe(32);
    expect(board.sentTo).toEqual([0, 32]);
  });
});
