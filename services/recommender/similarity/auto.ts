import type { Choice } from '../../foundation/setting.js';
import { itemCountOf, type Profile } from '../profile.js';
import { cosine, pearson } from './correlation.js';
import { blend, overlap } from './overlap.js';

/** Where two users share fewer items than this on average, Pearson picks neighbours by chance, or finds none. */
const LEAST_SHARED_FOR_PEARSON = 3;

interface Data {
  readonly feedback: 'ratings' | 'implicit';
  readonly train: readonly Profile[];
}

/** Stands for the similarity that fits the data, until the data has been read. */
export const auto = { ...pearson, name: 'auto' };

/** The similarity that runs, which is the one named or what `auto` means for this data, and what to tell the user. */
export function similarityFor(choice: Choice, { feedback, train }: Data): { similarity: Choice; notice?: string } {
  if (feedback === 'implicit' && [pearson.name, cosine.name].includes(choice.name)) {
    const notice = `${choice.name} is 0 for every pair on implicit feedback, so no peer has neighbours; use ${overlap.name}`;
    return { similarity: choice, notice };
  }
  if (choice.name !== auto.name) return { similarity: choice };
  if (feedback === 'implicit') return { similarity: { name: overlap.name } };
  const shared = meanSharedItems(train);
  if (shared >= LEAST_SHARED_FOR_PEARSON) return { similarity: { ...choice, name: pearson.name } };
  const notice =
    `two users share only ${shared.toPrecision(2)} items on average, too few for ${pearson.name}, ` +
    `so the similarity is ${blend.name}; similarity.name chooses another`;
  return { similarity: { ...choice, name: blend.name }, notice };
}

function meanSharedItems(profiles: readonly Profile[]): number {
  const raters = new Uint32Array(itemCountOf(profiles));
  let sharedInAllPairs = 0;
  for (const { items } of profiles) for (let i = 0; i < items.length; i++) sharedInAllPairs += raters[items[i]]++;
  return sharedInAllPairs / ((profiles.length * (profiles.length - 1)) / 2);
}
