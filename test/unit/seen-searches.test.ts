import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SeenSearches } from '../../services/protocols/search/seen-searches.js';

test('a search is remembered until the second forget after it, or until all are over', () => {
  const serial = fc.oneof(fc.nat(60), fc.nat(2 ** 30));
  const step = fc.oneof(
    { weight: 40, arbitrary: fc.tuple(serial, fc.oneof(fc.nat(), fc.record({ id: fc.nat() }))) },
    { weight: 2, arbitrary: fc.constant(false) },
    { weight: 1, arbitrary: fc.constant(true) },
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 200, size: 'max' }), (steps) => {
      const seen = new SeenSearches();
      let [current, earlier] = [new Map(), new Map()];
      const serials = steps.flatMap((each) => each[0] ?? []);
      for (const each of steps) {
        if (typeof each === 'boolean') {
          const stateOf = (it) => current.get(it) ?? earlier.get(it);
          expect(serials.map((it) => seen.get(it))).toEqual(serials.map(stateOf));
          seen.forget(each);
          [current, earlier] = [new Map(), each ? new Map() : current];
        } else if (seen.get(each[0]) === undefined) {
          seen.add(...each);
          current.set(...each);
        }
      }
    }),
  );
});
