/** The messages of proto/control.proto. */

import type { Patience } from '../../../host/network/reply-timeout.js';
import { protoCodec } from '../../../wire/codec.js';
import type { Command, Heartbeat, Parcel, Reply } from './messages.generated.js';

export type * from './messages.generated.js';

export const HEARTBEAT_MS = 500;
/** How long a pod's peers go on after it has answered a poll. */
export const LEASE_MS = 500;
/** How far peers on clocks run on past a round's end. It outlasts the wait for a dead pod, so that one stalls no other. */
export const CLOCKS_LEASE_MS = 30_000;
/** For lockstep. Long, so that a busy processor does not look like a dead peer. Idle waiting is skipped, so it costs no time. */
export const REAL_PATIENCE: Patience = { floorMs: 2000, perHopMs: 1000 };

export const heartbeatCodec = protoCodec<Heartbeat>('control.proto', 'Heartbeat');
export const parcelCodec = protoCodec<Parcel>('control.proto', 'Parcel');
export const commandCodec = protoCodec<Command>('control.proto', 'Command');
export const replyCodec = protoCodec<Reply>('control.proto', 'Reply');
