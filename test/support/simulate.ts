import { SimulatedFleet } from '../../services/backends/sim/simulated-fleet.js';
import { readInputs } from '../../services/data/read-inputs.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { assembleResult, closingEntry, openingEntry } from '../../services/run/journal.js';
import { Run } from '../../services/run/run.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';

/** Runs an experiment document in this thread, so that a test can pass plug-in objects and look at the peers. */
export async function simulateHere(document, { plugins = [], changeInputs = (inputs) => inputs } = {}) {
  const registry = new Registry();
  for (const plugin of plugins) registry.addPlugin(plugin);
  const experiment = resolveExperiment(document, registry);
  const inputs = changeInputs(await readInputs(experiment));
  const fleet = new SimulatedFleet(experiment, registry);
  const entries = [openingEntry(experiment, 'sim')];
  const record = (entry) => void entries.push(entry);
  const run = new Run({ experiment, inputs, registry, fleet, on: 'sim', startedMs: performance.now(), record });
  await run.execute();
  const result = assembleResult([...entries, closingEntry('complete', null)]);
  const askAll = (items = []) => fleet.ask(run.presence.onlinePeers().map((peer) => ({ peer, items, listLength: 0 })));
  return { result, run, inputs, askAll };
}
