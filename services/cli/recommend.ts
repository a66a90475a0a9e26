import { recommend } from '../library/recommend.js';
import { printable } from '../report/format.js';
import { tableText } from '../report/terminal.js';
import type { Recommendations } from '../run/recommend.js';
import { interruption } from './interruption.js';
import type { ExperimentOptions } from './options.js';
import { readDraft, runOptions } from './request.js';

export interface RecommendOptions extends ExperimentOptions {
  readonly user?: string;
  readonly ratings?: string;
  readonly top: number;
  readonly json?: boolean;
}

export async function recommendCommand(file: string | undefined, options: RecommendOptions): Promise<void> {
  const { user, ratings, top } = options;
  const draft = (file ?? options.set ?? options.pods) ? await readDraft(file, options) : undefined;
  // A release's answer leaves nothing to clean up, so Ctrl-C may end the process at once.
  const signal = options.on === 'cluster' ? new AbortController().signal : interruption();
  const recommendations = await recommend(draft, { ...runOptions(options, signal), user, ratings, top });
  console.log(
    options.json ? JSON.stringify(recommendations, null, 2) : printable(recommendationsText(recommendations)),
  );
}

function recommendationsText({ data, protocol, predictor, neighbours, items }: Recommendations): string {
  const heading = `${data.synthetic ? 'Synthetic data' : data.name}, ${protocol} with ${predictor}: ${neighbours} neighbours`;
  if (items.length === 0)
    return `${heading}\nNothing to recommend: no similar peer has rated anything else. Similarity needs two shared items, and ratings that differ.`;
  const rows = items.map(({ item, title, rating, votes, peers }) => [
    title || `item ${item}`,
    rating.toFixed(2),
    `${votes}`,
    peers.map((peer) => `${peer.user} (${peer.similarity.toFixed(2)}: ${peer.rating})`).join(', '),
  ]);
  const head = ['Title', 'Predicted', 'Votes', 'Similar users (similarity: rating)'];
  return `${heading}\n\n${tableText({ head, rows, numeric: [1, 2] })}\n\nThe order weighs each predicted rating by its votes.`;
}
