import type { Choice } from '../../foundation/setting.js';
import { pearson } from './correlation.js';
import { overlap } from './overlap.js';

/** Stands for the similarity that fits the data, until the data has been read. */
export const auto = { ...pearson, name: 'auto' };

/** The similarity that runs: the one named, or what `auto` means for this data. */
export function similarityFor(choice: Choice, data: { readonly feedback: 'ratings' | 'implicit' }): Choice {
  if (choice.name !== auto.name) return choice;
  return data.feedback === 'implicit' ? { name: overlap.name } : { ...choice, name: pearson.name };
}
