import { InputError } from '../../foundation/input-error.js';
import { localFile } from '../../foundation/text-file.js';
import { formatCount, MAX_EDGES, MAX_FILE_BYTES } from '../limits.js';
import type { Notices } from '../notices.js';
import type { TableForm } from '../table/form.js';
import { TRAILING_COMMENT } from '../table/head.js';
import { idNames } from '../table/header.js';
import { type RowHandler, readTable } from '../table/read-table.js';
import type { PeerNumbers } from './peer-numbers.js';

function endNames(words: readonly string[], suffixes: readonly string[]): string[] {
  const numbered = ['user', 'userid', 'peer', 'node', 'id'].flatMap((noun) => suffixes.map((end) => noun + end));
  return idNames(...words.flatMap((word) => [word, `${word}node`, `${word}user`, `${word}peer`]), ...numbered);
}

const NETWORKX_ATTRIBUTES = /[ \t,;]\{['}].*/;

function edgesForm(peers: PeerNumbers): TableForm {
  const accepts = (cell: string): boolean => peers.isUser(cell);
  return {
    columns: [
      { label: 'source', accepts, names: endNames(['source', 'from', 'src', 'u', 'a', 'user'], ['1', 'a', 'x']) },
      {
        label: 'target',
        accepts,
        names: endNames(['target', 'to', 'dst', 'dest', 'v', 'b', 'friend'], ['2', 'b', 'y']),
      },
    ],
    unnamedColumns: 2,
    maxRows: MAX_EDGES,
    maxBytes: MAX_FILE_BYTES,
    symmetric: true,
    remarks: new RegExp(`${TRAILING_COMMENT.source}|${NETWORKX_ATTRIBUTES.source}`, 'g'),
  };
}

/** Pairs of peer ids, one after the other. */
export async function readEdgeList(path: string, peers: PeerNumbers, notices: Notices): Promise<number[]> {
  const edges: number[] = [];
  const linked = new Set<number>();
  const addEdge: RowHandler = (cells) => {
    const [a, b] = cells.map((cell) => peers.peerOf(cell));
    if (a === null || b === null || a === b) return;
    edges.push(a, b);
    linked.add(a).add(b);
  };
  await readTable(await localFile(path), edgesForm(peers), addEdge, notices);
  if (edges.length === 0) throw new InputError(`${path}: has no edge between two peers of this run`);
  const alone = peers.count - linked.size;
  if (alone > 0) notices.add(path, `leaves ${formatCount(alone)} of ${formatCount(peers.count)} peers without a link`);
  return edges;
}
