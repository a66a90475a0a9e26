import type { Round } from '../../run/result.js';
import { type Estimate, estimate } from '../estimate.js';
import { counted, estimateText, fourPlaces, percent, threePlaces } from '../format.js';
import { everyRun, finalEstimate, type Group, wholeEstimate } from '../groups.js';
import { METRICS, type Metric } from '../metrics.js';
import { pairedDifference } from '../pairs.js';
import { finalMean, type PaperRuns, ttlOf } from './variants.js';
import { above, allOf, atMost, type Judgement, judge, type Outcome, within } from './verdict.js';

/** What the paper reports for Figure 5.2 at TTL 10. */
const PUBLISHED = { reach: 0.65, precision: 0.652, recall: 0.705 };
/** An MAE this near the central server's counts as matching it. */
const MATCHING_MAE = 0.005;
/** The most that "about 10%" is taken to mean. */
const ABOUT_A_TENTH = 0.12;
const NEAR_REACH = 0.1;

const { mae, globalMae, biasMae, userMeanMae, gap, coverage } = METRICS;
const { recall, precision, reach, probed, bytes, inTop50, similarity } = METRICS;

export interface Finding extends Judgement {
  readonly claim: string;
  readonly evidence: readonly string[];
}

/** It gives its own n if that is not the number of seeds that were run. */
export function finalText(group: Group, { measure, format }: Metric): string {
  return estimateText(finalEstimate(group, measure), format, everyRun(group).length);
}

/** Takes the loser's MAE minus the winner's. A tie is measured, not open: more seeds would not make it a win. */
function beats(winner: string, loser: string, lead: Estimate | null): Record<string, Outcome> {
  const [part, outcome] = [`${winner} beats ${loser}`, above(lead, 0)];
  const isTie = outcome === 'open' && within(lead, -MATCHING_MAE, MATCHING_MAE) === 'holds';
  return isTie ? { [`${part} (they tie, within ${MATCHING_MAE})`]: 'fails' } : { [part]: outcome };
}

export function communityQuality({ community, gnutella, random }: PaperRuns): Finding {
  return {
    claim:
      "Most of a peer's community are among its 50 most similar peers, while Gnutella's neighbours are far less similar.",
    ...judge({
      'most neighbours are in the top 50': above(finalEstimate(community, inTop50.measure), 0.5),
      "Gnutella's are less similar": above(pairedDifference(community, gnutella, similarity.measure), 0),
    }),
    evidence: [
      `After ${counted(community.runs[0].rounds.length, 'round')}, ${finalText(community, inTop50)} of a peer's neighbours are in its true top 50, and their mean similarity is ${finalText(community, similarity)}. With Gnutella these are ${finalText(gnutella, inTop50)} and ${finalText(gnutella, similarity)}.`,
      `Asking random peers each round and keeping the best gives ${finalText(random, inTop50)} and ${finalText(random, similarity)}.`,
    ],
  };
}

export function ttlEffect({ byTtl }: PaperRuns): Finding {
  const [first, last] = [byTtl[0], byTtl[byTtl.length - 1]];
  const rises = [precision, recall].flatMap(({ measure }) => {
    const steps = byTtl.slice(1).map((group, at) => pairedDifference(group, byTtl[at], measure));
    const falls = steps.filter((step) => step !== null && step.mean < 0);
    return [above(pairedDifference(last, first, measure), 0), ...falls.map((fall) => above(fall, 0))];
  });
  const atTtl = (group: Group): string =>
    `At TTL ${ttlOf(group)} a search visits ${finalText(group, reach)} of the peers, with neighbour precision ${finalText(group, precision)} and neighbour recall ${finalText(group, recall)}.`;
  return {
    claim: `The precision and recall of a search for the 10 most similar peers rise with its TTL. At TTL 10 it visits ${percent(PUBLISHED.reach)} of the peers, with precision ${PUBLISHED.precision} and recall ${PUBLISHED.recall}.`,
    ...judge({
      'precision and recall rise': allOf(rises),
      'reach at the highest TTL is near the published one': within(
        finalEstimate(last, reach.measure),
        PUBLISHED.reach - NEAR_REACH,
        PUBLISHED.reach + NEAR_REACH,
      ),
    }),
    evidence: [`${atTtl(first)} ${atTtl(last)}`, ...atPublishedReach(byTtl)],
  };
}

function atPublishedReach(byTtl: readonly Group[]): string[] {
  const reaches = byTtl.map((group) => finalMean(group, reach.measure));
  const past = reaches.findIndex((share) => share >= PUBLISHED.reach);
  if (past < 1) return [];
  const [lower, upper] = [byTtl[past - 1], byTtl[past]];
  const weight = (PUBLISHED.reach - reaches[past - 1]) / (reaches[past] - reaches[past - 1]);
  const [atPrecision, atRecall] = [precision, recall].map(({ measure }) =>
    threePlaces((1 - weight) * finalMean(lower, measure) + weight * finalMean(upper, measure)),
  );
  return [
    `The paper's reach falls between our TTL ${ttlOf(lower)} and ${ttlOf(upper)}. Interpolated there, neighbour precision is ${atPrecision} and neighbour recall ${atRecall}.`,
  ];
}

