import { exportingTo } from '../run/export/files.js';
import type { Job, JobOutcome } from '../run/job.js';
import type { Result } from '../run/result.js';
import { withBackend } from './backend.js';
import { Draft, type ExperimentSource } from './experiment.js';
import { listening, type RunOptions } from './options.js';

export async function run(experiment: ExperimentSource | Draft, options: RunOptions): Promise<Result> {
  return (await runJob(await Draft.of(experiment, options.set), options)).result;
}

export async function runJob(
  draft: Draft,
  options: RunOptions,
  extras: Pick<Job, 'request'> = {},
): Promise<JobOutcome> {
  const document = draft.single;
  return withBackend(options, async (backend) => {
    const experiment = await draft.check(() => draft.resolve(document, backend));
    return exportingTo(options.export, (exportFolder) =>
      listening(experiment, options, (listener) => backend.run({ experiment, exportFolder, ...extras }, listener)),
    );
  });
}
