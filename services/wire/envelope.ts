import { delimitedBytes, varintBytes } from './varint.js';

export type { Batch, Envelope } from './mesh.generated.js';

const TAG_BYTES = 4;

export function envelopeBytes(from: number, to: number, type: number, payloadBytes: number): number {
  return TAG_BYTES + varintBytes(from) + varintBytes(to) + varintBytes(type) + delimitedBytes(payloadBytes);
}
