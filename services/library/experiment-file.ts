import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { MOVIELENS_NAMES } from '../data/files/movielens.js';
import { isSection, type Section } from '../foundation/dotted-keys.js';
import { InputError, messageOf } from '../foundation/input-error.js';
import { packagePath } from '../foundation/package.js';
import { readTextFile } from '../foundation/text-file.js';
import { printable } from '../report/format.js';
import { experimentSchema } from '../scenario/schema.js';
import { MAX_DEPTH } from './options.js';

const MAX_EXPERIMENT_BYTES = 2 ** 20;
/** Text copied from a web page brings no-break spaces, which YAML would take for part of a key. */
const LAYOUT_SPACES = /(?<=^|[:,-])[ \u00a0]+/gm;
/** Matched at the end of a key, since a sweep holds these too. */
const PATH_KEY = /\.(data\.source|data\.test|topology\.file|churn\.trace|network\.latencyMatrix)$/;
const SOURCE_NAMES = ['synthetic', ...MOVIELENS_NAMES];

export interface ExperimentFile {
  readonly document: Section;
  /** `file:line` of a dotted key, if the file has it. */
  placeOf(dottedKey: string): string | undefined;
}

export function readyMadePath(name: string): string {
  return packagePath('deploy', 'experiments', `${name}.yaml`);
}

/** Reads a YAML or JSON file, or else the ready-made experiment of that name. */
export async function readExperimentFile(fileOrName: string): Promise<ExperimentFile> {
  const file = locate(fileOrName);
  const lineCounter = new LineCounter();
  const text = (await readTextFile(file, MAX_EXPERIMENT_BYTES))
    .replace(/\r\n?/g, '\n')
    .replace(LAYOUT_SPACES, (spaces) => ' '.repeat(spaces.length));
  if (text.trim() === '') throw new InputError(`${file}: is empty; to run the defaults, name no file`);
  const yaml = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, stringKeys: true });
  const placeAt = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [fault] = [...yaml.errors, ...yaml.warnings];
  if (fault) {
    const cause = fault.code === 'MULTIPLE_DOCS' ? 'a second document; a file holds one experiment' : fault.message;
    const line = text.split('\n')[lineCounter.linePos(fault.pos[0]).line - 1];
    throw new InputError(
      `${placeAt(fault.pos[0])}: is not valid YAML or JSON: ${cause}\n  ${printable(line.slice(0, 100))}`,
    );
  }
  const placeOf = (dottedKey: string): string | undefined => {
    const offset = offsetOf(yaml.contents, dottedKey);
    return offset === undefined ? undefined : placeAt(offset);
  };
  try {
    return { document: settingsIn(anchorPaths(yaml.toJS() ?? {}, [], dirname(file))), placeOf };
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`);
  }
}

function locate(fileOrName: string): string {
  // A folder of that name, such as an earlier `--out`, must not hide a ready-made experiment.
  const isFile = existsSync(fileOrName) && !statSync(fileOrName).isDirectory();
  if (isFile || !/^[\w-]+$/.test(fileOrName)) return fileOrName;
  const names = readdirSync(dirname(readyMadePath(fileOrName))).map((file) => parse(file).name);
  if (names.includes(fileOrName)) return readyMadePath(fileOrName);
  throw new InputError(`${fileOrName}: no such file or ready-made experiment; these are ready: ${names.join(', ')}`);
}

/** A copy whose paths start from the file's folder, and in which aliases no longer share anything. */
function anchorPaths(value: unknown, keys: readonly string[], folder: string, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new Error(`${keys[0]}: nested too deeply, or an alias of itself`);
  if (keys.includes('__proto__')) throw new Error(`${keys.join('.')}: no setting has such a name`);
  if (Array.isArray(value)) return value.map((entry) => anchorPaths(entry, keys, folder, depth + 1));
  if (isSection(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, entry]) => [key, anchorPaths(entry, [...keys, key], folder, depth + 1)]),
    );
  }
  const key = `.${keys.join('.')}`;
  if (typeof value !== 'string' || value === '' || !PATH_KEY.test(key)) return value;
  return /\.(source|latencyMatrix)$/.test(key) && SOURCE_NAMES.includes(value) ? value : resolve(folder, value);
}

/** Leaves out the editor's `$schema`, and sections whose every line is commented out. */
export function settingsIn(contents: unknown): Section {
  if (!isSection(contents)) throw new Error('expected settings such as "rounds: 30", with a space after the colon');
  const defaults: Section = experimentSchema.parse({});
  return Object.fromEntries(
    Object.entries(contents).filter(
      ([key, value]) => key !== '$schema' && !(value === null && isSection(defaults[key])),
    ),
  );
}

function offsetOf(node: unknown, dottedKey: string): number | undefined {
  const children = isMap(node)
    ? node.items.map(({ key, value }) => ({ name: isScalar(key) ? String(key.value) : '', start: key, value }))
    : (isSeq(node) ? node.items : []).map((value, index) => ({ name: String(index), start: value, value }));
  for (const { name, start, value } of children) {
    if (dottedKey === name) return isNode(start) ? start.range?.[0] : undefined;
    if (dottedKey.startsWith(`${name}.`)) return offsetOf(value, dottedKey.slice(name.length + 1));
  }
  return undefined;
}
