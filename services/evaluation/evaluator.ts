import type { Dataset } from '../data/inputs.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import type { Answer, Question } from '../host/contract.js';
import { ProbeLog } from '../host/probe-log.js';
import type { Recommender } from '../recommender/recommender.js';
import { assignRoles, roleNames } from '../scenario/roles.js';
import type { Experiment } from '../scenario/schema.js';
import { errorSum, listAccuracy } from './accuracy.js';
import { countRaters } from './baselines.js';
import { Neighbourhoods } from './neighbourhoods.js';
import type { Reference } from './quality.js';
import { Ratio } from './ratio.js';
import type { PeerFigures, PeerScore, RatingSums, Scope } from './scores.js';
import { Witness } from './witness.js';
import type { Task } from './yardsticks.js';

const ALL_EVALUATED_UP_TO = 8000;
const AUTO_SAMPLE = 1000;
/** Each tracked peer costs two bits for every other peer, on every host. */
const MAX_TRACKED = 2000;

/** Maps a long list without blocking the process, and watches the plug-ins that `task` calls. */
export type Pace = <Item, Value>(items: readonly Item[], task: (item: Item) => Value) => Promise<Value[]>;

export interface EvaluatorParts {
  readonly recommender: Recommender;
  /** By role, the similarity above which its protocol looks for peers, if it declares one. */
  readonly thresholds: readonly (number | undefined)[];
  readonly pace: Pace;
}

/** One round's scores, in order of peer. */
export interface Evaluation {
  readonly scores: readonly PeerScore[];
  readonly scope: Scope;
}

export function evaluatedUsers({ evaluation: { sample } }: Experiment, users: number): number {
  const automatic = users <= ALL_EVALUATED_UP_TO ? users : AUTO_SAMPLE;
  return Math.min(users, typeof sample === 'number' ? sample : { auto: automatic, all: users }[sample]);
}

export function relevantRatingOf({ evaluation }: Experiment, { scale }: Dataset): number {
  return evaluation.relevantRating ?? scale.min + 0.75 * (scale.max - scale.min);
}

/** Holds the test ratings. It asks peers for predictions by item id, and scores their answers. */
export class Evaluator {
  /** The peers whose profiles the hosts must follow. */
  readonly tracked: readonly number[];
  private readonly sample: readonly number[];
  private readonly probeLog: ProbeLog;
  private readonly task: Task;
  private readonly witness: Witness;
  private readonly raters: Uint32Array;
  /** By peer. */
  private readonly roles: readonly number[];
  private isLastRound = false;
  private holdProfiles = false;
  private neighbourhoods: Neighbourhoods | undefined;

  constructor(
    private readonly experiment: Experiment,
    private readonly dataset: Dataset,
    private readonly parts: EvaluatorParts,
  ) {
    const { listLength } = experiment.evaluation;
    const users = dataset.train.length;
    const drawn = new Random(experiment.seed, 'evaluation').sample(range(users), evaluatedUsers(experiment, users));
    this.sample = drawn.toSorted((a, b) => a - b);
    this.tracked = drawn.slice(0, MAX_TRACKED);
    const relevantRating = relevantRatingOf(experiment, dataset);
    this.task = { dataset, recommender: parts.recommender, relevantRating, listLength };
    this.witness = new Witness(experiment, this.task);
    this.roles = assignRoles(experiment, users);
    this.probeLog = new ProbeLog(this.tracked, this.roles.length);
    this.raters = countRaters(dataset.train, dataset.itemIds.length);
  }

  /** The yardsticks with every peer online and every rating revealed. */
  async reference(): Promise<Reference> {
    const { complete } = this.witness;
    const [userMean, bias, global, allProfiles, popular] = Array.from({ length: 5 }, () => new Ratio());
    await this.parts.pace(this.sample, (peer) => {
      const relevant = this.relevantTo(peer);
      if (relevant.size > 0) popular.add(this.ndcgOf(complete.popularList(peer), relevant));
      if (this.dataset.feedback === 'implicit') return;
      const ratings = this.dataset.test[peer].items.length;
      const errors = complete.errorsOf(peer);
      userMean.add(errors.userMeanMae, ratings);
      bias.add(errors.biasMae, ratings);
      global.add(errors.globalMae, ratings);
      if (this.experiment.evaluation.allProfiles) allProfiles.add(complete.allProfilesError(peer), ratings);
    });
    return {
      userMeanMae: userMean.value,
      biasMae: bias.value,
      globalMae: global.value,
      allProfilesMae: allProfiles.value,
      popularNdcg: popular.value,
    };
  }

  /** Must hear of every round, evaluated or not, in order. */
  attend(round: number, onlinePeers: readonly number[]): void {
    this.witness.see(round, onlinePeers);
    this.isLastRound = round === this.experiment.rounds;
  }

  /** The mean number of other peers that have received a user's ratings, be that user online or not. */
  get exposure(): number | null {
    const { exposure } = this.probeLog;
    // Profiles that are held but were never seen to travel came in a plug-in's own encoding.
    return exposure === 0 && this.holdProfiles ? null : exposure;
  }

