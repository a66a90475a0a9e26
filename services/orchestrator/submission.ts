import type { Dataset, Inputs } from '../data/inputs.js';
import type { Profile } from '../recommender/profile.js';
import { protoCodec } from '../wire/codec.js';

/** Room for ML-32M several times over. */
export const MAX_SUBMISSION_BYTES = 2 ** 29;

export interface Submission {
  /** Not yet checked against the release. */
  readonly experiment: unknown;
  readonly inputs: Inputs;
}

const codec = protoCodec<{ json: string; train: readonly Profile[]; test: readonly Profile[] }>(
  'submission.proto',
  'Submission',
);

const headCodec = protoCodec<{ json: string }>('submission.proto', 'SubmissionHead');

export function encodeSubmission({ experiment, inputs }: Submission): Uint8Array {
  const { train, test, ...dataset } = inputs.dataset;
  return codec.encode({ json: JSON.stringify({ experiment, inputs: { ...inputs, dataset } }), train, test });
}

export function decodeSubmission(bytes: Uint8Array): Submission {
  const { json, train, test } = codec.decode(bytes);
  const { experiment, inputs } = JSON.parse(json);
  // An upload queued by 0.1.0 has neither feedback nor notices.
  const dataset: Dataset = { feedback: 'ratings', ...inputs.dataset, train, test };
  return { experiment, inputs: { notices: [], ...inputs, dataset } };
}

/** Without the time and memory that decoding the ratings takes. */
export function experimentOf(bytes: Uint8Array): unknown {
  return JSON.parse(headCodec.decode(bytes).json).experiment;
}
