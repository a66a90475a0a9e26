import { totalmem } from 'node:os';

export const MIB = 2 ** 20;
const USABLE_SHARE = 0.9;

/** A run ended because a process of the testbed had too little memory. */
export class OutOfMemoryError extends Error {}

/** What this process and its children may fill: what it has been told, or else most of its container or machine. */
export function machineBytes(): number {
  const whole = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Number(process.env.KINDRED_MEMORY_MIB) * MIB || USABLE_SHARE * whole;
}

export function formatMib(bytes: number): string {
  return `${Math.round(bytes / MIB).toLocaleString('en-US')} MiB`;
}