  /** Takes a host's `probes`. */
  recordProbes(pairs: readonly number[]): void {
    this.probeLog.merge(pairs, this.dataset.train.length);
  }

  /** Before the last round, whose lists may be exported, only a list that will be scored is asked for. */
  questions(online: readonly boolean[], withLists: boolean): Question[] {
    const { test, feedback } = this.dataset;
    const needsList = (peer: number): boolean => this.isLastRound || this.relevantTo(peer).size > 0;
    return this.sample
      .filter((peer) => online[peer])
      .map((peer) => ({
        peer,
        items: feedback === 'implicit' ? [] : Array.from(test[peer].items),
        listLength: withLists && needsList(peer) ? this.task.listLength : 0,
      }));
  }

  async score(online: readonly boolean[], received: readonly Answer[], withLists: boolean): Promise<Evaluation> {
    const { test, itemIds } = this.dataset;
    // In order of id, so that sums do not depend on which pod answered first.
    const answers = received.filter(({ peer }) => online[peer]).sort((a, b) => a.peer - b.peer);
    this.holdProfiles ||= answers.some(({ profilesHeld }) => profilesHeld > 0);
    const neighbourhoods = this.neighbourhoodsAmong(online);
    const hasLists = withLists && (answers.length === 0 || answers.some(makesLists));
    const lists = hasLists ? { globalNdcgProfiles: this.profilesRankedFrom(answers) } : undefined;
    const names = roleNames(this.experiment);
    const scores = await this.parts.pace(answers, (answer) => ({
      answer,
      role: names.length > 1 ? names[this.roles[answer.peer]] : undefined,
      testRatings: test[answer.peer].items.length,
      sums: this.scorePredictions(answer),
      figures: {
        ...(answer.holdsProfiles && { ...neighbourhoods.score(answer), ...this.acquaintance(answer) }),
        storedProfiles: answer.storedProfiles,
        storedBytes: answer.storedBytes,
        ...(lists && makesLists(answer) && this.scoreList(answer, lists.globalNdcgProfiles)),
      },
    }));
    const { relevantRating, listLength } = this.task;
    const sampledShare = this.sample.length / test.length;
    return { scores, scope: { sampledShare, items: itemIds.length, relevantRating, listLength, lists } };
  }

  private scorePredictions({ peer, predicts, predictions, covered }: Answer): RatingSums {
    if (!predicts || this.dataset.feedback === 'implicit') return {};
    const { ratings } = this.dataset.test[peer];
    return {
      mae: errorSum(predictions, ratings),
      squaredError: errorSum(predictions, ratings, 2),
      coverage: covered,
      ...this.witness.yardsticks.errorsOf(peer),
    };
  }

  private scoreList({ peer, list }: Answer, exactProfiles: number): PeerFigures {
    const relevant = this.relevantTo(peer);
    if (relevant.size === 0) return {};
    const { yardsticks } = this.witness;
    const items = list.map(({ item }) => item);
    const raters = items.reduce((sum, item) => sum + (this.raters[item] ?? 0), 0);
    return {
      ...listAccuracy(items, relevant, this.task.listLength),
      popularNdcg: this.ndcgOf(yardsticks.popularList(peer), relevant),
      globalNdcg: this.ndcgOf(yardsticks.exactList(peer, exactProfiles), relevant),
      listPopularity: items.length === 0 ? undefined : raters / items.length / this.dataset.train.length,
    };
  }

  /** How much of the population a peer has seen and uses. */
  private acquaintance({ peer, profilesHeld, profilesUsed }: Answer): PeerFigures {
    const compared = this.probeLog.count(peer);
    // A plug-in that compares by its own means is not counted, and has not found its neighbours for nothing.
    const isUnknown = compared === undefined || (compared === 0 && profilesHeld > 0);
    const probed = isUnknown ? undefined : compared / (this.dataset.train.length - 1);
    return { probed, profilesHeld: profilesUsed / (this.roles.length - 1) };
  }

  /** One number for all, since a yardstick that held as little as each peer would sink with a bad protocol. */
  private profilesRankedFrom(answers: readonly Answer[]): number {
    const { k } = this.experiment.protocol;
    if (this.parts.recommender.ranksFrom === 'neighbours') return k;
    return answers.reduce((most, { profilesHeld }) => Math.max(most, profilesHeld), k);
  }

  private neighbourhoodsAmong(online: readonly boolean[]): Neighbourhoods {
    const { server } = this.witness.yardsticks;
    if (!this.neighbourhoods?.isOf(server, online)) {
      const thresholdOf = (peer: number): number | undefined => this.parts.thresholds[this.roles[peer]];
      this.neighbourhoods = new Neighbourhoods(server, [...online], thresholdOf);
    }
    return this.neighbourhoods;
  }

  private relevantTo(peer: number): Set<number> {
    const { items, ratings } = this.dataset.test[peer];
    return new Set(items.filter((_, place) => ratings[place] >= this.task.relevantRating));
  }

  private ndcgOf(list: readonly number[], relevant: ReadonlySet<number>): number {
    return listAccuracy(list, relevant, this.task.listLength).ndcgAtN;
  }
}

function makesLists({ holdsProfiles, ownList }: Answer): boolean {
  return holdsProfiles || ownList;
}
