import { delimitedBytes, varintBytes } from './varint.js';

export type { Batch, Envelope } from './mesh.generated.js';

const TAG_BYTES = 4;

export function addressBytes(from: number, to: number): number {
  return varintBytes(from) + varintBytes(to);
}

/** All of an envelope but its two addresses, which is the same for each copy of a broadcast. */
export function contentBytes(type: number, payloadBytes: number): number {
  return TAG_BYTES + varintBytes(type) + delimitedBytes(payloadBytes);
}

export function envelopeBytes(from: number, to: number, type: number, payloadBytes: number): number {
  return addressBytes(from, to) + contentBytes(type, payloadBytes);
}
