import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { copyFile, link, mkdir, mkdtemp, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import stringify from 'json-stringify-pretty-compact';
import { InputError } from '../foundation/input-error.js';

const DEFAULT_PARENT = 'results';
/** Every name that a run, a sweep or a report may write. */
const OUTPUT_NAME =
  /^((result|sweep|summary)\.json|report\.html|(rounds|summary|costs|differences)\.csv|runs|unfinished|exports|.*\.svg)$/i;

/** Text made safe for a file's name. */
export function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 60) || 'run';
}

export function jsonText(value: unknown): string {
  return `${stringify(value, { maxLength: 120 })}\n`;
}

/** Refuses a folder that holds a name which Kindred writes, or cannot be written, and leaves no trace. */
export async function checkOutputFolder(out: string | undefined): Promise<void> {
  const refuse = (cause: string): InputError =>
    new InputError(`${out === undefined ? `${DEFAULT_PARENT}/` : `--out ${out}`}: ${cause}`);
  if (out === '') throw refuse('give the name of a folder');
  let nearest = resolve(out ?? DEFAULT_PARENT);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    await rmdir(await mkdtemp(join(nearest, '.kindred-')));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw refuse(code === 'ENOTDIR' ? `${nearest} is a file, not a folder` : `cannot write in ${nearest} (${code})`);
  }
  const entries = out !== undefined && existsSync(out) ? await readdir(out) : [];
  const taken = entries.find((entry) => OUTPUT_NAME.test(entry));
  if (taken) throw refuse(`already holds ${taken}, and nothing is ever overwritten; name another folder`);
}

/** Makes `out`, or else a new folder under results/ that is named after the time and the experiment. */
export async function makeOutputFolder(out: string | undefined, name: string): Promise<string> {
  await checkOutputFolder(out);
  if (out !== undefined) {
    await mkdir(out, { recursive: true });
    return out;
  }
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  for (let attempt = 1; ; attempt++) {
    const folder = join(DEFAULT_PARENT, `${time}-${slug(name)}${attempt === 1 ? '' : `-${attempt}`}`);
    const created = await mkdir(folder, { recursive: true });
    if (created !== undefined) return folder;
  }
}

/** Writes a file whole or not at all. If there already is one, it stays, and the answer is false. */
export async function saveNewFile(path: string, text: string): Promise<boolean> {
  const partial = join(dirname(path), `.${randomUUID()}.partial`);
  try {
    await writeFile(partial, text, { flush: true });
    // A rename would replace the file. Not every file system has links.
    await link(partial, path).catch(() => copyFile(partial, path, constants.COPYFILE_EXCL));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(partial, { force: true });
  }
}
