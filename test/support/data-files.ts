import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect } from 'vitest';
import { ZipFile } from 'yazl';
import { readInputs } from '../../services/data/read-inputs.js';
import { InputError } from '../../services/foundation/input-error.js';
import { range } from '../../services/foundation/range.js';
import { Schedule } from '../../services/scenario/churn/schedule.js';
import { experimentSchema } from '../../services/scenario/schema.js';

const scratch = mkdtempSync(join(tmpdir(), 'kindred-data-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds these files. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileOf = (content, name = 'table.txt') => join(folderOf({ [name]: content }), name);

export function zipOf(files, options = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end();
  return buffer(zip.outputStream);
}

export const tableOf = (rows, separator = ',') => rows.map((row) => `${row.join(separator)}\n`).join('');

/** The inputs of an experiment document, with what was said on the way. */
export async function inputsOf(document) {
  const notes = [];
  return { ...(await readInputs(experimentSchema.parse(document), (note) => notes.push(note))), notes };
}

export const datasetOf = async (data, seed = 1) => (await inputsOf({ data, seed })).dataset;

/** Profiles as [user id, item id, rating] rows. */
export const rowsOf = (dataset, profiles = [...dataset.train, ...dataset.test]) =>
  profiles.flatMap(({ owner, items, ratings }) =>
    Array.from(items, (item, at) => [dataset.userIds[owner], dataset.itemIds[item], ratings[at]]),
  );

/** The message of the InputError that a promise must end in. */
export async function refusalOf(promise) {
  const outcome = await promise.then(
    () => 'accepted',
    (error) => error,
  );
  expect(outcome).toBeInstanceOf(InputError);
  return outcome.message;
}

/** For each round, the peers that a trace has up. */
export function onlineByRound(trace, peers, rounds) {
  const schedule = new Schedule(experimentSchema.parse({ rounds }), trace, peers);
  return range(rounds).map((before) => {
    Array.from(schedule.advance((at) => at <= before + 1));
    return range(peers).filter((peer) => schedule.isUp(peer));
  });
}
