import { InputError } from '../foundation/input-error.js';
import { type Fingerprint, fingerprintOf } from '../host/plugins/fingerprint.js';
import { type Backend, loadRegistry } from '../run/job.js';
import { fitting, roomHere } from '../run/memory.js';
import { resolveExperiment } from '../scenario/resolve.js';
import { pluginsOf, type SharedOptions } from './options.js';

const BACKENDS = ['sim', 'local', 'cluster'];

/** Lends `task` the back end that the options name. Each is imported only when it is used. */
export async function withBackend<T>(options: SharedOptions, task: (backend: Backend) => Promise<T>): Promise<T> {
  const { on = 'sim' } = options;
  if (!BACKENDS.includes(on)) throw new InputError(`on: there is no "${on}"; choose ${BACKENDS.join(', ')}`);
  const code = pluginsOf(options);
  if (on !== 'sim' && code.pluginValues.length > 0) {
    const advice = on === 'local' ? "pass its file's path" : 'add its file to the release';
    throw new InputError(`plugins: a value works only in the simulator, since pods are other processes; ${advice}`);
  }
  if (on === 'cluster') return (await import('./cluster.js')).withCluster(options, task);
  const registry = await loadRegistry(code);
  const run =
    on === 'local'
      ? (await import('../backends/pods/run-locally.js')).runLocally
      : (await import('../backends/sim/simulate.js')).simulate;
  const room = roomHere(on, code.pluginValues.length === 0);
  let traced: Promise<Fingerprint> | undefined;
  return task({
    registry,
    resolve: (document) => fitting(resolveExperiment(document, registry), room),
    run: (job, listener) => run({ ...job, ...code, room }, listener),
    async fingerprint() {
      traced ??= fingerprintOf(code.plugins);
      return (await traced)();
    },
  });
}
