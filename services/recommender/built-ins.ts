import { resnick } from './predictors/resnick.js';
import { ridge } from './predictors/ridge/ridge.js';
import { mixture } from './rankers/mixture/mixture.js';
import { predicted } from './rankers/predicted.js';
import { auto } from './similarity/auto.js';
import { cosine, pearson } from './similarity/correlation.js';
import { blend, overlap } from './similarity/overlap.js';

export const similarities = { auto, pearson, cosine, overlap, blend };
export const predictors = { resnick, ridge };
export const rankers = { mixture, predicted };
