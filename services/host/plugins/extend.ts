import type { Behaviour, Extension, Protocol } from '../../protocols/plugin.js';

const METHODS = [
  'act',
  'receive',
  'held',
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
      const outer = extension.create?.(peer, settings, inner) ?? {};
      const methods = METHODS.map((name) => [name, outer[name]?.bind(outer) ?? inner[name]?.bind(inner)]);
      return Object.fromEntries(methods);
    },
  };
}
