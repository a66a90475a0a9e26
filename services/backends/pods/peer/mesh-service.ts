import { type ChannelOptions, loadPackageDefinition, type ServiceClientConstructor } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { packagePath } from '../../../foundation/package.js';

export type { Batch } from '../../../wire/envelope.js';

const { kindred } = loadPackageDefinition(loadSync(packagePath('proto', 'mesh.proto'), { defaults: true }));

export const Mesh = (kindred as unknown as { Mesh: ServiceClientConstructor }).Mesh;

export const MESH_OPTIONS: ChannelOptions = {
  'grpc.enable_http_proxy': 0,
  'grpc.enable_channelz': 0,
  // Retries would keep a copy of all that a stream has sent.
  'grpc.enable_retries': 0,
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 500,
  // Frees the streams of a pod that vanished without closing them.
  'grpc.keepalive_time_ms': 30_000,
};
