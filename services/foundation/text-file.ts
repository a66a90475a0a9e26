import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from './input-error.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission denied',
  Z_BUF_ERROR: 'is cut short; fetch it again',
  Z_DATA_ERROR: 'is not gzip, or is damaged',
};
const BINARY_TABLE =
  /\.(xls[xmb]?|ods|numbers|parquet|pq|feather|arrow|orc|avro|np[yz]|mat|h5|hdf5|pkl|pickle|rds|rda(ta)?|sqlite3?|db|dta|sav|pdf|docx?)$/i;
const ARCHIVE = /\.(tar(\.gz)?|tgz|bz2|xz|zst|7z|rar|zip)$/i;

export interface Encoding {
  /** Any label of the WHATWG Encoding Standard. */
  readonly name: string;
  /** Where the user can name another. */
  readonly setting?: string;
}

/** A file on disk or in an archive. */
export interface TextFile {
  /** What messages call it. */
  readonly path: string;
  /** In bytes; 0 for a pipe. */
  readonly size: number;
  /** UTF-8 unless given. */
  readonly encoding?: Encoding;
  bytes(): AsyncIterable<Uint8Array>;
}

export function unreadableFile(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`${path}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)}`);
}

export async function localFile(path: string, encoding?: Encoding): Promise<TextFile> {
  const { size } = await stat(path).catch((error: unknown) => {
    throw unreadableFile(path, error);
  });
  return { path, size, encoding, bytes: () => createReadStream(path) };
}

export function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** A file's text, piece by piece, without its byte-order mark. A name that ends in .gz says that it is gzip. */
export async function* textChunks(file: TextFile, maxBytes: number): AsyncGenerator<string> {
  const checkSize = (size: number): void => {
    if (size > maxBytes) throw new Error(`is larger than the limit of ${maxBytes.toLocaleString('en-US')} bytes`);
  };
  const decoder = new TextDecoder(file.encoding?.name, { fatal: true });
  try {
    checkSize(file.size);
    let bytesRead = 0;
    // A fault anywhere in a pipeline also ends the reading of its last stream, so the callback has nothing to do.
    const source = /\.gz$/i.test(file.path)
      ? pipeline(file.bytes(), createGunzip({ chunkSize: 2 ** 16 }), () => {})
      : file.bytes();
    for await (const bytes of source) {
      bytesRead += bytes.length;
      checkSize(bytesRead);
      const chunk = decoder.decode(bytes, { stream: true });
      if (chunk.includes('\0')) throw notText(file);
      yield chunk;
    }
    yield decoder.decode();
  } catch (error) {
    const isUndecodable = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw isUndecodable ? notText(file) : unreadableFile(file.path, error);
  }
}

function notText({ path, encoding }: TextFile): InputError {
  const [table, archive] = [BINARY_TABLE, ARCHIVE].map((ending) => ending.exec(path)?.[0]);
  if (table) return new InputError(`${path}: Kindred does not read ${table} files; export the table as CSV`);
  if (archive) return new InputError(`${path}: is a ${archive} archive; unpack it first`);
  const advice = encoding?.setting
    ? `name its encoding in ${encoding.setting}, such as windows-1252 or utf-16le, or if it is binary, export it as CSV`
    : 'save it as UTF-8';
  return new InputError(`${path}: is not ${encoding?.name.toUpperCase() ?? 'UTF-8'} text; ${advice}`);
}

/** A whole UTF-8 file, without its byte-order mark. */
export async function readTextFile(path: string, maxBytes: number): Promise<string> {
  return text(textChunks(await localFile(path), maxBytes));
}
