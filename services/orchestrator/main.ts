import { readFileSync } from 'node:fs';
import { blobsOn } from '../backends/pods/control/blob-store.js';
import { buildOf } from '../backends/pods/control/build.js';
import { ControlRpc } from '../backends/pods/control/control-rpc.js';
import { connectBus, log, pluginPaths, requiredVariable, serveMetrics } from '../backends/pods/control/service.js';
import { Directory } from '../backends/pods/fleet/directory.js';
import { inClusterKeeper } from '../backends/pods/launch/kubernetes-pods.js';
import { ORCHESTRATOR_PORT } from '../backends/pods/launch/release.js';
import { realClock } from '../foundation/clock.js';
import { packageVersion } from '../foundation/package.js';
import { fingerprintOf } from '../host/plugins/fingerprint.js';
import { guardFor } from '../host/plugins/guard.js';
import { Registry } from '../host/plugins/registry.js';
import { createApi, type Orchestrator } from './api.js';
import { Archive } from './archive.js';
import { faultOfPlugins } from './plugin-trial.js';
import { RunExecutor } from './run-executor.js';
import { RunStore } from './run-store.js';
import { Scheduler } from './scheduler.js';

// A run is resumed from its journal, so there is nothing to save. As process 1, Node would otherwise ignore the signal.
process.on('SIGTERM', () => {
  log.info('shutting down');
  process.exit(0);
});
let orchestrator: Orchestrator | string = 'it is loading its plug-ins';
// Ready without NATS too, once started, and with a broken plug-in, so that a caller still gets an explanation.
serveMetrics(() => typeof orchestrator !== 'string');
createApi(() => orchestrator, requiredVariable('KINDRED_API_TOKEN')).listen(ORCHESTRATOR_PORT);

const fault = await faultOfPlugins(pluginPaths());
if (fault) log.error(fault);
const plugins = fault ? [] : pluginPaths();
const registry = await Registry.load(plugins);
const digestPlugins = await fingerprintOf(plugins);
const fingerprint = [packageVersion(), ...(await digestPlugins())];

orchestrator = 'it is waiting for NATS';
const bus = await connectBus();
bus.onOutage = (account) => log.warn(account);
const rpc = new ControlRpc(bus, blobsOn(bus), realClock);
const directory = new Directory(rpc, buildOf(pluginPaths()), (pod, change) => log.info({ pod }, `peer pod ${change}`));
const keeper = inClusterKeeper(requiredVariable('KINDRED_NAMESPACE'), requiredVariable('KINDRED_PEER_SET'));
const archive = await Archive.recover(new RunStore(blobsOn(bus)));
const executor = new RunExecutor({ rpc, directory, keeper }, archive, registry, guardFor(plugins), log);
const demoFile = process.env.KINDRED_DEMO;
const demo = demoFile ? { name: 'demo', ...JSON.parse(readFileSync(demoFile, 'utf8')) } : undefined;
const pods = Number(requiredVariable('KINDRED_PODS'));
const scheduler = new Scheduler(executor, archive, { pods, demo, fault, clock: realClock, log });

orchestrator = { archive, scheduler, executor, fingerprint, fault };
log.info({ runs: archive.list().length }, 'ready');
await scheduler.work();
