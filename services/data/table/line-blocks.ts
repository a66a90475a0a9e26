import { InputError } from '../../foundation/input-error.js';
import { type TextFile, textChunks } from '../../foundation/text-file.js';
import { formatCount, MAX_ROW_CHARACTERS } from '../limits.js';

/** The layout is judged from the first block, so this also fixes how much of a file is seen for that. */
const BLOCK_CHARACTERS = 2 ** 15;

/** A file's text in blocks of whole lines. Lines end in \n, which a block's last line lacks. */
export async function* lineBlocks(file: TextFile, maxBytes: number): AsyncGenerator<string> {
  let pending = '';
  let heldBack = '';
  for await (const chunk of textChunks(file, maxBytes)) {
    // A chunk may end between the two halves of a Windows line end.
    const text = heldBack + chunk;
    heldBack = text.endsWith('\r') ? '\r' : '';
    pending += text.slice(0, text.length - heldBack.length).replace(/\r\n?/g, '\n');
    for (let end = pending.indexOf('\n', BLOCK_CHARACTERS); end >= 0; end = pending.indexOf('\n', BLOCK_CHARACTERS)) {
      yield pending.slice(0, end);
      pending = pending.slice(end + 1);
    }
    if (pending.length > BLOCK_CHARACTERS + MAX_ROW_CHARACTERS) {
      throw new InputError(`${file.path}: has a line above the limit of ${formatCount(MAX_ROW_CHARACTERS)} characters`);
    }
  }
  yield pending;
}
