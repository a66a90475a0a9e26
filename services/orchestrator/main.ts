import { readFileSync } from 'node:fs';
import { buildOf } from '../backends/pods/control/build.js';
import { ControlRpc } from '../backends/pods/control/control-rpc.js';
import { connectBus, log, pluginPaths, requiredVariable, serveMetrics } from '../backends/pods/control/service.js';
import { Directory } from '../backends/pods/fleet/directory.js';
import { inClusterKiller } from '../backends/pods/launch/kubernetes-pods.js';
import { ORCHESTRATOR_PORT } from '../backends/pods/launch/release.js';
import { packageVersion } from '../foundation/package.js';
import { fingerprintOf } from '../host/plugins/fingerprint.js';
import { guardFor } from '../host/plugins/guard.js';
import { Registry } from '../host/plugins/registry.js';
import { createApi } from './api.js';
import { Archive } from './archive.js';
import { RunExecutor } from './run-executor.js';
import { RunStore } from './run-store.js';
import { Scheduler } from './scheduler.js';

let scheduler: Scheduler | undefined;
process.on('SIGTERM', () => (scheduler ? scheduler.close() : process.exit(0)));
// Ready without NATS too, once started, so that a port-forward still gets an explanation.
serveMetrics(() => scheduler !== undefined);

const plugins = pluginPaths();
const registry = await Registry.load(plugins);
const digestPlugins = await fingerprintOf(plugins);
const fingerprint = [packageVersion(), ...(await digestPlugins())];
const killer = inClusterKiller(requiredVariable('KINDRED_NAMESPACE'), requiredVariable('KINDRED_PEER_SET'));
const rpc = new ControlRpc(await connectBus());
const directory = new Directory(rpc, buildOf(plugins));
const archive = await Archive.recover(new RunStore(rpc.bus));
const executor = new RunExecutor({ rpc, directory, killer }, archive, registry, guardFor(plugins));
const demo = process.env.KINDRED_DEMO && {
  name: 'demo',
  ...JSON.parse(readFileSync(process.env.KINDRED_DEMO, 'utf8')),
};

scheduler = new Scheduler(executor, archive, Number(requiredVariable('KINDRED_PODS')), demo || undefined);
createApi({ archive, scheduler, executor, fingerprint }, requiredVariable('KINDRED_API_TOKEN')).listen(
  ORCHESTRATOR_PORT,
);
log.info({ runs: archive.list().length }, 'ready');
await scheduler.work();
process.exit(0);
