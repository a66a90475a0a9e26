import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../foundation/input-error.js';
import { printable } from '../report/format.js';
import { type Group, groupResults } from '../report/groups.js';
import { checkOutputFolder, jsonText, makeOutputFolder, saveNewFile } from '../report/output-folder.js';
import { RESULT_FILE } from '../report/read-results.js';
import type { Report } from '../report/report.js';
import { PAGE_FILE, saveReport } from '../report/save-report.js';
import { standardReport } from '../report/standard-report.js';
import { reportText } from '../report/terminal.js';
import type { Result } from '../run/result.js';
import type { OutputOptions } from './options.js';
import { unseen } from './progress.js';

/** Gets a result and delivers it. An export is written while the run goes, so its folder is made first. */
export async function deliverRun(
  name: string,
  options: OutputOptions,
  resultOf: (exportTo: string | undefined) => Promise<Result>,
): Promise<void> {
  await checkOutputFolder(options.out);
  if (!options.export) return deliverResult(await resultOf(undefined), options);
  const isNew = options.out === undefined || !existsSync(options.out);
  const out = await makeOutputFolder(options.out, name);
  const result = await resultOf(out).catch(async (error: unknown) => {
    if (isNew) await rmdir(out).catch(() => {});
    throw error;
  });
  console.error(
    result.status === 'complete' ? `Exported to ${out}` : 'Nothing was exported, as the run is not complete.',
  );
  await deliverResult(result, { ...options, out });
}

/** Saves a result, prints it, draws its report, and sets the exit status by how its run ended. */
async function deliverResult(result: Result, options: OutputOptions): Promise<void> {
  const { name } = result.experiment;
  const json = jsonText(result);
  const saveIn = async (out: string | undefined): Promise<string> => {
    const folder = await makeOutputFolder(out, name);
    if (await saveNewFile(join(folder, RESULT_FILE), json)) return folder;
    throw new Error(`${folder} already holds a result`);
  };
  if (result.status !== 'complete') process.exitCode = 1;
  // `--out` was free when the run began. If it no longer is, the result must still be kept.
  const folder = await saveIn(options.out).catch((error: unknown) => {
    console.error(`kindred: ${messageOf(error)}\nSaving in a new folder instead.`);
    process.exitCode = 1;
    return saveIn(undefined);
  });
  const groups = groupResults([result]);
  await deliverReport(folder, standardReport(name, groups), groups, options.json ? json : undefined);
}

/** Prints the closing table, or else the JSON given, and then writes the report's files. */
export async function deliverReport(
  folder: string,
  report: Report,
  groups: readonly Group[],
  json?: string,
): Promise<void> {
  // Unlike a bare write, the console outlives a reader that has gone, such as `head`.
  console.log(json?.trimEnd() ?? reportText({ ...report, notices: unseen(report.notices) }));
  for (const error of report.errors) console.error(printable(`error: ${error}`));
  for (const warning of report.warnings) console.error(printable(`warning: ${warning}`));
  await saveReport(folder, report, groups).catch((error: unknown) => {
    throw new Error(`the results are safe, but the report in ${folder} could not be written: ${messageOf(error)}`);
  });
  const files = `Report: ${join(folder, PAGE_FILE)}\nIts data and each plot as SVG are in the same folder.`;
  console[json === undefined ? 'log' : 'error'](files);
}
