import type { Guard } from '../../host/plugins/guard.js';

const CHECKS_PER_SECOND = 4;

/** A counter that two threads share. It is odd while peers' code runs. */
export function createPulse(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

export function guardWith(pulse: Int32Array): Guard {
  return (stretch) => {
    pulse[0]++;
    const value = stretch();
    pulse[0]++;
    return value;
  };
}

/** Calls back when one stretch has lasted too long. It counts checks and not time, so a suspended laptop is no fault. */
export function watchPulse(pulse: Int32Array, seconds: number, onStuck: () => void): NodeJS.Timeout {
  let [last, unchanged] = [0, 0];
  return setInterval(() => {
    const now = Atomics.load(pulse, 0);
    unchanged = now === last && (now & 1) === 1 ? unchanged + 1 : 0;
    last = now;
    if (unchanged >= seconds * CHECKS_PER_SECOND) onStuck();
  }, 1000 / CHECKS_PER_SECOND);
}
