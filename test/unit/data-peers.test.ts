import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { range } from '../../services/foundation/range.js';
import { fileOf, inputsOf, onlineByRound, refusalOf, tableOf } from '../support/data-files.js';

const sourceOf = (users) =>
  fileOf(
    tableOf(
      users.flatMap((user) => [
        [user, 'a', 1],
        [user, 'b', 2],
      ]),
    ),
  );
const data = { source: sourceOf([1, 2, 5, 12]) };
const withEdges = (text, more = {}) =>
  inputsOf({ data: { ...data, ...more }, topology: { kind: 'edge-list', file: fileOf(text) } });
const withTrace = (text, more = {}) => inputsOf({ data: { ...data, ...more }, churn: { trace: fileOf(text) } });

describe('edge lists', () => {
  test.each([
    '1,2\n2,12\n5,1\n',
    'Target;Source;Weight\r\n2;1;0,5\r\n12;2;1\r\n1;5;1\r\n',
    'left,right\n1,2\n2,12\n5,1\n',
    'My graph\n1 2\n2\t12\n5  1\n5 5\n',
    "# networkx\n#by me\n1 2 {}\n2 12 {'weight': 3, 'a': 1}\n5 1 # the last\n",
    '1 2 1.0\n2 12 2.0\n5 1 1.0\n',
    '1,2,0.5\n2,12,0.1\n5,1,0.3\n',
    '# Nodes: 4\n# FromNodeId\tToNodeId\n1\t2\n2\t12\n5\t1\n',
    ',source,target\n0,1.0,2.0\n1,2.0,12.0\n2,5.0,1.0\n',
    '0,1,2\n1,2,12\n2,5,1\n',
    '"from" "to"\n"1" 1 2\n"2" 2 12\n"3" 5 1\n',
    'from,to,,\n1,1,2,,\n2,2,12,,\n3,5,1,,\n',
    'time,i,j\n20,1,2\n20,2,12\n40,5,1\n',
    '"V1" "V2"\n"1" 1 2\n"2" 2 12\n"3" 5 1\n',
  ])('%j gives pairs of peer ids', async (text) => {
    expect((await withEdges(text)).edges).toEqual([0, 1, 1, 3, 2, 0]);
  });

  test('text ids in the first row are an edge, and peers without a link are reported', async () => {
    const { edges, notes } = await withEdges('a b\n', { source: sourceOf(['a', 'b', 'c']) });
    expect(edges).toEqual([0, 1]);
    expect(notes).toContainEqual(expect.stringContaining('leaves 1 of 3 peers without a link'));
  });

  test.each([
    ['1 2\n5\n', /line 2: .* 1 of 2 columns/],
    ['1 2 5 12\n2 5\n', /line 1: .* columns, as in an adjacency list/],
    ['1 2\n1 5\n2 5 12\n', /line 3: .* 3 columns/],
    ['1,2,5\n2,5,12\n', /may be data or only number the rows/],
    ['0 1 0 1 1\n1 0 1 0 0\n0 1 0 0 0\n', /adjacency list or matrix/],
    ['id,head,tail\n1,1,2\n2,2,5\n', /only number the rows; set topology.columns/],
    ['1 1\n', /has no edge/],
  ])('%j is refused', async (text, cause) => {
    expect(await refusalOf(withEdges(text))).toMatch(cause);
  });
});

