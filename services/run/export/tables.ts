import type { Dataset, Inputs } from '../../data/inputs.js';
import type { Evaluation, Pace } from '../../evaluation/evaluator.js';
import type { Quality } from '../../evaluation/quality.js';
import { qualityOf } from '../../evaluation/scores.js';
import { csvText } from '../../foundation/csv.js';
import { messageOf } from '../../foundation/input-error.js';
import type { Answer } from '../../host/contract.js';
import type { Profile } from '../../recommender/profile.js';
import type { Measure } from '../../recommender/similarity/similarity.js';
import { assignRoles, roleNames } from '../../scenario/roles.js';
import type { Experiment } from '../../scenario/schema.js';
import { answerPages, type Fleet } from '../fleet.js';
import type { ExportFile, ExportPage, ExportSink } from './files.js';

const ROWS_PER_PAGE = 20_000;

const PEER_METRICS = [
  'mae',
  'rmse',
  'userMeanMae',
  'biasMae',
  'globalMae',
  'coverage',
  'ndcgAtN',
  'popularNdcg',
  'globalNdcg',
  'precisionAtN',
  'recallAtN',
  'listPopularity',
  'recall',
  'precision',
  'inTop50',
  'thresholdRecall',
  'similarity',
  'deadNeighbours',
  'probed',
  'profilesHeld',
  'storedProfiles',
  'storedBytes',
] as const satisfies (keyof Quality)[];

type Row = readonly (string | number | null)[];

/** A run as its last round left it. */
export interface Ending {
  readonly experiment: Experiment;
  readonly inputs: Inputs;
  readonly evaluation: Evaluation;
  /** By peer. */
  readonly online: readonly boolean[];
  readonly fleet: Fleet;
  readonly measure: Measure;
  readonly pace: Pace;
  readonly exportTo?: ExportSink;
  notify?(line: string): void;
}

export async function exportRun(ending: Ending): Promise<void> {
  const { exportTo, evaluation, notify } = ending;
  if (exportTo === undefined) return;
  if (evaluation.scope.sampledShare < 1) {
    notify?.(
      `the export's predictions and lists cover the ${evaluation.scores.length} evaluated peers; for all, set evaluation.sample: all`,
    );
  }
  await exportTo(exportPages(ending)).catch((error: unknown) => {
    throw new Error(`every round is kept, but the export failed: ${messageOf(error)}`);
  });
}

/** The files of an export, made only as they are read. Predictions and lists are the very ones that were scored. */
async function* exportPages(ending: Ending): AsyncGenerator<ExportPage> {
  const { dataset } = ending.inputs;
  const header = (file: ExportFile, ...columns: string[]): ExportPage => ({ file, text: csvText([columns]) });
  yield header('train.csv', 'user', 'item', 'rating');
  yield* pagesOf('train.csv', ratingRows(dataset, dataset.train));
  yield header('test.csv', 'user', 'item', 'rating');
  yield* pagesOf('test.csv', ratingRows(dataset, dataset.test));
  yield header('predictions.csv', 'user', 'item', 'rating', 'predicted');
  yield* pagesOf('predictions.csv', predictionRows(ending));
  yield header('lists.csv', 'user', 'rank', 'item');
  yield* pagesOf('lists.csv', listRows(ending));
  const facts = ['role', 'online', 'evaluated', 'trainingRatings', 'testRatings', 'relevantRating', 'listLength'];
  yield header('peers.csv', 'user', ...facts, ...PEER_METRICS, 'profiles');
  yield* pagesOf('peers.csv', peerRows(ending));
  yield header('overlay.csv', 'from', 'to', 'similarity', 'link', 'neighbour');
  const questions = ending.online.flatMap((isOnline, peer) => (isOnline ? { peer, items: [], listLength: 0 } : []));
  for await (const answers of answerPages(ending.fleet, questions)) {
    const inOrder = answers.sort((a, b) => a.peer - b.peer);
    yield* pagesOf('overlay.csv', (await ending.pace(inOrder, (answer) => edgeRows(ending, answer))).flat());
  }
}

function* pagesOf(file: ExportFile, rows: Iterable<Row>): Generator<ExportPage> {
  let page: Row[] = [];
  for (const row of rows) {
    if (page.push(row) < ROWS_PER_PAGE) continue;
    yield { file, text: csvText(page) };
    page = [];
  }
  if (page.length > 0) yield { file, text: csvText(page) };
}

function* ratingRows({ userIds, itemIds }: Dataset, profiles: readonly Profile[]): Generator<Row> {
  for (const { owner, items, ratings } of profiles) {
    for (let i = 0; i < items.length; i++) yield [userIds[owner], itemIds[items[i]], ratings[i]];
  }
}

function* predictionRows({ inputs, evaluation }: Ending): Generator<Row> {
  const { userIds, itemIds, test } = inputs.dataset;
  for (const { answer, sums } of evaluation.scores) {
    if (sums.mae === undefined) continue;
    const { owner, items, ratings } = test[answer.peer];
    for (let i = 0; i < items.length; i++) yield [userIds[owner], itemIds[items[i]], ratings[i], answer.predictions[i]];
  }
}

function* listRows({ inputs, evaluation }: Ending): Generator<Row> {
  const { userIds, itemIds } = inputs.dataset;
  for (const { answer } of evaluation.scores) {
    for (const [place, { item }] of answer.list.entries()) yield [userIds[answer.peer], place + 1, itemIds[item]];
  }
}

function* peerRows({ experiment, inputs, evaluation, online }: Ending): Generator<Row> {
  const { userIds, train, test } = inputs.dataset;
  const [roles, names] = [assignRoles(experiment, userIds.length), roleNames(experiment)];
  const { scope } = evaluation;
  const scores = new Map(evaluation.scores.map((score) => [score.answer.peer, score]));
  for (const [peer, user] of userIds.entries()) {
    const score = scores.get(peer);
    const quality = score && qualityOf([score], scope);
    yield [
      ...[user, names[roles[peer]], Number(online[peer]), Number(score !== undefined)],
      ...[train[peer].items.length, test[peer].items.length, scope.relevantRating, scope.listLength],
      ...PEER_METRICS.map((metric) => quality?.[metric] ?? null),
      quality?.peakProfiles ?? null,
    ];
  }
}

function edgeRows({ inputs, measure }: Ending, { peer, links, neighbours }: Answer): Row[] {
  const { userIds, train } = inputs.dataset;
  const nameOf = (id: number): string => userIds[id] ?? `extra peer ${id - userIds.length + 1}`;
  const [linked, near] = [new Set(links), new Set(neighbours)];
  return [...new Set([...neighbours, ...links])].map((other) => {
    const similarity = peer in train && other in train ? measure.between(train[peer], train[other]) : null;
    return [nameOf(peer), nameOf(other), similarity, Number(linked.has(other)), Number(near.has(other))];
  });
}
