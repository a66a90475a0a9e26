import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { InputError, messageOf, stackOf } from '../../foundation/input-error.js';
import { vicinity } from '../../protocols/gossip/vicinity.js';
import { CYCLON_SCHEMA } from '../../protocols/layers/cyclon.js';
import type { Protocol } from '../../protocols/plugin.js';
import { referral } from '../../protocols/referral/referral.js';
import { community } from '../../protocols/search/community.js';
import { flood } from '../../protocols/search/flood.js';
import { random } from '../../protocols/search/random.js';
import { topk } from '../../protocols/search/topk.js';
import type { Predictor } from '../../recommender/predictors/predictor.js';
import { resnick } from '../../recommender/predictors/resnick.js';
import { ridge } from '../../recommender/predictors/ridge/ridge.js';
import { Catalogue } from '../../wire/catalogue.js';

const callable = z.custom((value) => typeof value === 'function', 'expected a function');
const described = {
  name: z.string().regex(/^[\w-]{1,40}$/, 'expected letters, digits, - and _'),
  settings: z.record(z.string(), z.object({ default: z.union([z.number(), z.boolean(), z.string()]) })).optional(),
};
const pluginShape = z.discriminatedUnion('kind', [
  z.object({
    ...described,
    kind: z.literal('protocol'),
    schema: z.string(),
    create: callable,
    sampling: callable.optional(),
    check: callable.optional(),
  }),
  z.object({ ...described, kind: z.literal('predictor'), uses: z.enum(['neighbours', 'held']), predict: callable }),
]);

/** The protocols and predictors that an experiment may name. */
export class Registry {
  readonly protocols = new Map<string, Protocol>();
  readonly predictors = new Map<string, Predictor>();

  constructor() {
    for (const builtIn of [flood, topk, community, random, vicinity, referral, resnick, ridge]) this.add(builtIn);
  }

  /** Loads plug-in modules. Only paths that the user gave on a command line or in the chart belong here. */
  static async load(pluginPaths: readonly string[]): Promise<Registry> {
    const registry = new Registry();
    for (const path of pluginPaths) {
      try {
        const module = await import(pathToFileURL(resolve(path)).href);
        for (const plugin of [module.default].flat()) registry.addPlugin(plugin);
      } catch (error) {
        throw new InputError(`plug-in ${path}: ${existsSync(path) ? whyUnloadable(error) : 'no such file'}`);
      }
    }
    return registry;
  }

  addPlugin(candidate: unknown): void {
    const { error } = pluginShape.safeParse(candidate);
    if (error) throw new InputError(`its default export is no protocol or predictor:\n${z.prettifyError(error)}`);
    const plugin = candidate as Protocol | Predictor;
    try {
      if (plugin.kind === 'protocol') catalogueOf(plugin);
    } catch (fault) {
      throw new InputError(`the schema of "${plugin.name}" is invalid: ${messageOf(fault)}`);
    }
    this.add(plugin);
  }

  protocol(name: string): Protocol {
    return lookUp('protocol', this.protocols, name);
  }

  predictor(name: string): Predictor {
    return lookUp('predictor', this.predictors, name);
  }

  private add(plugin: Protocol | Predictor): void {
    const known: Map<string, Protocol | Predictor> = plugin.kind === 'protocol' ? this.protocols : this.predictors;
    if (known.has(plugin.name)) throw new InputError(`there already is a ${plugin.kind} named "${plugin.name}"`);
    known.set(plugin.name, plugin);
  }
}

function whyUnloadable(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const ownFrames = stackOf(error).replace(/\n.*node:internal.*/g, '');
  return error instanceof SyntaxError ? `${ownFrames}; \`node --check\` shows the line` : ownFrames;
}

function lookUp<Entry>(kind: string, known: ReadonlyMap<string, Entry>, name: string): Entry {
  const entry = known.get(name);
  if (entry !== undefined) return entry;
  throw new InputError(
    `${kind}.name: there is no "${name}"; choose ${[...known.keys()].join(', ')}, or load a plug-in`,
  );
}

/** All the messages of a run with this protocol, the sampling layer's too. */
export function catalogueOf(protocol: Protocol): Catalogue {
  return new Catalogue(protocol.sampling ? [protocol.schema, CYCLON_SCHEMA] : [protocol.schema]);
}
