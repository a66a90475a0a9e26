import type { Inputs } from './inputs.js';
import { Notices } from './notices.js';
import { PeerNumbers } from './peers/peer-numbers.js';
import { readDataset } from './read-dataset.js';
import type { InputSettings } from './settings.js';

/** Reads all that an experiment takes from files. `notify` hears of progress, and of each notice. */
export async function readInputs(
  experiment: InputSettings,
  notify: (line: string) => void = () => {},
): Promise<Inputs> {
  const { topology, churn, rounds } = experiment;
  const notices = new Notices(notify);
  const { dataset, sourceUserIds } = await readDataset(experiment, notices);
  if (topology.file === null && churn.trace === null) return { dataset, edges: [], trace: [], notices: notices.kept };
  const peers = new PeerNumbers(dataset, sourceUserIds);
  const [{ readEdgeList }, { readTrace }] = await Promise.all([
    import('./peers/edge-list.js'),
    import('./peers/trace.js'),
  ]);
  return {
    dataset,
    edges: topology.file === null ? [] : await readEdgeList(topology.file, peers, notices),
    trace: churn.trace === null ? [] : await readTrace(churn.trace, peers, rounds, notices),
    notices: notices.kept,
  };
}
