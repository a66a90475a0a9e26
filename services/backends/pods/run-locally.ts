import { realClock } from '../../foundation/clock.js';
import { InputError } from '../../foundation/input-error.js';
import { machineBytes } from '../../foundation/memory.js';
import { type Guard, guardFor } from '../../host/plugins/guard.js';
import { type JobRunner, keepJournal, playJob, prepareJob } from '../../run/job.js';
import { blobsOn } from './control/blob-store.js';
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
export const runLocally: JobRunner = async (job, listener = {}) => {
  const { experiment, plugins } = job;
  const { signal, onNotice, onOutput } = listener;
  if (experiment.pods > MAX_LOCAL_PODS) throw new InputError(`pods: --on local starts at most ${MAX_LOCAL_PODS}`);
  const prepared = await prepareJob(job, onNotice);
  const nats = await startLocalNats(onOutput);
  const bus = await Bus.connect(nats);
  const rpc = new ControlRpc(bus, blobsOn(bus), realClock);
  const directory = new Directory(rpc, buildOf(plugins));
  const keeper = new LocalPods(experiment.pods, nats, plugins, machineBytes() / experiment.pods, onOutput);
  try {
    const fleet = new NatsFleet(
      { rpc, directory, keeper },
      prepared,
      { run: 'local', term: 0 },
      { signal, notify: onNotice },
    );
    const guard = diverting(guardFor(plugins), onOutput);
    return await keepJournal(job, 'local', listener, (record) =>
      playJob(prepared, { fleet, on: 'local', signal, guard, notify: onNotice, record }),
    );
  } finally {
    directory.close();
    keeper.stop();
    await bus.connection.close();
    nats.stop();
  }
};

/** The yardsticks run plug-ins in the caller's own thread, where what they print must not end up in `--json`. */
function diverting(guard: Guard, onOutput: ((text: string) => void) | undefined): Guard {
  return (stretch) => {
    const printed: string[] = [];
    const writers = [process.stdout, process.stderr].map((stream) => ({ stream, write: stream.write }));
    for (const { stream } of writers) stream.write = (text) => printed.push(Buffer.from(text).toString()) > 0;
    try {
      return guard(stretch);
    } finally {
      for (const { stream, write } of writers) stream.write = write;
      if (printed.length > 0) onOutput?.(printed.join(''));
    }
  };
}
