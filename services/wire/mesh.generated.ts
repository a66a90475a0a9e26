// Generated from proto/mesh.proto by `npm run generate`.

/** One peer-to-peer message. The `bytes` metric adds up the encoded sizes of these. */
export interface Envelope {
  readonly from: number;
  readonly to: number;
  /** The message's place in the run's schema. */
  readonly type: number;
  readonly payload: Uint8Array;
}

export interface Batch {
  readonly run: string;
  /** The sending pod. A batch from an incarnation that is not on the roster is refused. */
  readonly pod: number;
  readonly incarnation: string;
  /** Numbers a run's waves and clock skips, so that a late batch never leaks into the next one. */
  readonly epoch: number;
  readonly envelopes: readonly Envelope[];
  /** For each envelope, the seed of the events that it causes, and how long it is under way. These belong to the testbed and are not counted. */
  readonly eventSeeds: readonly number[];
  readonly delaysMs: readonly number[];
}
