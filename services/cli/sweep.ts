import type { Draft } from '../library/experiment.js';
import { type SweepOptions, sweep } from '../library/sweep.js';
import { counted, printable } from '../report/format.js';
import { type Group, groupResults } from '../report/groups.js';
import { jsonText } from '../report/output-folder.js';
import type { Report } from '../report/report.js';
import { progressText } from '../report/terminal.js';
import { deliverReport } from './deliver.js';
import { interruption } from './interruption.js';
import type { ExperimentOptions, OutputOptions } from './options.js';
import { runOptions } from './request.js';

export interface StudyOptions extends ExperimentOptions, OutputOptions {
  readonly jobs?: number;
}

function say(line: string): void {
  console.error(printable(line));
}

function howToResume(folder: string | null): string {
  return `To resume, repeat the command with --out ${folder}`;
}

const narration = (stop: AbortController): SweepOptions => ({
  onStart({ planned, finished, jobs, folder }) {
    // Until now there was nothing to save, so Ctrl-C ended the process at once.
    interruption(stop);
    say(`Sweep of ${counted(planned, 'run')}, ${finished} already finished, ${jobs} at a time.`);
    if (finished < planned) say(howToResume(folder));
  },
  onResult({ status, final, error, experiment }, { planned, finished, label }) {
    const outcome = status === 'complete' && final ? progressText(final) : `${status}: ${error}`;
    say(`[${finished}/${planned}] ${label}, seed ${experiment.seed}: ${outcome}`);
  },
});

/** Runs a sweep, or what is left of it, and reports on it once every run has finished. */
export async function runSweep(
  draft: Draft,
  options: StudyOptions,
  reportOf: (name: string, groups: readonly Group[]) => Report,
): Promise<void> {
  const { on, jobs, out = true } = options;
  const stop = new AbortController();
  const { onEntry, ...shared } = runOptions(options, stop.signal);
  // Simulated runs go side by side, so their rounds are not shown.
  const shown = { ...narration(stop), onEntry: on === 'sim' ? undefined : onEntry };
  const {
    results,
    unfinished: _,
    folder,
    ...summary
  } = await sweep(draft, { ...shared, ...shown, out, jobs, export: options.export });
  const { status, name, runs } = summary;
  const json = options.json ? jsonText(summary) : undefined;
  if (status === 'complete') {
    const groups = groupResults(results);
    return deliverReport(folder as string, reportOf(name, groups), groups, json);
  }
  process.exitCode = 1;
  if (json) console.log(json.trimEnd());
  say(`Sweep ${status}: ${runs.finished} of ${counted(runs.planned, 'run')} finished. ${howToResume(folder)}`);
  if (runs.finished > 0) say(`To see the finished ones: kindred report ${folder}`);
}
