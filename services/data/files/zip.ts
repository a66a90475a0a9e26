import { crc32 } from 'node:zlib';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { unreadableFile } from '../../foundation/text-file.js';
import { MAX_FOLDER_FILES } from '../limits.js';
import { type Folder, tooManyFiles } from './folder.js';

/** The files in a zip, which are read in place and never written to disk. */
export async function openZip(path: string, shownAs: string = path): Promise<Folder> {
  let zip: ZipFile | undefined;
  try {
    const opened = await openPromise(path, { autoClose: false });
    zip = opened;
    if (opened.entryCount > MAX_FOLDER_FILES) throw tooManyFiles(shownAs);
    const entries = new Map<string, Entry>();
    for await (const entry of opened.eachEntry()) if (!entry.fileName.endsWith('/')) entries.set(entry.fileName, entry);
    return {
      path: shownAs,
      names: [...entries.keys()],
      async file(name) {
        const entry = entries.get(name) as Entry;
        return { path: `${shownAs}/${name}`, size: entry.uncompressedSize, bytes: () => checkedBytes(opened, entry) };
      },
      close: () => opened.close(),
    };
  } catch (error) {
    zip?.close();
    const isNotZip = error instanceof Error && error.message.includes('not a zip file');
    throw unreadableFile(shownAs, isNotZip ? new Error('is not a zip, or is cut short') : error);
  }
}

/** yauzl holds an entry to its declared size, but leaves its checksum to the caller. */
async function* checkedBytes(zip: ZipFile, entry: Entry): AsyncGenerator<Uint8Array> {
  if (entry.isEncrypted()) throw new Error('is encrypted; unpack the zip first');
  let checksum = 0;
  for await (const bytes of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(bytes, checksum);
    yield bytes;
  }
  if (checksum !== entry.crc32) throw new Error('is damaged: it does not match its checksum in the zip');
}
