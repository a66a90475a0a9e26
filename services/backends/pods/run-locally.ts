import { readInputs } from '../../data/read-inputs.js';
import { InputError } from '../../foundation/input-error.js';
import { guardFor } from '../../host/plugins/guard.js';
import { Registry } from '../../host/plugins/registry.js';
import type { JobRunner } from '../../run/job.js';
import { assembleResult, closingEntry, type Entry, endingOf, openingEntry } from '../../run/journal.js';
import { checkAsker, type Recommendations, recommend } from '../../run/recommend.js';
import { Run } from '../../run/run.js';
import { buildOf } from './control/build.js';
import { Bus } from './control/bus.js';
import { ControlRpc } from './control/control-rpc.js';
import { Directory } from './fleet/directory.js';
import { NatsFleet } from './fleet/nats-fleet.js';
import { startLocalNats } from './launch/local-nats.js';
import { LocalPods } from './launch/local-pods.js';

/** Each is a Node process of about 100 MB. */
const MAX_LOCAL_PODS = 64;

/** Runs a job on peer processes and a NATS of its own, with this process as their orchestrator. */
export const runLocally: JobRunner = async ({ experiment, plugins, request }, { signal, onEntry, onNotice } = {}) => {
  if (experiment.pods > MAX_LOCAL_PODS) throw new InputError(`pods: --on local starts at most ${MAX_LOCAL_PODS}`);
  const startedMs = performance.now();
  const registry = await Registry.load(plugins);
  const inputs = await readInputs(experiment, onNotice);
  if (request) checkAsker(inputs.dataset, request);

  const entries: Entry[] = [];
  const record = (entry: Entry): void => {
    entries.push(entry);
    onEntry?.(entry);
  };
  const nats = await startLocalNats();
  const rpc = new ControlRpc(await Bus.connect(nats));
  const killer = new LocalPods(experiment.pods, nats, plugins);
  const fleet = new NatsFleet({ rpc, directory: new Directory(rpc, buildOf(plugins)), killer }, experiment, signal);
  let answer: Recommendations | undefined;
  record(openingEntry(experiment, 'local'));
  try {
    const run = new Run({
      experiment,
      inputs,
      registry,
      fleet,
      on: 'local',
      startedMs,
      signal,
      guard: guardFor(plugins),
      record,
    });
    await run.execute();
    answer = request && (await recommend(run, request));
    record(closingEntry('complete', null));
  } catch (error) {
    record(endingOf(error, signal));
  } finally {
    killer.stop();
    await rpc.bus.connection.close();
    nats.stop();
  }
  return { result: assembleResult(entries), recommendations: answer };
};
