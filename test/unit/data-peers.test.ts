import { describe, expect, test } from 'vitest';
import { fileOf, inputsOf, refusalOf, tableOf } from '../support/data-files.js';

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
    ['1 2\n2 9\n', /table.txt, line 2: .* no user "9"; its peers run from "1" to "12"/],
    ['0 1\n1 2\n', /line 1: .* no user "0"/],
    ['9 1\n1 2\n', /line 1: .* no user "9"/],
    ['zed 1\n1 2\n', /line 1: .* no user "zed"/],
    ['1 2\n5\n', /line 2: .* 1 of 2 columns/],
    ['1 2 5 12\n2 5\n', /line [12]: .* columns/],
    ['1 2\n2 5 12\n', /line 2: .* 3 columns/],
    ['1,2,5\n2,5,12\n', /may be data or only number the rows/],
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
    ['1,1,up\n2,9,down\n', /table.txt, line 2: .* no user "9"/],
    ['1,1,away\n2,1,up\n', /line 1: the state "away" is none of up\/down/],
    ['1,1,up\n2.5,1,down\n', /line 2: the round "2.5"/],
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
