import type { Behaviour, Extension, Protocol } from '../../protocols/plugin.js';

const METHODS = [
  'act',
  'receive',
  'held',
  'stored',
  'predict',
  'rank',
  'incoming',
  'outgoing',
  'endRound',
  'forgetSearches',
  'profileChanged',
  'forget',
  'links',
  'found',
] as const satisfies readonly (keyof Behaviour)[];

export function schemasOf({ schema = [] }: Pick<Protocol, 'schema'>): string[] {
  return [schema].flat();
}

/** A built-in's behaviour is an instance of a class, whose methods `{ ...behaviour }` would lose. */
function methodsOf<Methods extends Partial<Behaviour>>(behaviour: Methods): Methods {
  const present = METHODS.filter((name) => behaviour[name]);
  return Object.fromEntries(present.map((name) => [name, behaviour[name]?.bind(behaviour)])) as Methods;
}

/** The same protocols, with behaviours that a plug-in can take apart. */
export function wrappable<Protocols extends Record<string, Protocol>>(protocols: Protocols): Protocols {
  const open = (protocol: Protocol): Protocol => ({
    ...protocol,
    create: (peer, settings) => methodsOf(protocol.create(peer, settings)),
  });
  return Object.fromEntries(Object.entries(protocols).map(([name, protocol]) => [name, open(protocol)])) as Protocols;
}

export function extend(base: Protocol, extension: Extension): Protocol {
  return {
    ...base,
    ...extension,
    schema: [base, extension].flatMap(schemasOf),
    settings: { ...base.settings, ...extension.settings },
    counters: { ...base.counters, ...extension.counters },
    check: (settings) => base.check?.(settings) ?? extension.check?.(settings),
    create(peer, settings): Behaviour {
      const inner = base.create(peer, settings);
      return { ...methodsOf(inner), ...methodsOf(extension.create?.(peer, settings, inner) ?? {}) };
    },
  };
}
