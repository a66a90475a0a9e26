import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readInputs } from '../../services/data/read-inputs.js';
import { range } from '../../services/foundation/range.js';
import { Host } from '../../services/host/host.js';
import { Registry } from '../../services/host/plugins/registry.js';
import { catalogueOf } from '../../services/host/role.js';
import { planDeployment } from '../../services/run/deployment.js';
import { resolveExperiment } from '../../services/scenario/resolve.js';
import { Catalogue } from '../../services/wire/catalogue.js';
import { protoCodec } from '../../services/wire/codec.js';
import { envelopeBytes } from '../../services/wire/envelope.js';
import { profileOf, ratingsAmong } from '../support/profiles.js';

const uint32 = fc.oneof(fc.nat(300), fc.nat(2 ** 32 - 1));
const int32 = fc.integer();
const profile = fc.tuple(uint32, ratingsAmong(3_000_000)).map(([owner, ratings]) => profileOf(owner, ratings));
const startWith = (round, change) => ({
  round,
  changes: [{ atMs: 0, leaving: [], erased: [], joining: [], ...change }],
});
const envelopeCodec = protoCodec('mesh.proto', 'Envelope');

describe('counted bytes equal encoded bytes', () => {
  it('for every kind of field, and the message comes back as it went', () => {
    const catalogue = new Catalogue([
      `message All { message Part { uint32 id = 1; Profile profile = 2; }
        uint32 a = 1; sint32 b = 2; int32 c = 3; double d = 4; bool e = 5; string f = 6; bytes g = 7; Profile h = 20;
        repeated uint32 i = 300; repeated double j = 10; repeated string k = 11; repeated Part l = 12; repeated int32 m = 13;
        float n = 14; repeated float o = 15; repeated uint32 p = 16; Part q = 17; }`,
    ]);
    const text = fc.string({ unit: 'grapheme' });
    const all = fc.record({
      a: uint32,
      b: int32,
      c: int32,
      d: fc.double({ noNaN: true }),
      e: fc.boolean(),
      f: text,
      g: fc.uint8Array().map(Buffer.from),
      h: profile,
      i: fc.array(uint32, { maxLength: 200 }),
      j: fc.array(fc.double({ noNaN: true })),
      k: fc.array(text),
      l: fc.array(fc.record({ id: uint32, profile })),
      m: fc.array(int32),
      n: fc.double(),
      o: fc.oneof(fc.array(fc.double()), fc.float32Array()),
      p: fc.uint16Array(),
    });
    fc.assert(
      fc.property(all, (message) => {
        const payload = catalogue.encode(0, message);
        expect(catalogue.kindOf('All').payloadBytes(message)).toBe(payload.length);
        const { g, n, o, p, ...rest } = message;
        const decoded = catalogue.decode(0, payload);
        expect(decoded).toMatchObject({ ...rest, type: 'All' });
        expect(decoded.o).toStrictEqual(Float32Array.from(o));
        expect([...decoded.g]).toEqual([...g]);
        const [inProcess, overWire] = [{ ...message, type: 'All' }, decoded].map((each) =>
          catalogue.copy(each, (same) => same),
        );
        expect(inProcess).toStrictEqual(overWire);
        expect(inProcess).toMatchObject({ n: Math.fround(n), o: Float32Array.from(o), p: [...p], q: null });
      }),
    );
  });

  it('for the envelope', () => {
    fc.assert(
      fc.property(uint32, uint32, fc.nat(200), fc.nat(20_000), (from, to, type, length) => {
        const encoded = envelopeCodec.encode({ from, to, type, payload: new Uint8Array(length) });
        expect(envelopeBytes(from, to, type, length)).toBe(encoded.length);
      }),
    );
  });

  const registry = new Registry();
  it.each(registry.all('protocol'))('for all that $name sends', async (protocol) => {
    const experiment = resolveExperiment({ protocol: { name: protocol.name, k: 5 }, data: { users: 40 } }, registry);
    const inTransit = [];
    let encodedBytes = 0;
    // Every message leaves the host and comes back, so each one really is encoded.
    const remote = {
      isRemote: () => true,
      forward: (envelope, eventSeed) => void inTransit.push([envelope, eventSeed]),
    };
    const host = new Host(planDeployment(experiment, await readInputs(experiment), []), registry, {
      remote,
    });
    for (const round of [1, 2, 3, 4]) {
      const joining = round === 1 ? range(40).map((peer) => ({ peer, contacts: [] })) : [];
      host.beginRound(startWith(round, { joining }));
      host.startSearches(range(40));
      for (const [envelope, eventSeed] of inTransit) {
        encodedBytes += envelopeCodec.encode(envelope).length;
        host.accept(envelope, eventSeed, 0);
        host.advance(0, 1);
      }
      host.endSearches();
      const { sent, counts } = host.endRound();
      expect(sent).toHaveLength(catalogueOf([protocol]).kinds.length);
      expect(counts.delivered).toBe(inTransit.length);
      expect(counts.delivered).toBeGreaterThan(0);
      expect(sent.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(encodedBytes);
      [inTransit.length, encodedBytes] = [0, 0];
    }
  });
});

it('a pod empties the profile that it decoded for a guest, once the guest is erased', async () => {
  const kept = [];
  const create = () => ({ act() {}, receive: (_, { profile }) => kept.push(profile), held: () => [] });
  const registry = new Registry();
  registry.addPlugin({ kind: 'protocol', name: 'mine', schema: 'message Hi { Profile profile = 1; }', create });
  const experiment = resolveExperiment({ protocol: { name: 'mine' }, data: { users: 10 } }, registry);
  const host = new Host(planDeployment(experiment, await readInputs(experiment), []), registry, {});
  const payload = catalogueOf([registry.get('protocol', 'mine')]).encode(0, { profile: profileOf(10, { 3: 5 }) });
  host.beginRound(startWith(1, { joining: [{ peer: 0, contacts: [] }] }));
  host.accept({ from: 10, to: 0, type: 0, payload }, 0, 0);
  host.advance(0, 1);
  expect([...kept[0].ratings]).toEqual([5]);
  host.beginRound(startWith(1, { erased: [10] }));
  expect([...kept[0].ratings]).toEqual([]);
});

describe('a message that the wire would change', () => {
  const { payloadBytes } = new Catalogue(['message M { uint32 id = 1; repeated double xs = 2; }']).kindOf('M');
  it.each([
    [{ id: -1, xs: [] }, 'M.id must be a uint32, not -1'],
    [{ id: 1.5, xs: [] }, 'M.id must be a uint32'],
    [{ xs: [] }, 'M.id must be a uint32, not undefined'],
    [{ id: 1, xs: new Set([1]) }, 'M.xs must be an array'],
  ])('is refused: %j', (message, cause) => {
    expect(() => payloadBytes(message)).toThrow(cause);
  });

  it('cannot be declared', () => {
    expect(() => new Catalogue(['message M { uint64 x = 1; }'])).toThrow('M.x must be');
  });
});
