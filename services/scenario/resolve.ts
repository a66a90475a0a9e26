import type { z } from 'zod';
import { InputError } from '../foundation/input-error.js';
import { KINDS, type Registry } from '../host/plugins/registry.js';
import { sectionSchema } from './plugin-settings.js';
import { parseOrRefuse } from './refusal.js';
import { type Experiment, experimentSchema } from './schema.js';

/** Fills in the defaults of an experiment document, and refuses a misspelt key or an impossible setting by name. */
export function resolveExperiment(document: unknown, registry: Registry): Experiment {
  const outline = parseOrRefuse(experimentSchema, document);
  const sections = KINDS.map((kind) => [kind, sectionSchema(registry.get(kind, outline[kind].name))]);
  const whole: z.ZodType = experimentSchema.extend(Object.fromEntries(sections));
  const experiment = parseOrRefuse(whole, outline) as Experiment;
  const protocolFault = registry.get('protocol', experiment.protocol.name).check?.(experiment.protocol);
  const faults = [...(protocolFault ? [`protocol: ${protocolFault}`] : []), ...contradictions(experiment)];
  if (faults.length > 0) throw new InputError(faults.join('\n'));
  return experiment;
}

function* contradictions({ rounds, pods, data, topology, network, churn }: Experiment): Generator<string> {
  if (network.jitterMs > network.latencyMs) {
    yield `network.jitterMs (${network.jitterMs}) is above network.latencyMs (${network.latencyMs}), so a delay could be negative`;
  }
  if (data.scale && data.scale.min >= data.scale.max) yield 'data.scale: min must be below max';
  if (data.revealRounds > rounds) yield `data.revealRounds (${data.revealRounds}) is above rounds (${rounds})`;
  if (topology.kind === 'edge-list' && topology.file === null) yield 'topology.kind: edge-list needs topology.file';
  if (topology.kind !== 'edge-list' && topology.file !== null) yield 'topology.file needs topology.kind: edge-list';
  const events = {
    'churn.kills': churn.kills,
    'churn.exits': churn.exits,
    'churn.crowds': churn.crowds,
    'network.partitions': network.partitions,
  };
  for (const [key, list] of Object.entries(events)) {
    for (const [index, { round }] of list.entries()) {
      if (round > rounds) yield `${key}.${index}.round (${round}) comes after the last round (${rounds})`;
    }
  }
  for (const [index, kill] of churn.kills.entries()) {
    const needed = Array.isArray(kill.pods) ? Math.max(...kill.pods) + 1 : kill.pods;
    if (needed > pods) yield `churn.kills.${index}.pods needs ${needed} pods, but there are ${pods}`;
  }
  if (churn.crowds.reduce((sum, { share }) => sum + share, 0) >= 1)
    yield 'churn.crowds: the shares must add up to under 1';
}
