import { run } from '../library/run.js';
import { loadPlotting } from '../report/plots/svg.js';
import { standardReport } from '../report/standard-report.js';
import { deliverRun } from './deliver.js';
import { interruption } from './interruption.js';
import { readDraft, runOptions } from './request.js';
import { runSweep, type StudyOptions } from './sweep.js';

export async function runCommand(file: string | undefined, options: StudyOptions): Promise<void> {
  const draft = await readDraft(file, options);
  if (draft.isSweep) return runSweep(draft, options, standardReport);
  const shared = runOptions(options, interruption());
  await deliverRun(String(draft.document.name ?? 'experiment'), options, (exportTo) =>
    run(draft, {
      ...shared,
      export: exportTo,
      onEntry(entry) {
        shared.onEntry?.(entry);
        // A head start, once the run is under way. If it fails, drawing fails later and says so.
        if (entry.summary?.experiment) loadPlotting().catch(() => {});
      },
    }),
  );
}
