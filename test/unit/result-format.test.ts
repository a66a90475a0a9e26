import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';
import { assembleResult } from '../../services/run/journal.js';
import { upgradeResult } from '../../services/run/upgrade.js';
import { simulateHere } from '../support/simulate.js';

const stored = () => JSON.parse(readFileSync(packagePath('test/fixtures/result-v1.json'), 'utf8'));
const keysOf = (result) =>
  [result, result.data, result.reference, result.final, result.events[0]].map((part) => Object.keys(part).sort());

describe('format 1', () => {
  it("keeps every figure and its version, and gains today's keys", async () => {
    const document = { rounds: 2, data: { users: 10 }, churn: { kills: [{ round: 2 }] } };
    const [upgraded, { result }] = [upgradeResult(stored()), await simulateHere(document)];
    expect(upgraded).toMatchObject(stored());
    expect(keysOf(upgraded)).toEqual(keysOf(result));
    expect([upgraded.formatVersion, upgraded.final.popularNdcg, result.formatVersion]).toEqual([1, null, 2]);
  });

  it('has journals that fold into the result that they always gave', () => {
    const { rounds, final, events, ...summary } = stored();
    const happened = events.map(({ recovery, ...event }) => event);
    const entries = rounds.map((round) => ({ round, events: happened.filter((event) => event.round === round.round) }));
    expect(assembleResult([{ summary }, ...entries])).toMatchObject(stored());
  });
});
