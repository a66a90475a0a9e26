import type { Result } from '../../run/result.js';
import { FIRST_RELEASE, type Group, mixesFormats, runsOf } from '../groups.js';
import type { Chapter } from '../report.js';

interface Change {
  readonly figures: string;
  readonly before: string;
  readonly now: string;
  /** Whether a run of format 1 has such figures, as far as it and the report's other runs show. */
  touches(run: Result, all: readonly Result[]): boolean;
}

/** From here on, a round trip outlasts today's default timeout. */
const SLOW_HOP_MS = 500;

/** What `auto` may stand for, beside the old default. */
const CHOSEN_SIMILARITIES = ['blend', 'overlap'];

const runsOne =
  (...names: string[]) =>
  ({ experiment }: Result): boolean =>
    names.includes(experiment.protocol.name);
const hadDepartures = ({ rounds }: Result): boolean => rounds.some(({ left }) => left > 0);
const hadAbsences = ({ rounds, data }: Result): boolean =>
  rounds.some(({ online, left }) => left > 0 || online !== data?.users);

const CHANGES: readonly Change[] = [
  {
    figures: 'List quality (ndcgAtN, precisionAtN, recallAtN)',
    before: 'lists were in order of predicted rating',
    now: 'the default ranker is another; the old order is ranker.name=predicted',
    touches: ({ final }) => typeof final?.ndcgAtN === 'number',
  },
  {
    figures: 'Global MAE (globalMae) under churn',
    before: 'the central server forgot departed peers, which flattered the others',
    now: 'it keeps every profile that it has seen',
    touches: hadDepartures,
  },
  {
    figures: 'Recovery from events',
    before: 'within 0.05 of the best neighbour recall so far, even after a lasting cut',
    now: 'back at a steady level with every peer back; else not measured',
    touches: ({ events }) => events.length > 0,
  },
  {
    figures: 'Timeouts and search latency (timeouts, searchMs)',
    before: 'a peer knew the true latency, and waited just long enough',
    now: 'it waits network.timeoutMs a hop, or longer once it has measured slow replies',
    touches: ({ rounds, experiment: { network } }) =>
      rounds.some(({ timeouts }) => timeouts > 0) || network.latencyMs + network.jitterMs >= SLOW_HOP_MS,
  },
  {
    figures: "All of referral's",
    before: "peer.round was the network's age, which told a newcomer how much to fetch",
    now: "peer.round is the peer's own age",
    touches: runsOne('referral'),
  },
  {
    figures: "A plug-in's, if it reads peer.round under churn",
    before: "peer.round was the network's age",
    now: "it is the peer's own",
    touches: (run) => hadAbsences(run) && !runsOne('flood', 'topk', 'community', 'random', 'vicinity', 'referral')(run),
  },
  {
    figures: "vicinity's traffic and neighbour recall",
    before: 'it ran as published, resending profiles',
    now: 'it only pulls; the published form is protocol.pullOnly=false',
    touches: runsOne('vicinity'),
  },
  {
    figures: "vicinity's peakProfiles and profilesHeld",
    before: 'they left out up to 20 profiles',
    now: 'they count all that a peer stores',
    touches: runsOne('vicinity'),
  },
  {
    figures: "All of flood's and topk's under churn",
    before: "they ignored a newcomer's contacts and kept dead links",
    now: 'they use the contacts and replace dead links',
    touches: (run) => runsOne('flood', 'topk')(run) && (hadAbsences(run) || run.events.length > 0),
  },
  {
    figures: 'All, if some peers have no links',
    before: 'such peers never joined',
    now: "they get a newcomer's contacts",
    touches: ({ topology }) => topology?.degrees.some(([degree]) => degree === 0) ?? false,
  },
  {
    figures: 'All on synthetic data',
    before: 'which films a user rated hardly followed taste',
    now: 'it does, so the same seed gives other ratings',
    touches: ({ data }) => data?.synthetic ?? false,
  },
  {
    figures: 'All on sparse or implicit data',
    before: 'the similarity was pearson unless another was named',
    now: 'it is chosen to fit the data; the old one is similarity.name=pearson',
    touches: ({ experiment, data }, all) =>
      experiment.similarity.name === 'pearson' &&
      all.some((run) => run.data?.name === data?.name && CHOSEN_SIMILARITIES.includes(run.experiment.similarity.name)),
  },
  {
    figures: 'MAE, RMSE and their yardsticks on implicit feedback',
    before: 'likes and play counts were scored as ratings, so likes had an error of 0',
    now: 'there is none',
    // Format 1 does not say what its feedback was, so play counts are told only by a newer run on the same data.
    touches: ({ reference, data }, all) =>
      reference.userMeanMae === 0 ||
      all.some((run) => run.data?.feedback === 'implicit' && run.data.name === data?.name),
  },
];

export function mixedFormatWarnings(groups: readonly Group[]): string[] {
  if (!mixesFormats(runsOf(groups))) return [];
  return [
    `Results of Kindred ${FIRST_RELEASE} stand beside newer ones, and some figures changed their meaning in between: see the table of those. The two are never averaged or paired.`,
  ];
}

/** The changes that touch these results of format 1, and those that do not seem to. Both are empty without any. */
export function changedMeaningChapters(groups: readonly Group[]): [touching: Chapter, others: Chapter] {
  const all = runsOf(groups);
  const old = all.filter(({ formatVersion }) => formatVersion === 1);
  const chapter = (title: string, isTouching: boolean): Chapter => {
    const rows = CHANGES.filter(
      ({ touches }) => old.length > 0 && old.some((run) => touches(run, all)) === isTouching,
    ).map(({ figures, before, now }) => [figures, before, now]);
    return { title, tables: rows.length > 0 ? [{ head: ['Figures', `In ${FIRST_RELEASE}`, 'Now'], rows }] : [] };
  };
  return [
    chapter(`Figures here that changed their meaning after ${FIRST_RELEASE}`, true),
    chapter('Other changes of meaning, of which these results show no sign', false),
  ];
}
