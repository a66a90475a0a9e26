import { totalmem } from 'node:os';

export const MIB = 2 ** 20;

/** A run ended because a process of the testbed had too little memory. */
export class OutOfMemoryError extends Error {}

/** What this process and its children may fill: what it has been told, or else its container's limit or the machine's. */
export function machineBytes(): number {
  return Number(process.env.KINDRED_MEMORY_MIB) * MIB || Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function formatMib(bytes: number): string {
  return `${Math.round(bytes / MIB).toLocaleString('en-US')} MiB`;
}
