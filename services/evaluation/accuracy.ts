import type { Answer } from '../host/contract.js';
import type { Profile } from '../recommender/profile.js';
import type { Quality } from './quality.js';
import { Ratio } from './ratio.js';
import { errorSum, type Yardstick } from './yardstick.js';

type Accuracy = Pick<Quality, 'testRatings' | 'userMeanMae' | 'globalMae' | 'mae' | 'rmse' | 'coverage' | 'maeError'>;

/** Scores the peers' predictions, and both yardsticks over the same test ratings. */
export function accuracy(
  answers: readonly Answer[],
  test: readonly Profile[],
  yardstick: Yardstick,
  sampledShare: number,
): Accuracy {
  const [absolute, squared, covered, userMean, global] = Array.from({ length: 5 }, () => new Ratio());
  for (const answer of answers) {
    const { ratings } = test[answer.peer];
    const mark = yardstick.markOf(answer.peer);
    absolute.add(errorSum(answer.predictions, ratings), ratings.length);
    squared.add(errorSum(answer.predictions, ratings, 2), ratings.length);
    covered.add(answer.covered, ratings.length);
    userMean.add(mark.userMeanError, ratings.length);
    global.add(mark.globalError, ratings.length);
  }
  return {
    testRatings: absolute.weight,
    userMeanMae: userMean.value,
    globalMae: global.value,
    mae: absolute.value,
    rmse: squared.value === null ? null : Math.sqrt(squared.value),
    coverage: covered.value,
    maeError: absolute.samplingError(sampledShare),
  };
}
