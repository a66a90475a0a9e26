import { randomBytes } from 'node:crypto';
import { isIPv6 } from 'node:net';
import { realClock } from '../../../foundation/clock.js';
import { messageOf } from '../../../foundation/input-error.js';
import { machineBytes } from '../../../foundation/memory.js';
import { ordinalOf } from '../../../foundation/pods.js';
import { guardFor } from '../../../host/plugins/guard.js';
import { Registry } from '../../../host/plugins/registry.js';
import { blobsOn } from '../control/blob-store.js';
import { buildOf } from '../control/build.js';
import { ControlRpc } from '../control/control-rpc.js';
import { HEARTBEAT_MS, type Heartbeat } from '../control/messages.js';
import { connectBus, log, pluginPaths, requiredVariable, serveMetrics } from '../control/service.js';
import { GrpcLink } from './link.js';
import { watchMemory } from './memory-watch.js';
import { serveMesh } from './mesh-server.js';
import { exposeBacklog } from './metrics.js';
import { Pod } from './pod.js';

const MESH_PORT = 7000;

// A peer leaves with no goodbye. As process 1, Node would otherwise ignore the signal.
process.on('SIGTERM', () => process.exit(0)).on('disconnect', () => process.exit(0));

// `--on local` forks its pods, which stay on the loopback interface and take any free port.
const isLocal = process.send !== undefined;
const plugins = isLocal ? process.argv.slice(2) : pluginPaths();
const ip = isLocal ? '127.0.0.1' : requiredVariable('KINDRED_POD_IP');
const [host, everyInterface] = isIPv6(ip) ? [`[${ip}]`, '[::]'] : [ip, '0.0.0.0'];
const token = requiredVariable('KINDRED_PEER_TOKEN');
const self = {
  pod: ordinalOf(requiredVariable('KINDRED_POD_NAME')),
  incarnation: randomBytes(8).toString('hex'),
};

const registry = await Registry.load(plugins).catch((error) => {
  // Kubernetes keeps the last lines as the reason, and a run that waits for this pod repeats them.
  console.error(messageOf(error));
  process.exit(1);
});
const memoryBytes = machineBytes();
const pod = new Pod({
  self,
  clock: realClock,
  dial: (target) => new GrpcLink(target, token),
  memory: watchMemory(memoryBytes),
  registry,
  guard: guardFor(plugins),
});
process.on('uncaughtException', (error) => pod.blame(error));
let isReady = false;
if (!isLocal) {
  exposeBacklog(() => pod.session);
  serveMetrics(() => isReady);
}
const listenAt = isLocal ? `${host}:0` : `${everyInterface}:${MESH_PORT}`;
const port = await serveMesh(listenAt, token, (batch) => pod.session?.receive(batch));

const bus = await connectBus();
if (!isLocal) bus.onOutage = (account) => log.warn(account);
const rpc = new ControlRpc(bus, blobsOn(bus), realClock);
const heartbeat: Heartbeat = {
  ...self,
  address: `${host}:${port}`,
  startedAtMs: Date.now(),
  build: buildOf(plugins),
  uid: isLocal ? String(process.pid) : requiredVariable('KINDRED_POD_UID'),
  memoryBytes,
};
rpc.serve(self, (run, command) => pod.obey(run, command));
rpc.announce(heartbeat);
setInterval(() => rpc.announce(heartbeat), HEARTBEAT_MS);
isReady = true;
if (!isLocal) log.info(heartbeat, 'ready');
