import { readGuestRatings } from '../data/guest.js';
import { InputError } from '../foundation/input-error.js';
import { printable } from '../report/format.js';
import { tableText } from '../report/terminal.js';
import type { Recommendations, RecommendRequest } from '../run/recommend.js';
import { openBackend } from './backend.js';
import { readExperimentDocument } from './experiment-document.js';
import { interruption } from './interruption.js';
import type { ExperimentOptions } from './options.js';
import { Progress } from './progress.js';

export interface RecommendOptions extends ExperimentOptions {
  readonly user?: string;
  readonly ratings?: string;
  readonly top: number;
  readonly json?: boolean;
}

export async function recommendCommand(file: string | undefined, options: RecommendOptions): Promise<void> {
  const { user, ratings, top: count } = options;
  if (user === undefined && ratings === undefined) throw new InputError('say for whom: --user ID or --ratings FILE');
  const asker = user === undefined ? { ratings: await readGuestRatings(ratings as string) } : { user };
  const recommendations = await (options.on === 'cluster' ? askRelease : askNewRun)(file, options, { asker, count });
  console.log(
    options.json ? JSON.stringify(recommendations, null, 2) : printable(recommendationsText(recommendations)),
  );
}

async function askRelease(
  file: string | undefined,
  options: RecommendOptions,
  request: RecommendRequest,
): Promise<Recommendations> {
  if (file ?? options.set ?? options.plugin ?? options.pods) {
    throw new InputError(
      "--on cluster asks the peers of the release's last run, so it takes no experiment: use `kindred run` first",
    );
  }
  const { announceRelease, withOrchestrator } = await import('./orchestrator-access.js');
  return withOrchestrator(announceRelease(options), (client) => client.recommend(request));
}

async function askNewRun(
  file: string | undefined,
  options: RecommendOptions,
  request: RecommendRequest,
): Promise<Recommendations> {
  const backend = await openBackend(options);
  const experiment = await backend.resolve(await readExperimentDocument(file, options));
  const job = { experiment, plugins: options.plugin ?? [], request };
  const { result, recommendations } = await backend.run(job, new Progress(interruption()));
  if (recommendations === undefined) throw new Error(`${result.status}: ${result.error}`);
  return recommendations;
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
