import { InputError } from '../foundation/input-error.js';
import { bringHome, openRelease, withOrchestrator } from '../library/cluster.js';
import { printable } from '../report/format.js';
import { checkOutputFolder } from '../report/output-folder.js';
import { tableText } from '../report/terminal.js';
import { exportingTo } from '../run/export/files.js';
import { deliverRun } from './deliver.js';
import { interruption } from './interruption.js';
import type { OutputOptions, ReleaseOptions } from './options.js';
import { Progress } from './progress.js';

export async function listRuns(options: ReleaseOptions & Pick<OutputOptions, 'json'>): Promise<void> {
  const records = await withOrchestrator(openRelease(options, console.error), (client) => client.list());
  const head = ['Run', 'State', 'Rounds', 'Submitted', 'Name'];
  const rows = records.map((run) => [run.id, run.state, `${run.roundsDone}/${run.rounds}`, run.submittedAt, run.name]);
  for (const { id, notice } of records) if (notice) console.error(printable(`run ${id}: ${notice}`));
  console.log(options.json ? JSON.stringify(records, null, 2) : printable(tableText({ head, rows })));
}

/** Without an id, it takes the user's run that was submitted last. A run's export comes with it. */
export async function fetchRun(
  id: string | undefined,
  wait: boolean,
  options: ReleaseOptions & OutputOptions,
): Promise<void> {
  await checkOutputFolder(options.out);
  await withOrchestrator(openRelease(options, console.error), async (client) => {
    const records = await client.list();
    const chosen = id ?? (records.findLast(({ kind }) => kind === 'user') ?? records.at(-1))?.id;
    if (chosen === undefined) throw new InputError('the release has no run yet');
    const record = records.find((each) => each.id === chosen);
    if (options.export && record && !record.exports)
      throw new InputError(`--export: run ${chosen} has none, as it was submitted without --export`);
    const listener = wait ? new Progress(interruption()) : {};
    await deliverRun(record?.name ?? chosen, { ...options, export: record?.exports }, async (exportTo) => {
      const home = await exportingTo(exportTo, (exportFolder) =>
        bringHome(client, chosen, { wait, exportFolder }, listener),
      );
      return home.result;
    });
  });
}

export async function stopRun(id: string, options: ReleaseOptions): Promise<void> {
  const { status, rounds } = await withOrchestrator(openRelease(options, console.error), async (client) => {
    await client.stop(id);
    return client.result(id, true);
  });
  console.log(`run ${id} is ${status}, with ${rounds.length} rounds kept`);
}

export async function deleteRun(id: string, options: ReleaseOptions): Promise<void> {
  await withOrchestrator(openRelease(options, console.error), (client) => client.remove(id));
  console.log(`deleted run ${id}`);
}
