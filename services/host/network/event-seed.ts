/**
 * Each turn, message and timer has a seed, derived from that of the event that caused it. Its high bits decide a message's
 * delay and loss. Its low bits are passed on unchanged, and tell which of a peer's turns an answer belongs to.
 */
import { GOLDEN_RATIO, mix, scramble } from '../../foundation/random.js';

export const DISTINCT_TURNS = 64;
const TURN_BITS = DISTINCT_TURNS - 1;

export function seedOfTurn(runSeed: number, peer: number, turn: number): number {
  return (mix(mix(runSeed, turn), peer) & ~TURN_BITS) | (turn & TURN_BITS);
}

/** The seed of the nth event that another causes. */
export function seedOfEffect(cause: number, nth: number): number {
  return (scramble((cause + Math.imul(nth, GOLDEN_RATIO)) | 0) & ~TURN_BITS) | (cause & TURN_BITS);
}

export function isSameTurn(a: number, b: number): boolean {
  return ((a ^ b) & TURN_BITS) === 0;
}
