import { InputError } from '../foundation/input-error.js';
import { closingEntry, type Entry } from '../run/journal.js';
import { isOver, type RunPage, type RunRecord } from './run-record.js';
import type { RunStore } from './run-store.js';

/** A release's runs: their records and journals, which are in JetStream before anyone hears of them. */
export class Archive {
  private readonly records = new Map<string, RunRecord>();
  /** The journals of runs that are going, or whose end could not be stored. */
  private readonly openJournals = new Map<string, Entry[]>();

  private constructor(readonly store: RunStore) {}

  /** A run that was going when the last orchestrator died ends as interrupted. Queued ones stay queued. */
  static async recover(store: RunStore): Promise<Archive> {
    const archive = new Archive(store);
    for (const record of await store.records()) {
      archive.records.set(record.id, record);
      if (record.state !== 'running') continue;
      const journal = await store.entries(record.id, 0, Infinity);
      archive.openJournals.set(record.id, journal);
      record.roundsDone = journal.filter((entry) => entry.round).length;
      const ending = journal.slice(1).find((entry) => entry.summary?.status);
      await archive.close(record, ending ?? closingEntry('interrupted', 'the orchestrator restarted')).catch(() => {});
    }
    return archive;
  }

  list(): RunRecord[] {
    return [...this.records.values()];
  }

  has(id: string): boolean {
    return this.records.has(id);
  }

  get(id: string): RunRecord {
    const record = this.records.get(id);
    if (record === undefined)
      throw new InputError(`the release has no run ${JSON.stringify(id)}: see \`kindred runs list\``);
    return record;
  }

  async add(record: RunRecord, opening: Entry): Promise<void> {
    try {
      await this.store.saveEntry(record.id, 0, opening);
      await this.store.saveRecord(record);
    } catch (error) {
      await this.store.remove(record.id);
      throw error;
    }
    this.records.set(record.id, record);
  }

  /** Opens a run's journal for its next entries. */
  async begin(record: RunRecord): Promise<void> {
    record.state = 'running';
    this.openJournals.set(record.id, await this.store.entries(record.id));
    await this.store.saveRecord(record);
  }

  async append(record: RunRecord, entry: Entry): Promise<void> {
    const journal = this.openJournals.get(record.id) as Entry[];
    await this.store.saveEntry(record.id, journal.length, entry);
    journal.push(entry);
    record.roundsDone = entry.round?.round ?? record.roundsDone;
  }

  /** If the ending cannot be stored, it throws, but the run is over all the same. */
  async close(record: RunRecord, ending: Entry): Promise<void> {
    const journal = this.openJournals.get(record.id) ?? [];
    const state = ending.summary?.status ?? 'failed';
    try {
      // Place 0 is the opening entry's, even if NATS was away when the run should have begun.
      await this.store.saveEntry(record.id, Math.max(1, journal.length), ending);
      await this.store.saveRecord({ ...record, state });
      this.openJournals.delete(record.id);
    } finally {
      journal.push(ending);
      record.state = state;
    }
  }

  async page(id: string, from: number): Promise<RunPage> {
    const record = { ...this.get(id) };
    const journal = this.openJournals.get(id);
    const entries = journal?.slice(from) ?? (await this.store.entries(id, from));
    return { record, entries, isLast: isOver(record) && (journal !== undefined || entries.length === 0) };
  }

  async remove(id: string): Promise<void> {
    if (!isOver(this.get(id))) throw new InputError(`run ${id} has not ended: stop it first`);
    await this.store.remove(id);
    this.records.delete(id);
    this.openJournals.delete(id);
  }
}
