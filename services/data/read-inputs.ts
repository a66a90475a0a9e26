import type { Inputs } from './inputs.js';
import { PeerNumbers } from './peers/peer-numbers.js';
import { readDataset } from './read-dataset.js';
import type { InputSettings } from './settings.js';

/** Reads all that an experiment takes from files. `notify` hears of downloads, and of rows that were left out. */
export async function readInputs(
  experiment: InputSettings,
  notify: (line: string) => void = () => {},
): Promise<Inputs> {
  const { topology, churn, rounds } = experiment;
  const { dataset, sourceUserIds } = await readDataset(experiment, notify);
  if (topology.file === null && churn.trace === null) return { dataset, edges: [], trace: [] };
  const peers = new PeerNumbers(dataset, sourceUserIds);
  const [{ readEdgeList }, { readTrace }] = await Promise.all([
    import('./peers/edge-list.js'),
    import('./peers/trace.js'),
  ]);
  return {
    dataset,
    edges: topology.file === null ? [] : await readEdgeList(topology.file, peers, notify),
    trace: churn.trace === null ? [] : await readTrace(churn.trace, peers, rounds, notify),
  };
}