export function errorOrder({ community, gnutella, wideGnutella }: PaperRuns): Finding {
  const seeds = everyRun(community).length;
  const aboveGlobal = finalEstimate(community, gap.measure);
  const belowGnutella = pairedDifference(gnutella, community, mae.measure);
  return {
    claim:
      "A central server has the lowest error and Gnutella the highest; the community's lies between, far below Gnutella's.",
    ...judge({
      ...beats('the central server', 'the community', aboveGlobal),
      ...beats('the community', 'Gnutella', belowGnutella),
    }),
    evidence: [
      `MAE is ${finalText(community, globalMae)} for the central server, ${finalText(community, mae)} for the community and ${finalText(gnutella, mae)} for Gnutella. Seed by seed, community minus central is ${estimateText(aboveGlobal, fourPlaces, seeds)}, and Gnutella minus community is ${estimateText(belowGnutella, fourPlaces, seeds)}.`,
      `With no neighbours, user and item offsets give ${finalText(community, biasMae)} and the user's own mean ${finalText(community, userMeanMae)}.`,
      `A Gnutella search visits ${finalText(gnutella, reach)} of the peers and a community search ${finalText(community, reach)}. With more links Gnutella visits ${finalText(wideGnutella, reach)}, for an MAE of ${finalText(wideGnutella, mae)}.`,
    ],
  };
}

export function tenPercent({ community, random }: PaperRuns): Finding {
  const matches = ({ mae, globalMae }: Round): boolean =>
    mae !== null && globalMae !== null && mae - globalMae <= MATCHING_MAE;
  const describe = (group: Group): string => {
    const firsts = group.runs.flatMap(({ rounds }) => rounds.find(matches) ?? []);
    const seen = estimateText(estimate(firsts.map(probed.measure)), percent, firsts.length);
    const when =
      firsts.length === 0
        ? `It never comes within ${MATCHING_MAE} of the central MAE.`
        : `It first comes within ${MATCHING_MAE} of the central MAE having probed ${seen} (in ${firsts.length} of ${counted(everyRun(group).length, 'seed')}).`;
    return `${group.label}: one search visits ${finalText(group, reach)} of the peers (reach), and by the end a peer has been compared with ${finalText(group, probed)} of them (probed). MAE minus central is then ${finalText(group, gap)} and neighbour recall ${finalText(group, recall)}, for ${finalText(group, bytes)} of traffic. ${when}`;
  };
  // A mean over only the seeds that ever matched would flatter.
  const matchedAt = wholeEstimate(community.runs.map(({ rounds }) => rounds.find(matches)?.probed));
  const perSearch = allOf([
    atMost(finalEstimate(community, gap.measure), MATCHING_MAE),
    atMost(finalEstimate(community, reach.measure), ABOUT_A_TENTH),
  ]);
  const scopes: Record<Outcome, Judgement> = {
    holds: { verdict: 'Holds' },
    fails: { verdict: 'Holds for one search, not for all searches together' },
    open: {
      verdict: 'Holds for one search, inconclusive for all searches together',
      open: ['all searches together probe about a tenth of the peers'],
    },
  };
  return {
    claim: 'Visiting about 10% of the peers gives the quality of a central server.',
    ...(perSearch === 'holds'
      ? scopes[atMost(matchedAt, ABOUT_A_TENTH)]
      : judge({ 'a search of a tenth of the peers matches the central server': perSearch })),
    evidence: [describe(community), describe(random)],
  };
}

export function accumulation({ accumulating }: PaperRuns): Finding {
  const { runs } = accumulating;
  const firsts = runs.map(({ rounds }) => rounds.find((round) => round.mae !== null) ?? rounds[0]);
  const atStart: Group = { ...accumulating, runs: runs.map((run, seed) => ({ ...run, final: firsts[seed] })) };
  const change = (metric: Metric): string => `from ${finalText(atStart, metric)} to ${finalText(accumulating, metric)}`;
  return {
    claim: 'Recommendations improve as users give more ratings.',
    ...judge({ 'the error falls': above(pairedDifference(atStart, accumulating, mae.measure), 0) }),
    evidence: [
      `As peers go from ${percent(firsts[0].round / runs[0].experiment.data.revealRounds)} of their training ratings to all, the community's MAE moves ${change(mae)}. The central server's, which depends on the ratings alone and not on an overlay that is still forming, moves ${change(globalMae)}.`,
    ],
  };
}

export function plainFormula({ plainPearson, byTtl }: PaperRuns): Finding {
  const gain = estimate(
    plainPearson.runs.map(({ final }) => (final?.mae && final.userMeanMae ? final.userMeanMae - final.mae : null)),
  );
  return {
    claim: "Pearson's correlation as the paper prints it (equation 3.1) picks neighbours that predict well.",
    ...judge(beats('plain Pearson', "the user's own mean", gain)),
    evidence: [
      `With that formula and k = ${plainPearson.runs[0].experiment.protocol.k}, the community's MAE is ${finalText(plainPearson, mae)} and the central server's ${finalText(plainPearson, globalMae)}, against ${finalText(plainPearson, userMeanMae)} for the user's own mean. Neighbours have evidence for ${finalText(plainPearson, coverage)} of the predictions.`,
      `Weighting the similarity by the number of shared ratings, as every other run here does, gives the central server ${finalText(byTtl[0], globalMae)} at k = ${byTtl[0].runs[0].experiment.protocol.k}.`,
    ],
  };
}
