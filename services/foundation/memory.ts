import { totalmem } from 'node:os';

export const MIB = 2 ** 20;

/** A run ended because a process of the testbed had too little memory. */
export class OutOfMemoryError extends Error {}

/** What this process and its children may fill: the container's limit, or else the machine's memory. */
export function machineBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function formatMib(bytes: number): string {
  return `${Math.round(bytes / MIB).toLocaleString('en-US')} MiB`;
}
