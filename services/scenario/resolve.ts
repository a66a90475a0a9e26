import { z } from 'zod';
import { InputError, messageOf } from '../foundation/input-error.js';
import { KINDS, type Kind, type Registry } from '../host/plugins/registry.js';
import { catalogueOf } from '../host/role.js';
import { sectionSchema, settingsOf } from './plugin-settings.js';
import { parseOrRefuse } from './refusal.js';
import { contradictionsOfRoles, protocolsOf, roleNames, roleSchema } from './roles.js';
import { type Experiment, experimentSchema } from './schema.js';
import { settleTimes } from './times.js';

/** Fills in the defaults of an experiment document, and refuses a misspelt key or an impossible setting by name. */
export function resolveExperiment(document: unknown, registry: Registry): Experiment {
  const outline = parseOrRefuse(experimentSchema, document);
  settleTimes(outline);
  const sectionOf = (kind: Kind, name: string, key?: string): z.ZodType => sectionSchema(registry.get(kind, name, key));
  const sections = Object.fromEntries(KINDS.map((kind) => [kind, sectionOf(kind, outline[kind].name)]));
  const roles: Record<string, object> = {};
  const roleSchemas: Record<string, z.ZodType> = {};
  for (const [name, role] of Object.entries(outline.roles)) {
    if (role === null) continue;
    const protocolName = role.protocol.name ?? outline.protocol.name;
    roleSchemas[name] = roleSchema.extend({
      protocol: sectionOf('protocol', protocolName, `roles.${name}.protocol.name`),
    });
    roles[name] = { ...role, protocol: { ...inherited(outline.protocol, protocolName, registry), ...role.protocol } };
  }
  const whole: z.ZodType = experimentSchema.extend({ ...sections, roles: z.strictObject(roleSchemas) });
  const experiment = parseOrRefuse(whole, { ...outline, roles }) as Experiment;
  const faults = [
    ...protocolFaults(experiment, registry),
    ...contradictionsOfRoles(experiment),
    ...contradictions(experiment),
  ];
  if (faults.length > 0) throw new InputError(faults.join('\n'));
  return experiment;
}

/** A role keeps those of the experiment's settings that its protocol has in common with it, or took from it. */
function inherited({ name, ...given }: { name: string }, roleProtocol: string, registry: Registry): object {
  const [main, other] = [name, roleProtocol].map(
    (each): Record<string, unknown> => settingsOf(registry.get('protocol', each)),
  );
  return Object.fromEntries(Object.entries(given).filter(([key]) => key in other && main[key] === other[key]));
}

function* protocolFaults(experiment: Experiment, registry: Registry): Generator<string> {
  const sections = protocolsOf(experiment);
  const protocols = sections.map(({ name }) => registry.get('protocol', name));
  for (const [role, name] of roleNames(experiment).entries()) {
    const fault = protocols[role].check?.(sections[role]);
    if (fault) yield `${role === 0 ? '' : `roles.${name}.`}protocol: ${fault}`;
  }
  try {
    if (protocols.length > 1) catalogueOf(protocols);
  } catch (error) {
    yield `roles: these protocols cannot share a network, as their messages clash (${messageOf(error)})`;
  }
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
      if (Math.floor(round) > rounds) yield `${key}.${index}.round (${round}) comes after the last round (${rounds})`;
    }
  }
  for (const [index, kill] of churn.kills.entries()) {
    const needed = Array.isArray(kill.pods) ? Math.max(...kill.pods) + 1 : kill.pods;
    if (needed > pods) yield `churn.kills.${index}.pods needs ${needed} pods, but there are ${pods}`;
  }
  if (churn.crowds.reduce((sum, { share }) => sum + share, 0) >= 1)
    yield 'churn.crowds: the shares must add up to under 1';
}
