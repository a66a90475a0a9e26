import { defaultExperiment, recommend } from '../library/recommend.js';
import { counted, printable } from '../report/format.js';
import { tableText } from '../report/terminal.js';
import type { Fallback, RecommendationList, RecommendedItem } from '../run/recommendation-list.js';
import { interruption } from './interruption.js';
import type { ExperimentOptions } from './options.js';
import { readDraft, runOptions } from './request.js';

export interface RecommendFlags extends ExperimentOptions {
  readonly user?: readonly string[];
  readonly ratings?: string;
  readonly scale?: string;
  readonly encoding?: string;
  readonly top: number;
  readonly json?: boolean;
}

const FALLBACKS: Record<Fallback, string> = {
  offline: 'This peer is offline, so the list falls',
  'no-similar-peer': 'This peer has found no similar peer, so the list falls',
  'short-list': 'This peer knows of no more items, so the last ones fall',
};

export async function recommendCommand(file: string | undefined, options: RecommendFlags): Promise<void> {
  const { on, user: users, ratings, scale, encoding, top } = options;
  const isChanged = (file ?? options.set ?? options.pods) !== undefined;
  const draft = isChanged ? await readDraft(file ?? defaultExperiment(), options) : undefined;
  // A release's answer leaves nothing to clean up, so Ctrl-C may end the process at once.
  const signal = on === 'cluster' ? new AbortController().signal : interruption();
  const lists = await recommend(draft, { ...runOptions(options, signal), users, ratings, scale, encoding, top });
  const json = lists.length === 1 ? lists[0] : lists;
  console.log(options.json ? JSON.stringify(json, null, 2) : printable(listsText(lists)));
}

function listsText(lists: readonly RecommendationList[]): string {
  const [{ data, protocol, similarity, predictor, ranker }] = lists;
  const parts = [`similarity ${similarity}`, `ranker ${ranker}`];
  if (data.feedback === 'ratings') parts.push(`predictor ${predictor}`);
  const heading = `${data.synthetic ? 'Synthetic data' : data.name}: ${protocol}, with ${parts.join(', ')}`;
  return [heading, ...lists.map(listText)].join('\n\n');
}

function listText({ user, data, neighbours, fallback, items, guest }: RecommendationList): string {
  const whose = user === null ? 'Your ratings' : `User ${user}`;
  const lines = [fallback === 'offline' ? whose : `${whose}, with ${counted(neighbours, 'neighbour')}`];
  lines.push(...(guest?.notices ?? []));
  if (items.length === 0) return [...lines, 'Nothing to recommend: no item that others liked is left.'].join('\n');
  if (fallback) lines.push(`${FALLBACKS[fallback]} back on popularity among all users.`);
  const isImplicit = data.feedback === 'implicit';
  const backing = ({ user, similarity, rating }: RecommendedItem['peers'][number]): string =>
    `${user} (${similarity.toFixed(2)}${isImplicit ? '' : `: ${rating}`})`;
  const isRated = items.every(({ rating }) => rating !== null);
  const rows = items.map(({ item, title, rating, votes, peers, source }) => [
    title || `item ${item}`,
    ...(isRated && rating !== null ? [rating.toFixed(2)] : []),
    ...(source === 'peers' ? [`${votes}`, peers.map(backing).join(', ')] : ['-', 'popular']),
  ]);
  const similar = `Similar users (similarity${isImplicit ? '' : ': rating'})`;
  const head = ['Title', ...(isRated ? ['Predicted'] : []), 'Votes', similar];
  return [...lines, tableText({ head, rows, numeric: isRated ? [1, 2] : [1] })].join('\n');
}
