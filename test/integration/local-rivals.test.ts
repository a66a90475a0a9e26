import { beforeEach, expect, it } from 'vitest';
import { expectAgreement, simulated } from '../support/agreement.js';
import { needsNats } from '../support/nats.js';

beforeEach(needsNats);

it('the rival systems, side by side on real pods, agree with the simulator', async () => {
  const experiment = {
    rounds: 12,
    pods: 2,
    data: { users: 60, ratingsPerUser: 20 },
    topology: { meanDegree: 20 },
    protocol: { name: 'pipecf', k: 5, lapRounds: 3 },
    roles: {
      clients: { share: 0.3, protocol: { name: 'superpeer', superShare: 0.3 } },
      learners: { share: 0.3, protocol: { name: 'gossip-mf' } },
    },
  };
  const [real, simulation] = [await simulated(experiment, '--on', 'local'), await simulated(experiment)];
  expectAgreement(real, simulation);
  for (const type of ['DhtEntries', 'SuperQuery', 'ItemRows']) {
    expect(real.final.ledger.byType[type].messages).toBeGreaterThan(0);
  }
  for (const figure of ['exposure', 'storedBytes'])
    expect(real.final[figure] / simulation.final[figure]).toBeCloseTo(1, 1);
});