describe('traces', () => {
  test.each([
    '2,12,down\n5,12,up\n2,1,down\n',
    'Peer\tEvent\tRound\n12\tLEAVE\t2\n12\tJoin\t5\n1\tleave\t2\n',
    '# churn\n2 12 0\n5 12 1 # back\n2 1 0\n',
    ',round,user,up\n0,2.0,12,False\n1,5.0,12,True\n2,2.0,1,False\n',
    '0,2,12,offline\n1,5,12,online\n2,2,1,offline\n',
  ])('%j gives events in order of round', async (text) => {
    expect((await withTrace(text)).trace).toEqual([
      { round: 2, peer: 3, up: false },
      { round: 2, peer: 0, up: false },
      { round: 5, peer: 3, up: true },
    ]);
  });

  test('events that begin with the node, and have no header, need churn.traceColumns', async () => {
    const trace = fileOf('1,2,0\n2,2,0\n5,3,0\n1,5,1\n2,5,1\n5,12,1\n');
    expect(await refusalOf(inputsOf({ data, churn: { trace } }))).toMatch(/column 1 or 2; set churn.traceColumns/);
    const inputs = await inputsOf({ data, churn: { trace, traceColumns: ['user', 'round', 'state'] } });
    expect(onlineByRound(inputs.trace, 4, 5).map((online) => online.join(''))).toEqual(['0123', '23', '3', '3', '013']);
  });

  test('round 0 holds from the start, and events past the end are reported', async () => {
    const { trace, notes } = await withTrace('1,1,up\n0,1,down\n31,2,down\n');
    expect(trace.map(({ round, up }) => [round, up])).toEqual([
      [1, false],
      [1, true],
      [31, false],
    ]);
    expect(notes).toContainEqual(expect.stringContaining('after the last round (30)'));
  });

  test.each([
    ['1,1,away\n2,1,up\n', /line 1: the state "away" is none of up\/down/],
    ['round,user,state\n1,1,up\n2.5,1,down\n', /the round "2.5" is not whole.*churn.traceUnit/],
    ['-1,1,up\n2,1,down\n', /line 1: the round "-1"/],
    ['round,user,down\n1,1,1\n', /line 1: .* a column named state/],
  ])('%j is refused', async (text, cause) => {
    expect(await refusalOf(withTrace(text))).toMatch(cause);
  });
});

test('users that data.users left out are skipped', async () => {
  const { dataset, edges } = await withEdges('1 2\n1 5\n1 12\n2 5\n2 12\n5 12\n', { users: 2 });
  expect(edges).toEqual([0, 1]);
  const { trace } = await withTrace('1,1,down\n2,2,down\n5,5,down\n12,12,down\n', { users: 2 });
  expect(trace.map(({ round, peer }) => [`${round}`, peer])).toEqual(dataset.userIds.map((id, peer) => [id, peer]));
});

describe('whose ids a file has', () => {
  const ring = (nodes, name = (node) => node) =>
    tableOf(
      range(nodes).map((node) => [name(node), name((node + 1) % nodes)]),
      ' ',
    );
  const edgesOf = (text, topology = {}, source = data.source) =>
    inputsOf({ data: { source }, topology: { kind: 'edge-list', file: fileOf(text), ...topology } });

  test.each([
    ['from 0', ring(4), 'a crawl'],
    ['from 1, with far more nodes than users', ring(40, (node) => node + 1), 'a crawl'],
    ['with names of its own', ring(4, (node) => `host${node}`), 'a crawl'],
    ['below the size of its matrix', '3 3 2\n1 2\n2 3\n', 'a crawl'],
    ["from 1, under SNAP's header", '# FromNodeId ToNodeId\n1 2\n2 3\n', 'a crawl'],
    ['with one stranger', '1 2\n2 9\n5 12\n', 'a friendship graph'],
    ['with every user among many strangers', `1 2\n5 12\n${ring(30, (node) => 100 + node)}`, 'a friendship graph'],
    ['under a header that names users', `userID friendID\n${ring(40)}`, 'a friendship graph'],
  ])('an edge list %s', async (_, text, kind) => {
    expect((await edgesOf(text)).notices.join()).toContain(`taken as ${kind}`);
  });

  test('a line of counts is no edge', async () => {
    expect((await edgesOf('4 3\n0 1\n1 2\n2 3\n')).notices.join()).toContain('3 of its 3 edges');
  });

  test('topology.ids and topology.columns overrule the file', async () => {
    expect((await edgesOf('0 1\n1 2\n', { ids: 'users' })).edges).toEqual([0, 1]);
    expect((await edgesOf('1 2\n2 5\n', { ids: 'own' })).notices.join()).toContain('a crawl');
    expect((await edgesOf('1,2,5\n2,5,12\n', { columns: ['-', 'source', 'target'] })).edges).toEqual([1, 2, 2, 3]);
    expect(await refusalOf(edgesOf('user friend\n7 8\n'))).toContain('topology.ids: own');
  });

  test('of a larger crawl, a connected part is kept, whatever the order of its rows', async () => {
    const pairsOf = async (text, seed) => {
      const { edges } = await inputsOf({
        seed,
        data: { users: 10 },
        topology: { kind: 'edge-list', file: fileOf(text) },
      });
      return range(edges.length / 2)
        .map((at) => edges.slice(2 * at, 2 * at + 2).join())
        .sort();
    };
    await fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const pairs = await pairsOf(ring(100), seed);
        expect([pairs.length, new Set(pairs.join().split(',')).size]).toEqual([9, 10]);
        expect(await pairsOf(ring(100).split('\n').reverse().join('\n'), seed)).toEqual(pairs);
      }),
      { numRuns: 5 },
    );
  });

  test("a trace's users without ratings are left out, and its own nodes are spread over all peers", async () => {
    const { trace, notices } = await withTrace('1,1,up\n2,9,down\n3,5,down\n');
    expect(trace.map(({ peer }) => peer)).toEqual([0, 2]);
    expect(notices.at(-1)).toContain('left out 1 user without ratings: "9"');
    const own = await withTrace('node,start,end\nx,0,3\ny,0,\n');
    expect(onlineByRound(own.trace, 4, 3).map(({ length }) => length)).toEqual([4, 4, 2]);
  });
});

