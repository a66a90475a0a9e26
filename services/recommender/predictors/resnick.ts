import { ItemSlots } from '../item-slots.js';
import type { Knowledge, Predictor } from './predictor.js';

const slots = new ItemSlots();

/** The paper's eq. 4.3: the user's mean plus the similarity-weighted mean of the neighbours' deviations. */
export const resnick: Predictor = {
  kind: 'predictor',
  name: 'resnick',
  uses: 'neighbours',
  predict({ profile, peers }: Knowledge, wanted: readonly number[]): number[] {
    const slotOf = slots.index(wanted);
    const deviations = new Array<number>(wanted.length + 1).fill(0);
    const weights = new Array<number>(wanted.length + 1).fill(0);
    for (const { profile: neighbour, similarity } of peers) {
      const { items, ratings, mean } = neighbour;
      for (let i = 0; i < items.length && items[i] < slotOf.length; i++) {
        const slot = slotOf[items[i]];
        if (slot === 0) continue;
        deviations[slot] += similarity * (ratings[i] - mean);
        weights[slot] += similarity;
      }
    }
    return wanted.map((item) => {
      const slot = slotOf[item];
      return weights[slot] > 0 ? profile.mean + deviations[slot] / weights[slot] : profile.mean;
    });
  },
};
