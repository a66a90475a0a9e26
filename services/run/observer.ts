import { breakdownOf } from '../evaluation/breakdown.js';
import { type Evaluation, Evaluator, type Pace } from '../evaluation/evaluator.js';
import type { Answer } from '../host/contract.js';
import { isolated } from '../host/plugins/audit.js';
import { thresholdOf } from '../host/role.js';
import type { Measure } from '../recommender/similarity/similarity.js';
import { protocolsOf } from '../scenario/roles.js';
import { periodMsOf } from '../scenario/times.js';
import { isEvaluated, isRanked } from './cadence.js';
import type { RunContext } from './context.js';
import { MAX_PICTURED_PEERS, pictureOverlay } from './describe.js';
import { exportRun } from './export/tables.js';
import { answerPages } from './fleet.js';
import type { Entry } from './journal.js';
import { ownAnswerNotices } from './notices.js';
import { pacedBy } from './pace.js';
import type { Presence } from './presence.js';
import type { OverlayLink } from './result.js';

/** Looks at a run's peers from outside, for its figures, its pictures and its export. It changes nothing in them. */
export class Observer {
  readonly evaluator: Evaluator;
  private readonly context: RunContext;
  private readonly measure: Measure;
  private readonly pace: Pace;

  constructor(given: RunContext) {
    this.context = withProfilesForPlugins(given);
    const { experiment, inputs, registry, guard, signal, notify } = this.context;
    const recommender = registry.recommender({ ...experiment, scale: inputs.dataset.scale });
    const thresholds = protocolsOf(experiment).map((it) => thresholdOf(registry.get('protocol', it.name), it));
    this.measure = recommender.measure;
    this.pace = pacedBy(guard, signal, notify);
    this.evaluator = new Evaluator(experiment, inputs.dataset, { recommender, thresholds, pace: this.pace });
  }

  /** Undefined for a round that is not evaluated. */
  async evaluate(round: number, presence: Presence): Promise<Evaluation | undefined> {
    const { evaluator, context } = this;
    // Peers on real clocks do not wait, and what they know a round later must not pass for this round's.
    const roundsLate = (): number => (context.fleet.msSince?.(round) ?? 0) / periodMsOf(context.experiment);
    if (!isEvaluated(round, context.experiment, context.on) || roundsLate() > 0.5) return undefined;
    const withLists = isRanked(round, context.experiment, context.on);
    const answers: Answer[] = [];
    for await (const page of answerPages(context.fleet, evaluator.questions(presence.online, withLists))) {
      answers.push(...page);
    }
    const isStale = roundsLate() > 1;
    await presence.noteLosses(round);
    return isStale ? undefined : evaluator.score(presence.online, answers, withLists);
  }

  /** What the last round adds to the result. */
  conclude(evaluation: Evaluation): Entry['summary'] {
    const { experiment, inputs } = this.context;
    const notices = [...inputs.notices, ...ownAnswerNotices(evaluation, experiment)];
    return { breakdown: breakdownOf(evaluation, inputs.dataset.train), notices };
  }

  export(evaluation: Evaluation, online: readonly boolean[]): Promise<void> {
    return exportRun({ ...this.context, evaluation, online, measure: this.measure, pace: this.pace });
  }

  picture(links: readonly (readonly number[])[]): Promise<OverlayLink[] | null> {
    return pictureOverlay(links, this.context.inputs.dataset.train, this.measure, this.pace);
  }

  /** The links that these peers have now. */
  async pictureLinksOf(peers: readonly number[]): Promise<OverlayLink[] | null> {
    const { inputs, fleet } = this.context;
    const { train } = inputs.dataset;
    if (train.length > MAX_PICTURED_PEERS) return null;
    const answers = await fleet.ask(peers.map((peer) => ({ peer, items: [], listLength: 0 })));
    const links = train.map((): readonly number[] => []);
    for (const answer of answers) links[answer.peer] = answer.links;
    return this.picture(links);
  }
}

/** A plug-in gets no more in the yardsticks than in a peer, where a profile's buffer holds nobody else's ratings. */
function withProfilesForPlugins(context: RunContext): RunContext {
  const { experiment, inputs, registry } = context;
  if (!registry.hasPluginRecommender(experiment)) return context;
  const dataset = { ...inputs.dataset, train: inputs.dataset.train.map(isolated) };
  return { ...context, inputs: { ...inputs, dataset } };
}
