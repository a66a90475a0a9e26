/** `helm test`: runs a small experiment on synthetic data, unless that would have to wait for a user's run. */
import { requiredVariable } from '../backends/pods/control/service.js';
import { readInputs } from '../data/read-inputs.js';
import { ApiClient } from './api-client.js';
import { isOver } from './run-record.js';

const MIN_RECALL = 0.5;

const client = new ApiClient(requiredVariable('KINDRED_API_URL'), requiredVariable('KINDRED_API_TOKEN'));
const usersRun = (await client.list()).find((record) => record.kind === 'user' && !isOver(record));
if (usersRun) {
  console.log(`The orchestrator answers. No experiment was run, since run ${usersRun.id} has the pods.`);
} else {
  const experiment = await client.resolve({ name: 'helm test', rounds: 5, data: { users: 100 } });
  const { id } = await client.submit({ experiment, inputs: await readInputs(experiment) }, { kind: 'test' });
  const { status, error, final } = await client.result(id, true);
  console.log(`${error ?? status}: recall ${final?.recall} and MAE ${final?.mae}, on synthetic data`);
  process.exitCode = status === 'complete' && (final?.recall ?? 0) >= MIN_RECALL ? 0 : 1;
}
