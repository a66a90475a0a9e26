import { InputError } from '../foundation/input-error.js';
import { closingEntry, type Entry } from '../run/journal.js';
import { isOver, type RunPage, type RunRecord } from './run-record.js';
import type { RunStore } from './run-store.js';

/** The demo has no end, so it keeps only its latest entries, and stores them when it is stopped. */
export const DEMO_ENTRIES = 300;

interface OpenJournal {
  readonly entries: Entry[];
  /** How many have been folded into the first. */
  folded: number;
}

/** A release's runs: their records and journals, which are in JetStream before anyone hears of them. */
export class Archive {
  private readonly records = new Map<string, RunRecord>();
  /** The journals of the demo, of runs that are going, and of those whose end could not be stored. */
  private readonly openJournals = new Map<string, OpenJournal>();

  private constructor(readonly store: RunStore) {}

  /** A run that was going stays so, to be resumed, unless it is the demo or 0.1.0 began it, which kept no inputs. */
  static async recover(store: RunStore): Promise<Archive> {
    const archive = new Archive(store);
    for (const record of await store.records()) {
      archive.records.set(record.id, record);
      if (record.state !== 'running') continue;
      const entries = await archive.open(record);
      record.roundsDone = entries.findLast((entry) => entry.round)?.round?.round ?? 0;
      const ending = entries.slice(1).find((entry) => entry.summary?.status);
      if (ending === undefined && record.kind !== 'demo' && record.term !== undefined) continue;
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

  /** Starts a run's next term, and returns its journal so far. */
  async begin(record: RunRecord): Promise<Entry[]> {
    record.state = 'running';
    record.term = (record.term ?? -1) + 1;
    const entries = this.openJournals.get(record.id)?.entries ?? (await this.open(record));
    await this.store.saveRecord(record);
    return entries.slice();
  }

  async append(record: RunRecord, entry: Entry): Promise<void> {
    const journal = this.openJournals.get(record.id) as OpenJournal;
    const { entries } = journal;
    if (record.kind !== 'demo') {
      await this.store.saveEntry(record.id, entries.length, entry);
    } else if (entries.length === DEMO_ENTRIES) {
      entries.splice(0, 2, { summary: { ...entries[0].summary, ...entries[1].summary } });
      journal.folded++;
    }
    entries.push(entry);
    record.roundsDone = entry.round?.round ?? record.roundsDone;
    record.notice = undefined;
  }

  /** If the ending cannot be stored, it throws, but the run is over all the same. */
  async close(record: RunRecord, ending: Entry): Promise<void> {
    const entries = this.openJournals.get(record.id)?.entries ?? [];
    const state = ending.summary?.status ?? 'failed';
    try {
      if (record.kind === 'demo')
        for (const [place, entry] of entries.entries()) await this.store.saveEntry(record.id, place, entry);
      // Place 0 is the opening entry's, even if the run never began.
      await this.store.saveEntry(record.id, Math.max(1, entries.length), ending);
      await this.store.saveRecord({ ...record, state });
      if (record.kind !== 'demo') this.openJournals.delete(record.id);
    } finally {
      entries.push(ending);
      record.state = state;
      record.notice = undefined;
    }
  }

  async page(id: string, from: number): Promise<RunPage> {
    const record = { ...this.get(id) };
    const journal = this.openJournals.get(id);
    if (journal) {
      const entries = journal.entries.slice(from && Math.max(1, from - journal.folded));
      return { record, entries, next: journal.folded + journal.entries.length, isLast: isOver(record) };
    }
    const entries = await this.store.entries(id, from);
    return { record, entries, next: from + entries.length, isLast: isOver(record) && entries.length === 0 };
  }

  async remove(id: string): Promise<void> {
    if (!isOver(this.get(id))) throw new InputError(`run ${id} has not ended: stop it first`);
    await this.store.remove(id);
    this.records.delete(id);
    this.openJournals.delete(id);
  }

  private async open({ id }: RunRecord): Promise<Entry[]> {
    const entries = await this.store.entries(id, 0, Infinity);
    this.openJournals.set(id, { entries, folded: 0 });
    return entries;
  }
}
