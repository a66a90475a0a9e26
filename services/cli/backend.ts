import type { Backend } from '../run/job.js';
import type { ExperimentOptions } from './options.js';

export async function openBackend(options: ExperimentOptions): Promise<Backend> {
  if (options.on === 'cluster') return (await import('./cluster-backend.js')).openCluster(options);
  const { Registry } = await import('../host/plugins/registry.js');
  const { resolveExperiment } = await import('../scenario/resolve.js');
  const registry = await Registry.load(options.plugin ?? []);
  const run =
    options.on === 'local'
      ? (await import('../backends/pods/run-locally.js')).runLocally
      : (await import('../backends/sim/simulate.js')).simulate;
  return { resolve: async (document) => resolveExperiment(document, registry), run, close: () => {} };
}
