import type { TextFile } from '../../foundation/text-file.js';
import { ITEM_COLUMN, TITLE_COLUMN } from '../columns.js';
import { MAX_IDS, MAX_TITLES_BYTES } from '../limits.js';
import { plainId } from '../table/cells.js';
import type { Table, TableForm } from '../table/form.js';
import { readTable } from '../table/read-table.js';

const TITLES_FORM: TableForm = {
  columns: [
    {
      label: 'item',
      names: [...ITEM_COLUMN.names.filter((name) => !TITLE_COLUMN.names.includes(name)), 'id'],
      // In u.item, a comma or a space would otherwise pass for the separator.
      accepts: (cell) => /^[^|]+$/.test(cell),
    },
    { label: 'title', names: [...TITLE_COLUMN.names, 'name'] },
  ],
  unnamedColumns: 2,
};
const TITLES: Table = { forms: [TITLES_FORM], maxRows: MAX_IDS, maxBytes: MAX_TITLES_BYTES };

/** Titles by item id. */
export async function readTitles(file: TextFile): Promise<Map<string, string>> {
  const titles = new Map<string, string>();
  await readTable(
    file,
    TITLES,
    () =>
      ([item, title]) =>
        titles.set(plainId(item), title),
  );
  return titles;
}
