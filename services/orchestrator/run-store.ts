import { gunzipSync, gzipSync } from 'node:zlib';
import type { Blobs, OpenBlobs } from '../backends/pods/control/transport.js';
import { InputError } from '../foundation/input-error.js';
import type { ExportPage } from '../run/export/files.js';
import type { Entry } from '../run/journal.js';
import type { RunRecord } from './run-record.js';

const PAGE_ENTRIES = 500;
/** Generous sizes of a journal's summaries and of one round. */
const JOURNAL_BYTES = 2 ** 21;
const ROUND_BYTES = 4096;

/** Runs in JetStream: each one's record, its journal and export, and until it ends, all else that it takes to resume it. */
export class RunStore {
  private readonly runs: Blobs;
  private readonly uploads: Blobs;

  constructor(openBlobs: OpenBlobs) {
    this.runs = openBlobs('runs');
    this.uploads = openBlobs('uploads');
  }

  /** Oldest first. */
  async records(): Promise<RunRecord[]> {
    const records = await Promise.all((await this.runs.keys('*.record')).map((key) => this.read<RunRecord>(key)));
    return records.flatMap((record) => record ?? []).sort((a, b) => a.submittedAt.localeCompare(b.submittedAt));
  }

  saveRecord({ notice, ...record }: RunRecord): Promise<void> {
    return this.write(`${record.id}.record`, record);
  }

  saveEntry(id: string, place: number, entry: Entry): Promise<void> {
    return this.write(`${id}.entry.${place}`, entry);
  }

  /** A journal's entries from a place on, up to a limit. */
  async entries(id: string, from = 0, limit = PAGE_ENTRIES): Promise<Entry[]> {
    const entries: Entry[] = [];
    while (entries.length < limit) {
      const entry = await this.read<Entry>(`${id}.entry.${from + entries.length}`);
      if (entry === undefined) break;
      entries.push(entry);
    }
    return entries;
  }

  /** Also holds the room that the run's journal will need, so that a full volume refuses it now. */
  async saveUpload({ id, rounds }: RunRecord, submission: Uint8Array): Promise<void> {
    await this.uploads.put(`${id}.submission`, submission);
    await this.uploads.put(`${id}.room`, new Uint8Array(JOURNAL_BYTES + rounds * ROUND_BYTES));
  }

  upload(id: string): Promise<Uint8Array | undefined> {
    return this.uploads.get(`${id}.submission`);
  }

  /** Hands the room that was held over to the journal. */
  freeRoom(id: string): Promise<void> {
    return this.uploads.delete(`${id}.room`);
  }

  /** Pods report a comparison once, and a journal is no place for so many. */
  async saveProbes(id: string, round: number, pairs: readonly number[]): Promise<void> {
    if (pairs.length > 0)
      await this.uploads.put(`${id}.probes.${round}`, new Uint8Array(Uint32Array.from(pairs).buffer));
  }

  async *probes(id: string): AsyncGenerator<number[]> {
    for (const key of await this.uploads.keys(`${id}.probes.*`)) {
      yield Array.from(new Uint32Array(Uint8Array.from((await this.uploads.get(key)) ?? []).buffer));
    }
  }

  /** The count of pages goes last, so an export is there whole or not at all. One that fails leaves its room free. */
  async saveExport(id: string, pages: AsyncIterable<ExportPage>): Promise<void> {
    let count = 0;
    await this.runs.delete(`${id}.export`);
    try {
      for await (const page of pages) await this.runs.put(`${id}.export.${count++}`, gzipSync(JSON.stringify(page)));
      await this.write(`${id}.export.pages`, { count });
    } catch (error) {
      await this.runs.delete(`${id}.export`);
      throw error;
    }
  }

  /** Null after the last page. */
  async exportPage(id: string, place: number): Promise<ExportPage | null> {
    const pages = await this.read<{ count: number }>(`${id}.export.pages`);
    if (pages && place >= pages.count) return null;
    const bytes = pages && (await this.runs.get(`${id}.export.${place}`));
    if (!bytes)
      throw new InputError(
        `run ${id} has no export: only a run submitted with --export has one, once its last round is over`,
      );
    return JSON.parse(gunzipSync(bytes).toString());
  }

  /** The last one also sweeps away what an interrupted upload left. */
  dropUpload(id: string, isLast: boolean): Promise<void> {
    return isLast ? this.uploads.clear() : this.uploads.delete(id);
  }

  /** The record goes last, so that a removal that was cut short can be asked for again. */
  async remove(id: string): Promise<void> {
    await this.runs.delete(`${id}.export`);
    await this.runs.delete(`${id}.entry`);
    await this.runs.delete(`${id}.record`);
  }

  private write(key: string, value: object): Promise<void> {
    return this.runs.put(key, Buffer.from(JSON.stringify(value)));
  }

  private async read<Value>(key: string): Promise<Value | undefined> {
    const bytes = await this.runs.get(key);
    return bytes && JSON.parse(new TextDecoder().decode(bytes));
  }
}