describe('time in a trace', () => {
  const onlineOf = async (text, churn = {}) => {
    const { trace } = await inputsOf({ rounds: 4, data, churn: { trace: fileOf(text), ...churn } });
    return onlineByRound(trace, 4, 4)
      .map((online) => online.filter((peer) => peer < 2).join(''))
      .join('|');
  };
  const hour = (at) => `2024-01-31 0${at}:00`;

  test.each([
    'node,start,end\n1,0,200\n2,100,400\n',
    'peer,first_seen,last_seen\n1,0,200\n2,100,400\n',
    'node_id,event_type,event_start_time,event_stop_time\n1,1,0,200\n1,0,200,400\n2,0,0,100\n2,1,100,400\n',
    '1\t0\t200\n2\t100\t400\n',
    'host,join_time,duration\n1,0,200\n2,100,300\n',
    'node,start,end\n1,0,100\n1,100,200\n2,100,400\n2,150,160\n',
    '1 1 0 200\n2 2 100 250 251 400\n',
    `node,start,end\n1,${hour(0)},${hour(2)}\n2,${hour(1)},${hour(4)}\n`,
    'time,node,event\n0,1,join\n100,2,join\n200,1,leave\n400,2,leave\n',
    '1600000000 1 up\n1600000100 2 up\n1600000200 1 down\n1600000400 2 down\n',
    'seconds,node,up\n0,1,1\n1,2,1\n2,1,0\n4,2,0\n',
    '{"node":1,"start":0,"end":200}\n{"node":2,"start":100,"end":400}\n',
    'node,start_round,end_round\n1,0,3\n2,2,40\n',
  ])('%j', async (text) => {
    expect(await onlineOf(text)).toBe('0|01|1|1');
  });

  test('a window chooses the stretch that the run covers', async () => {
    const text = `node,start,end\n1,${hour(0)},${hour(2)}\n2,${hour(1)},${hour(9)}\n`;
    expect(await onlineOf(text, { traceWindow: { from: hour(1), to: hour(3) } })).toBe('01|01|1|1');
    expect(await refusalOf(onlineOf(text, { traceWindow: { from: 0, to: 5 } }))).toMatch(/traceWindow .* runs from 17/);
  });

  test('numbers that may be rounds or seconds need churn.traceUnit', async () => {
    const text = '0,1,up\n1000,2,up\n2000,1,down\n4000,2,down\n';
    expect(await refusalOf(onlineOf(text))).toContain('churn.traceUnit');
    expect(await onlineOf(text, { traceUnit: 'time' })).toBe('0|01|1|1');
    expect(await onlineOf(text, { traceUnit: 'rounds' })).toBe('0|0|0|0');
  });

  test('a peer is up in a round exactly if one of its sessions holds the start of that round', async () => {
    const session = fc
      .tuple(fc.constantFrom(1, 2), fc.nat(60), fc.nat(20))
      .map(([node, start, length]) => [node, start, start + length]);
    await fc.assert(
      fc.asyncProperty(fc.array(session), async (more) => {
        const sessions = [[1, 0, 5], [2, 45, 50], ...more];
        const isUp = (node, at) => sessions.some(([id, start, end]) => id === node && start <= at && at < end);
        const expected = [10, 20, 30, 40].map((at) => [0, 1].filter((peer) => isUp(peer + 1, at)).join('')).join('|');
        const text = tableOf([['user', 'start', 'end'], ...sessions]);
        expect(await onlineOf(text, { traceWindow: { from: 10, to: 50 } })).toBe(expected);
      }),
      { numRuns: 40 },
    );
  });
});
