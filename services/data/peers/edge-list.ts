import { InputError } from '../../foundation/input-error.js';
import { Random } from '../../foundation/random.js';
import { localFile } from '../../foundation/text-file.js';
import { counted, formatCount, listed } from '../../foundation/wording.js';
import { idNames } from '../columns.js';
import { MAX_EDGES, MAX_FILE_BYTES } from '../limits.js';
import type { Notices } from '../notices.js';
import type { EdgeListSettings } from '../settings.js';
import { areDistinct, isNumber, parseId } from '../table/cells.js';
import { type Cells, type Layout, quoted, type Table, type TableForm } from '../table/form.js';
import { nameOf } from '../table/header.js';
import { type RowHandler, readTable } from '../table/read-table.js';
import { TRAILING_COMMENT } from '../table/split-rows.js';
import { placeCrawl } from './crawl.js';
import type { Nodes, Signs } from './nodes.js';

function endNames(words: readonly string[], suffixes: readonly string[]): string[] {
  const numbered = ['user', 'userid', 'peer', 'node', 'id'].flatMap((noun) => suffixes.map((end) => noun + end));
  return idNames(...words.flatMap((word) => [word, `${word}node`, `${word}user`, `${word}peer`]), ...numbered);
}

const NETWORKX_ATTRIBUTES = /[ \t,;]\{['}].*/;

function doubtOfEdges(rows: readonly Cells[], layout: Layout, nodes: Nodes): string | false {
  const { separator, header, width } = layout;
  const mayBeNode = (cell = ''): boolean => nodes.isUser(cell) || /^\d{1,8}$/.test(cell);
  const isUneven = header.length === 0 && layout.rows.some((row) => row.width > 1 && row.width < width);
  // KONECT's rows are the widest: an edge, its weight and its time.
  if (isUneven || rows.every((cells) => cells.length > 4 && cells.every(mayBeNode))) {
    return `has up to ${width} columns, as in an adjacency list or matrix, and one edge a row is needed`;
  }
  // pandas and R write neither spaces nor comments. networkx puts a weight after each edge, and SNAP often begins with 0 1.
  if (separator === ' ') return false;
  const mayBeIndexed =
    areDistinct(rows.map(([first]) => first)) &&
    rows.some(([, , third]) => third !== rows[0][2]) &&
    rows.every(([first, , third]) => isNumber(first) && mayBeNode(third));
  if (mayBeIndexed) return 'the first column may be data or only number the rows';
  const isLoneZero =
    layout.rows[0].line === layout.titles.length + 1 && !rows.slice(1).some((cells) => cells.includes('0'));
  return (
    `${rows[0]}` === '0,1' && isLoneZero && `"0, 1" may be an edge, or pandas' column numbers, which must be deleted`
  );
}

function edgesTable(nodes: Nodes, { columns }: EdgeListSettings): Table {
  const form: TableForm = {
    columns: [
      {
        label: 'source',
        names: endNames(['source', 'from', 'src', 'u', 'a', 'i', 'user', 'follower', 'trustor'], ['1', 'a', 'x']),
      },
      {
        label: 'target',
        names: endNames(
          ['target', 'to', 'dst', 'dest', 'v', 'b', 'j', 'friend', 'followee', 'trustee'],
          ['2', 'b', 'y'],
        ),
      },
    ],
    unnamedColumns: 2,
    isKnownNode: (cell) => nodes.isUser(cell),
    doubt: (rows, layout) => doubtOfEdges(rows, layout, nodes),
  };
  return {
    forms: [form],
    given: columns,
    setting: 'topology.columns',
    maxRows: MAX_EDGES,
    maxBytes: MAX_FILE_BYTES,
    remarks: new RegExp(`${TRAILING_COMMENT.source}|${NETWORKX_ATTRIBUTES.source}`, 'g'),
  };
}

/** Pairs of peer ids, one after the other. */
export async function readEdgeList(
  path: string,
  settings: EdgeListSettings,
  nodes: Nodes,
  seed: number,
  notices: Notices,
): Promise<number[]> {
  const { pairs, ...signs } = await readPairs(path, settings, nodes, notices);
  const areUsers = settings.ids === 'auto' ? nodes.areUsers(signs) : settings.ids === 'users';
  const say = (text: string): void => notices.add(path, text);
  const peerOf = areUsers
    ? nodes.asUsers()
    : placeCrawl(pairs, nodes.numbers.ids, nodes.peerCount, new Random(seed, 'crawl'));

  const edges: number[] = [];
  let toStrangers = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const [a, b] = [peerOf[pairs[at]], peerOf[pairs[at + 1]]];
    if (a === undefined || b === undefined) toStrangers++;
    else if (a !== null && b !== null && a !== b) edges.push(a, b);
  }
  if (edges.length === 0) {
    const advice = areUsers && toStrangers > 0 ? "; if its ids are not the data's users, set topology.ids: own" : '';
    throw new InputError(`${path}: has no edge between two peers of this run${advice}`);
  }
  const used = `${formatCount(edges.length / 2)} of its ${counted(pairs.length / 2, 'edge')} link two peers`;
  const nodeCount = nodes.numbers.ids.length;
  const placed =
    nodeCount > nodes.peerCount
      ? `${formatCount(nodes.peerCount)} neighbouring nodes of its ${formatCount(nodeCount)}`
      : `its ${counted(nodeCount, 'node')}`;
  say(
    areUsers
      ? `taken as a friendship graph over the data's users (topology.ids: users); ${used}`
      : `taken as a crawl with ids of its own (topology.ids: own); the seed placed ${placed} on peers, and ${used}`,
  );
  if (toStrangers > 0) {
    say(`left out ${counted(toStrangers, 'edge')} to users without ratings: ${listed(nodes.strangers().map(quoted))}`);
  }
  const alone = nodes.peerCount - new Set(edges).size;
  if (alone > 0) {
    say(
      `leaves ${formatCount(alone)} of ${formatCount(nodes.peerCount)} peers without a link; they get a newcomer's contacts`,
    );
  }
  return edges;
}

/** The file's edges as pairs of node numbers. */
async function readPairs(
  path: string,
  settings: EdgeListSettings,
  nodes: Nodes,
  notices: Notices,
): Promise<{ pairs: number[] } & Signs> {
  const { numbers } = nodes;
  const pairs: number[] = [];
  const file = await localFile(path, { name: settings.encoding, setting: 'topology.encoding' });
  // The first row waits, since it may be no edge but the counts of nodes and edges.
  let first: string[] | undefined;
  const addEdge: RowHandler = ([a, b]) => {
    if (first) pairs.push(numbers.numberOf(a), numbers.numberOf(b));
    else first = [parseId(a, 'node'), parseId(b, 'node')];
  };
  const layout = await readTable(file, edgesTable(nodes, settings), () => addEdge, notices);
  const [a, b] = first as string[];
  const isCounts =
    layout.header.length === 0 &&
    Number(b) === pairs.length / 2 &&
    Number(a) >= numbers.ids.length &&
    (a === b || ![a, b].every((id) => numbers.ids.includes(id)));
  if (isCounts) notices.add(path, `took its first row as the counts of nodes (${a}) and edges (${b})`);
  else pairs.unshift(numbers.numberOf(a), numbers.numberOf(b));
  return {
    pairs,
    namesUsers: /user|friend/i.test(nameOf(layout, 0) + nameOf(layout, 1)),
    isCrawl:
      isCounts ||
      (/node/i.test(nameOf(layout, 0)) && nodes.strangers().length > 0) ||
      layout.titles.some(({ cells }) => isNumber(cells[0])),
  };
}
