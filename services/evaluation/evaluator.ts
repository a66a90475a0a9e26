import type { Dataset } from '../data/inputs.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
import type { Answer, Question } from '../host/contract.js';
import { ProbeLog } from '../host/probe-log.js';
import { revealedProfile } from '../host/reveal.js';
import type { Predictor } from '../recommender/predictors/predictor.js';
import type { Recommender } from '../recommender/recommender.js';
import type { Experiment } from '../scenario/schema.js';
import { accuracy } from './accuracy.js';
import { CentralServer } from './central-server.js';
import { neighbourQuality } from './neighbourhoods.js';
import { NO_REFERENCE, NOT_EVALUATED, type Quality, type Reference } from './quality.js';
import { rankingQuality, relevantRatingOf } from './ranking.js';
import { Ratio } from './ratio.js';
import { Yardstick } from './yardstick.js';

const ALL_EVALUATED_UP_TO = 8000;
const AUTO_SAMPLE = 1000;
/** Each tracked peer costs a bit for every other peer, on every host. */
const MAX_TRACKED = 2000;

/** Who is online, with a number that changes whenever that does. */
interface Attendance {
  readonly online: readonly boolean[];
  readonly version: number;
}

/** Holds the test ratings. It asks peers for predictions by item id, and scores their answers. */
export class Evaluator {
  /** The peers whose comparisons the hosts must report. */
  readonly tracked: readonly number[];
  private readonly sample: readonly number[];
  private readonly probeLog: ProbeLog;
  private readonly threshold: number | undefined;
  private readonly complete: Yardstick;
  private latest: { key: string; yardstick: Yardstick } | undefined;

  constructor(
    private readonly experiment: Experiment,
    private readonly dataset: Dataset,
    private readonly recommender: Recommender,
  ) {
    const { seed, evaluation, protocol } = experiment;
    const population = dataset.train.length;
    const automatic = population <= ALL_EVALUATED_UP_TO ? population : AUTO_SAMPLE;
    const size =
      typeof evaluation.sample === 'number'
        ? evaluation.sample
        : { auto: automatic, all: population }[evaluation.sample];
    const drawn = new Random(seed, 'evaluation').sample(range(population), size);
    this.sample = drawn.toSorted((a, b) => a - b);
    this.tracked = drawn.slice(0, MAX_TRACKED);
    this.probeLog = new ProbeLog(this.tracked, population);
    this.threshold = typeof protocol.threshold === 'number' ? protocol.threshold : undefined;
    const server = new CentralServer(dataset.train, recommender.measure, protocol.k);
    this.complete = new Yardstick(server, dataset, new Array(population).fill(true), this.threshold);
  }

  /** The yardsticks with every peer online and every rating revealed. */
  async reference(predictor: Predictor, breathe: () => Promise<void>): Promise<Reference> {
    const { complete, experiment } = this;
    const [userMean, global, allProfiles] = [new Ratio(), new Ratio(), new Ratio()];
    for (const peer of this.sample) {
      const ratings = this.dataset.test[peer].items.length;
      userMean.add(complete.markOf(peer).userMeanError, ratings);
      global.add(complete.markOf(peer).globalError, ratings);
      if (experiment.evaluation.allProfiles) {
        allProfiles.add(complete.allProfilesError(peer, predictor, experiment.predictor), ratings);
      }
      await breathe();
    }
    return { ...NO_REFERENCE, userMeanMae: userMean.value, globalMae: global.value, allProfilesMae: allProfiles.value };
  }

  /** Takes pairs of a tracked peer and one that it was compared with. */
  recordProbes(pairs: readonly number[]): void {
    for (let i = 0; i < pairs.length; i += 2) this.probeLog.record(pairs[i], pairs[i + 1]);
  }

  questions(round: number, online: readonly boolean[]): Question[] {
    const { rounds, evaluation } = this.experiment;
    const listLength = round === rounds ? evaluation.listLength : 0;
    return this.sample
      .filter((peer) => online[peer])
      .map((peer) => ({ peer, items: Array.from(this.dataset.test[peer].items), listLength }));
  }

  score(round: number, attendance: Attendance, received: readonly Answer[]): Quality {
    const { test } = this.dataset;
    const { rounds, evaluation } = this.experiment;
    // In order of id, so that sums do not depend on which pod answered first.
    const answers = received.filter(({ peer }) => attendance.online[peer]).sort((a, b) => a.peer - b.peer);
    const yardstick = this.yardstickAt(round, attendance);
    const sampledShare = this.sample.length / test.length;
    const relevantRating = relevantRatingOf(this.experiment, this.dataset);
    return {
      ...NOT_EVALUATED,
      ...accuracy(answers, test, yardstick, sampledShare),
      ...neighbourQuality(answers, yardstick, sampledShare),
      ...this.exposure(answers),
      ...(round === rounds ? rankingQuality(answers, test, relevantRating, evaluation.listLength) : {}),
      evaluatedPeers: answers.length,
    };
  }

  /** How much of the population a peer has seen and keeps. */
  private exposure(answers: readonly Answer[]): Pick<Quality, 'probed' | 'profilesHeld' | 'peakProfiles'> {
    const others = this.dataset.train.length - 1;
    const [probed, used] = [new Ratio(), new Ratio()];
    let peakProfiles = 0;
    for (const { peer, profilesUsed, profilesHeld } of answers) {
      const compared = this.probeLog.count(peer);
      if (compared !== undefined) probed.add(compared, others);
      used.add(profilesUsed, others);
      peakProfiles = Math.max(peakProfiles, profilesHeld);
    }
    return { probed: probed.value, profilesHeld: used.value, peakProfiles };
  }

  private yardstickAt(round: number, { online, version }: Attendance): Yardstick {
    const { seed, data, protocol } = this.experiment;
    const { revealRounds } = data;
    const allRevealed = round >= revealRounds;
    if (allRevealed && !online.includes(false)) return this.complete;
    const key = `${Math.min(round, revealRounds)} ${version}`;
    if (this.latest?.key !== key) {
      const revealed = this.dataset.train.map((profile) => revealedProfile(profile, round, { seed, revealRounds }));
      const server = allRevealed
        ? this.complete.server
        : new CentralServer(revealed, this.recommender.measure, protocol.k);
      this.latest = { key, yardstick: new Yardstick(server, this.dataset, online, this.threshold) };
    }
    return this.latest.yardstick;
  }
}
