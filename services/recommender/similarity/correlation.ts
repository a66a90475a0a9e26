import type { SettingsOf } from '../../foundation/setting.js';
import type { Profile } from '../profile.js';
import type { PairSums } from './pair-sums.js';
import { summed } from './similarity.js';

export interface CorrelationSettings {
  readonly overlapCap: number;
}

/** Below this share of mean², a sum of squares is only the rounding error of the mean. */
const ROUNDING_NOISE = 1e-24;

const settings: SettingsOf<CorrelationSettings> = {
  overlapCap: {
    default: 50,
    min: 1,
    max: 100_000,
    integer: true,
    description: 'Fewer shared items than this weaken a similarity; 1 is plain',
  },
};

function varies({ mean }: Profile, squares: number): boolean {
  return squares > ROUNDING_NOISE * mean * mean;
}

function correlation({ shared, product }: PairSums, squares: number, overlapCap: number): number {
  return shared < 2 ? 0 : ((product / Math.sqrt(squares)) * Math.min(shared, overlapCap)) / overlapCap;
}

/** Normalised by the shared items alone. */
export const pearson = summed<CorrelationSettings>({
  kind: 'similarity',
  name: 'pearson',
  settings,
  fromSums: (sums, a, b, { overlapCap }) =>
    varies(a, sums.subjectSquares) && varies(b, sums.candidateSquares)
      ? correlation(sums, sums.subjectSquares * sums.candidateSquares, overlapCap)
      : 0,
});

/** Centred too, but normalised by each whole profile. */
export const cosine = summed<CorrelationSettings>({
  kind: 'similarity',
  name: 'cosine',
  settings,
  fromSums: (sums, a, b, { overlapCap }) =>
    varies(a, a.squaredNorm) && varies(b, b.squaredNorm)
      ? correlation(sums, a.squaredNorm * b.squaredNorm, overlapCap)
      : 0,
});
