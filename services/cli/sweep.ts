import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { summarise } from '../report/csv.js';
import { counted, fourPlaces, MISSING, printable } from '../report/format.js';
import { type Group, groupResults } from '../report/groups.js';
import { jsonText, saveNewFile } from '../report/output-folder.js';
import { readResults } from '../report/read-results.js';
import type { Report } from '../report/report.js';
import type { Backend } from '../run/job.js';
import { FORMAT_VERSION, type Result } from '../run/result.js';
import { executeSweep } from '../sweep/execute.js';
import { manifestOf } from '../sweep/manifest.js';
import { type PlannedRun, planSweep } from '../sweep/plan.js';
import { SweepFolder } from '../sweep/sweep-folder.js';
import { openBackend } from './backend.js';
import { deliverReport } from './deliver.js';
import type { Request } from './experiment-document.js';
import { interruption } from './interruption.js';
import type { ExperimentOptions, OutputOptions } from './options.js';
import { Progress } from './progress.js';

export interface SweepOptions extends ExperimentOptions, OutputOptions {
  readonly jobs?: number;
}

function say(line: string): void {
  console.error(printable(line));
}

/** Each seed reads the data again, and would repeat what there is to say about it. */
function onceEach(tell: (line: string) => void): (line: string) => void {
  const told = new Set<string>();
  return (line) => {
    if (!told.has(line)) tell(line);
    told.add(line);
  };
}

function howToResume(folder: SweepFolder): string {
  return `To resume, repeat the command with --out ${folder.path}`;
}

/** Runs a sweep, or what is left of it, and reports on it once every run has finished. */
export async function runSweep(
  request: Request,
  options: SweepOptions,
  reportOf: (name: string, groups: readonly Group[]) => Report,
): Promise<void> {
  await SweepFolder.check(options.out);
  const backend = await openBackend(options);
  try {
    const resolve = (document: unknown): ReturnType<Backend['resolve']> => backend.resolve(document);
    const plan = await request.check(() => planSweep(request.document, resolve, request.setKeys));
    const manifest = await manifestOf(plan, options.on, options.plugin ?? [], onceEach(say));
    const folder = await SweepFolder.open(options.out, plan, manifest);
    const status = await makeRuns(folder, backend, options);
    const files = [...plan.runs.keys()]
      .filter((index) => folder.isFinished(index))
      .map((index) => folder.fileOf(index));
    const groups = groupResults(await readResults(files));
    const runs = { planned: plan.runs.length, finished: files.length };
    const json = jsonText({ formatVersion: FORMAT_VERSION, status, name: plan.name, runs, points: summarise(groups) });
    if (status === 'complete') {
      await saveNewFile(join(folder.path, 'summary.json'), json);
      await deliverReport(folder.path, reportOf(plan.name, groups), groups, options.json ? json : undefined);
      return;
    }
    process.exitCode = 1;
    if (options.json) console.log(json.trimEnd());
    say(`Sweep ${status}: ${runs.finished} of ${counted(runs.planned, 'run')} finished. ${howToResume(folder)}`);
    if (runs.finished > 0) say(`To see the finished ones: kindred report ${folder.path}`);
  } finally {
    backend.close();
  }
}

async function makeRuns(folder: SweepFolder, backend: Backend, options: SweepOptions): Promise<Result['status']> {
  const { runs } = folder.plan;
  // Real processes compete for the same cores and clock, and a release takes one run at a time.
  const concurrency = options.on === 'sim' ? (options.jobs ?? availableParallelism()) : 1;
  let finished = runs.filter((_, index) => folder.isFinished(index)).length;
  let status: Result['status'] = 'failed';
  const onResult = ({ label, experiment }: PlannedRun, { status: outcome, final, error }: Result): void => {
    if (outcome === 'complete') finished++;
    if (outcome === 'interrupted') status = outcome;
    const mae = `MAE ${typeof final?.mae === 'number' ? fourPlaces(final.mae) : MISSING}`;
    say(
      `[${finished}/${runs.length}] ${label}, seed ${experiment.seed}: ${outcome === 'complete' ? mae : `${outcome}: ${error}`}`,
    );
  };
  const signal = interruption();
  say(`Sweep of ${counted(runs.length, 'run')}, ${finished} already finished, ${concurrency} at a time.`);
  if (finished < runs.length) say(howToResume(folder));
  await executeSweep(folder, {
    concurrency,
    signal,
    onResult,
    run: async (experiment, stop) => {
      const listener = options.on === 'sim' ? { signal: stop } : new Progress(stop);
      return (await backend.run({ experiment, plugins: options.plugin ?? [] }, listener)).result;
    },
  });
  if (finished === runs.length) return 'complete';
  return signal.aborted ? 'interrupted' : status;
}
