import { promisify } from 'node:util';
import { Server, ServerCredentials, type ServerReadableStream, type sendUnaryData, status } from '@grpc/grpc-js';
import { carriesToken } from '../control/bearer.js';
import { type Batch, MESH_OPTIONS, Mesh } from './mesh-service.js';

/** Receives the other pods' streams. Returns the port. */
export function serveMesh(address: string, token: string, onBatch: (batch: Batch) => void): Promise<number> {
  const server = new Server(MESH_OPTIONS);
  server.addService(Mesh.service, {
    deliver(stream: ServerReadableStream<Batch, object>, close: sendUnaryData<object>): void {
      if (!carriesToken(stream.metadata.get('authorization')[0], token)) {
        close({ code: status.UNAUTHENTICATED, details: 'the peer token is missing or wrong' });
        return;
      }
      stream.on('data', onBatch).on('end', () => close(null, {}));
    },
  });
  return promisify(server.bindAsync.bind(server))(address, ServerCredentials.createInsecure());
}
