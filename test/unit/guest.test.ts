import { describe, expect, test } from 'vitest';
import { Registry } from '../../services/host/plugins/registry.js';
import { askGuest } from '../../services/run/guest.js';
import { simulateHere } from '../support/simulate.js';

const USERS = 60;

/** The owners of the ratings that can be reached from a value. */
function ownersIn(value, owners = new Set(), seen = new Set()) {
  if (typeof value !== 'object' || value === null || seen.has(value)) return owners;
  seen.add(value);
  if (value.items instanceof Uint32Array) return value.items.length > 0 ? owners.add(value.owner) : owners;
  for (const member of Symbol.iterator in value ? value : Object.values(value)) ownersIn(member, owners, seen);
  return owners;
}

describe.each(new Registry().all('protocol'))('a guest of $name', (protocol) => {
  test('finds neighbours, takes its ratings with it, and changes nothing for the others', async () => {
    const behaviours = [];
    const create = (peer, settings) => {
      behaviours[peer.id] = protocol.create(peer, settings);
      return behaviours[peer.id];
    };
    const document = { rounds: 12, data: { users: USERS }, protocol: { name: 'watched', k: 8 } };
    const { run, inputs, askAll } = await simulateHere(document, {
      plugins: [{ ...protocol, name: 'watched', create }],
    });
    const before = await askAll([1, 2, 3]);
    const { holdsProfiles, neighbours, list } = await askGuest(run, inputs.dataset.train[7], 5);
    if (holdsProfiles) expect(neighbours.length).toBeGreaterThan(4);
    expect(list).toHaveLength(5);
    expect(Math.max(...ownersIn(behaviours))).toBe(USERS - 1);
    expect(await askAll([1, 2, 3])).toEqual(before);
  });
});

test("a plug-in that keeps a guest's profile finds it empty, and is told to forget it", async () => {
  const [kept, forgotten] = [[], new Set()];
  const create = (peer) => ({
    act: () => peer.send(peer.contacts[0], { type: 'Hi', profile: peer.profile }),
    receive: (_, { profile }) => kept.push(profile),
    forget: (id) => forgotten.add(id),
    held: () => [],
  });
  const plugins = [{ kind: 'protocol', name: 'mine', schema: 'message Hi { Profile profile = 1; }', create }];
  const { run, inputs } = await simulateHere(
    { rounds: 1, data: { users: USERS }, protocol: { name: 'mine' } },
    { plugins },
  );
  await askGuest(run, inputs.dataset.train[7], 5);
  const sizes = kept.filter(({ owner }) => owner === USERS).map(({ items }) => items.length);
  expect(sizes).toEqual(new Array(10).fill(0));
  expect([...forgotten]).toEqual([USERS]);
  expect(inputs.dataset.train[7].items.length).toBeGreaterThan(0);
});
