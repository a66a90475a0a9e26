import type { Dataset } from '../data/inputs.js';
import type { Answer } from '../host/contract.js';
import type { Profile } from '../recommender/profile.js';
import type { Experiment } from '../scenario/schema.js';
import type { Quality } from './quality.js';
import { Ratio } from './ratio.js';

export function relevantRatingOf({ evaluation }: Experiment, { scale }: Dataset): number {
  return evaluation.relevantRating ?? scale.min + 0.75 * (scale.max - scale.min);
}

function discount(place: number): number {
  return 1 / Math.log2(place + 2);
}

/** Scores each peer's top-N list against the test items that it rated highly. Peers with none are left out. */
export function rankingQuality(
  answers: readonly Pick<Answer, 'peer' | 'list'>[],
  test: readonly Profile[],
  relevantRating: number,
  listLength: number,
): Pick<Quality, 'precisionAtN' | 'recallAtN' | 'ndcgAtN'> {
  const [precision, recall, ndcg] = [new Ratio(), new Ratio(), new Ratio()];
  for (const { peer, list } of answers) {
    const { items, ratings } = test[peer];
    const relevant = new Set(items.filter((_, place) => ratings[place] >= relevantRating));
    if (relevant.size === 0) continue;
    const hits = list.flatMap(({ item }, place) => (relevant.has(item) ? [place] : []));
    let idealGain = 0;
    for (let place = 0; place < Math.min(listLength, relevant.size); place++) idealGain += discount(place);
    precision.add(hits.length / listLength);
    recall.add(hits.length / relevant.size);
    ndcg.add(hits.reduce((gain, place) => gain + discount(place), 0) / idealGain);
  }
  return { precisionAtN: precision.value, recallAtN: recall.value, ndcgAtN: ndcg.value };
}
