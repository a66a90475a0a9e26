import { resnick } from './predictors/resnick.js';
import { ridge } from './predictors/ridge/ridge.js';
import { predicted } from './rankers/predicted.js';
import { cosine, pearson } from './similarity/correlation.js';

export const similarities = { pearson, cosine };
export const predictors = { resnick, ridge };
export const rankers = { predicted };
