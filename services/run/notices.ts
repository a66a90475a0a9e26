import type { Evaluation } from '../evaluation/evaluator.js';
import type { Experiment } from '../scenario/schema.js';
import { lateRoundsOf } from './cadence.js';
import type { Result, Round } from './result.js';

/** Below this share of the evaluated peers, list figures no longer speak for the run. */
const FEW_RANKED = 0.25;

export function noticesOf(result: Result): string[] {
  const { experiment, rounds, data } = result;
  const late = lateRoundsOf(result);
  const lateness = `${late} of ${rounds.length} rounds went unevaluated, as the peers had moved on before they could be asked; raise roundSeconds or evaluateEvery`;
  const unaudited = 'audit is off, so a plug-in may have used profiles that no message brought it, at no cost in bytes';
  return [
    ...(experiment.audit === false ? [unaudited] : []),
    ...(late > 0 ? [lateness] : []),
    ...noticesOfFigures(rounds, data),
  ];
}

/** Says where a run's figures mean nothing, or less than they seem to. Of a chain of causes it names the first. */
function noticesOfFigures(rounds: readonly Round[], data: Result['data']): string[] {
  const last = rounds.findLast(({ evaluatedPeers }) => evaluatedPeers !== null);
  if (!last || !data) return [];
  if (rounds.every(({ online }) => online === 0)) return ['no peer was online in any round, so nothing was measured'];
  if (last.evaluatedPeers === 0) return [`no evaluated peer was online in round ${last.round}, so it has no quality`];
  return [networkNotice(rounds, last), ratingsNotice(last, data), listsNotice(last, data)].flatMap(
    (text) => text ?? [],
  );
}

/** The experiment names a predictor and a ranker even where a protocol never asks them. */
export function ownAnswerNotices({ scores }: Evaluation, { predictor, ranker }: Experiment): string[] {
  const notice = (count: number, what: string, part: string): string[] =>
    count === 0
      ? []
      : [`${count} of ${scores.length} evaluated peers ${what} from their protocol's own state, not with ${part}`];
  const predicting = scores.filter(({ answer, sums }) => answer.ownPredictions && sums.mae !== undefined);
  return [
    ...notice(predicting.length, 'predicted', `the predictor "${predictor.name}"`),
    ...notice(scores.filter(({ answer }) => answer.ownList).length, 'made lists', `the ranker "${ranker.name}"`),
  ];
}

function networkNotice(rounds: readonly Round[], { recall, precision, peakProfiles }: Round): string | undefined {
  if (rounds.every(({ ledger }) => ledger.delivered === 0)) {
    const cause = rounds.some(({ ledger }) => ledger.sent > 0) ? 'all that were sent were dropped' : 'none was sent';
    return `no message was delivered (${cause}), so the figures say nothing about the protocol`;
  }
  if (peakProfiles === null || precision !== null) return undefined;
  return recall === null
    ? 'no two online users have a positive similarity, so there were no neighbours to find'
    : 'no peer has a neighbour at the end, so the figures are those of peers on their own';
}

function ratingsNotice(last: Round, { feedback, scale }: NonNullable<Result['data']>): string | undefined {
  if (last.testRatings === 0) return 'no evaluated peer has a test rating, so predictions and lists were not measured';
  if (feedback === 'implicit') return undefined;
  if (last.userMeanMae === 0 || (scale && scale.min === scale.max)) {
    return "each user's ratings are all equal, so MAE means nothing; for likes or plays, set data.feedback: implicit";
  }
  if (last.coverage === 0 && last.precision !== null) {
    return "no neighbour had rated a test item, so no prediction rests on another peer's ratings";
  }
  return undefined;
}

function listsNotice(last: Round, { relevantRating, feedback }: NonNullable<Result['data']>): string | undefined {
  const { rankedPeers, evaluatedPeers, testRatings, catalogueCoverage } = last;
  if (rankedPeers === null || evaluatedPeers === null || testRatings === 0) return undefined;
  const relevant =
    feedback === 'implicit' ? 'test item' : `test rating of ${relevantRating} or more (evaluation.relevantRating)`;
  if (rankedPeers === 0) return `lists were not measured: no evaluated peer has a ${relevant}`;
  if (rankedPeers < FEW_RANKED * evaluatedPeers) {
    return `list figures cover only ${rankedPeers} of ${evaluatedPeers} evaluated peers: the others have no ${relevant}`;
  }
  return catalogueCoverage === 0 ? 'every list is empty, so nDCG is 0 whatever the ranker' : undefined;
}
