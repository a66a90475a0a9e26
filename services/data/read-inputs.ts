import type { Inputs } from './inputs.js';
import { Notices } from './notices.js';
import { readDataset } from './read-dataset.js';
import type { InputSettings } from './settings.js';

/** Reads all that an experiment takes from files. `notify` hears of progress, and of each notice. */
export async function readInputs(
  experiment: InputSettings,
  notify: (line: string) => void = () => {},
): Promise<Inputs> {
  const { topology, churn, network, seed } = experiment;
  const notices = new Notices(notify);
  const { dataset, sourceUserIds } = await readDataset(experiment, notices);
  const roundTripsMs =
    network.latencyMatrix === null
      ? undefined
      : await (await import('./latency/matrix.js')).readRoundTrips(network.latencyMatrix, seed, notices);
  if (topology.file === null && churn.trace === null)
    return { dataset, edges: [], trace: [], roundTripsMs, notices: notices.kept };
  const [{ Nodes }, { readEdgeList }, { readTrace }] = await Promise.all([
    import('./peers/nodes.js'),
    import('./peers/edge-list.js'),
    import('./peers/trace.js'),
  ]);
  const nodes = (): InstanceType<typeof Nodes> => new Nodes(dataset, sourceUserIds);
  return {
    dataset,
    edges: topology.file === null ? [] : await readEdgeList(topology.file, topology, nodes(), seed, notices),
    trace: churn.trace === null ? [] : await readTrace(churn.trace, experiment, nodes(), notices),
    roundTripsMs,
    notices: notices.kept,
  };
}
