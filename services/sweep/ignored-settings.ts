import { flatten, settingText } from '../foundation/dotted-keys.js';
import type { Registry } from '../host/plugins/registry.js';
import { hopsOf, type ProtocolSettings } from '../host/role.js';
import { auto } from '../recommender/similarity/auto.js';
import { noEffectOf } from '../report/identical-points.js';
import { protocolsOf } from '../scenario/roles.js';
import { commonProtocolSettings, type Experiment } from '../scenario/schema.js';
import type { Manifest } from './manifest.js';
import type { Plan } from './plan.js';

/** A setting that an experiment has no use for, and why. */
type Ignored = readonly [key: string, reason: string];

function usesTtl(settings: ProtocolSettings, registry: Registry): boolean {
  const protocol = registry.all('protocol').find(({ name }) => name === settings.name);
  const { min, max } = commonProtocolSettings.ttl;
  return !protocol || hopsOf(protocol, { ...settings, ttl: min }) !== hopsOf(protocol, { ...settings, ttl: max });
}

function* ignoredBy(experiment: Experiment, registry: Registry, isImplicit: boolean): Generator<Ignored> {
  const { protocol, similarity, data, topology, network, churn } = experiment;
  if (!protocolsOf(experiment).some((settings) => usesTtl(settings, registry)))
    yield ['protocol.ttl', `protocol.name is ${protocol.name}`];
  if (isImplicit && similarity.name === auto.name) yield ['similarity.overlapCap', 'the feedback is implicit'];
  const overlay = `topology.kind is ${topology.kind}`;
  if (topology.kind !== 'plod') yield ['topology.alpha', overlay];
  if (topology.kind !== 'small-world') yield ['topology.rewire', overlay];
  if (topology.kind === 'edge-list') yield ['topology.meanDegree', overlay];
  if (data.source !== 'synthetic') yield ['data.ratingsPerUser', 'the data is not synthetic'];
  if (data.test !== null) {
    for (const key of ['data.trainFraction', 'data.split']) yield [key, 'data.test gives the test ratings'];
  }
  if ((network.uploadKbps ?? network.downloadKbps) === null) yield ['network.queueKb', 'no link is limited'];
  if (experiment.schedule === 'clocks') yield ['searchesInFlight', 'the schedule is clocks'];
  if (churn.kills.every(({ downtimeRounds }) => downtimeRounds !== null))
    yield ['churn.downtimeRounds', 'no planned kill uses it'];
  if (churn.sessions?.distribution === 'exponential') yield ['churn.sessions.shape', 'sessions are exponential'];
  const returns = churn.sessions ?? churn.trace ?? churn.exits.find(({ downtimeRounds }) => downtimeRounds !== null);
  if (!returns) yield ['churn.loseState', 'no peer goes down and returns by schedule'];
}

/** For each run of a plan, a notice of every setting that it ignores and the sweep varies among runs like it. */
export function ignoredSettings({ runs }: Plan, registry: Registry, inputs: Manifest['runs'] = []): string[][] {
  const valuesByNotice = new Map<string, Set<string>>();
  const candidates = runs.map(({ experiment }, at) => {
    const settings = new Map(flatten(experiment));
    return [...ignoredBy(experiment, registry, inputs[at]?.isImplicit ?? false)].map(([key, reason]) => {
      const notice = `${noEffectOf(key)} where ${reason}, so points that differ only in it measure the same thing.`;
      valuesByNotice.set(notice, (valuesByNotice.get(notice) ?? new Set()).add(settingText(settings.get(key))));
      return notice;
    });
  });
  return candidates.map((notices) => notices.filter((notice) => (valuesByNotice.get(notice)?.size ?? 0) > 1));
}
