import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { InputError, messageOf, stackOf } from '../../foundation/input-error.js';
import { protocols } from '../../protocols/built-ins.js';
import { LAYER_NAMES } from '../../protocols/layers/layers.js';
import type { Extension, Part } from '../../protocols/plugin.js';
import { predictors, rankers, similarities } from '../../recommender/built-ins.js';
import { Recommender, type RecommenderSettings } from '../../recommender/recommender.js';
import { catalogueOf } from '../role.js';
import { extend } from './extend.js';

const callable = z.custom((value) => typeof value === 'function', 'expected a function');
const described = {
  name: z.string().regex(/^[\w-]{1,40}$/, 'expected letters, digits, - and _'),
  settings: z.record(z.string(), z.object({ default: z.union([z.number(), z.boolean(), z.string()]) })).optional(),
};
const uses = z.enum(['neighbours', 'held']);
const pluginShape = z.discriminatedUnion('kind', [
  z
    .object({
      ...described,
      kind: z.literal('protocol'),
      extends: z.string().optional(),
      schema: z.union([z.string(), z.array(z.string())]).optional(),
      counters: z.record(z.string().regex(/^[a-z]\w{0,39}$/i), z.string()).optional(),
      ...Object.fromEntries(['check', 'hops', 'threshold', ...LAYER_NAMES].map((key) => [key, callable.optional()])),
      create: callable.optional(),
    })
    .refine((protocol) => protocol.create ?? protocol.extends, 'expected `create` or `extends`'),
  z.object({ ...described, kind: z.literal('similarity'), between: callable }),
  z.object({ ...described, kind: z.literal('predictor'), uses, predict: callable }),
  z.object({ ...described, kind: z.literal('ranker'), uses: uses.optional(), score: callable }),
]);

/** Each is also the section of an experiment that names one. */
export const KINDS = ['protocol', 'similarity', 'predictor', 'ranker'] as const;
export type Kind = (typeof KINDS)[number];
type PartOf<Wanted extends Kind> = Extract<Part, { kind: Wanted }>;

const BUILT_INS: readonly Part[] = [protocols, similarities, predictors, rankers].flatMap(Object.values);

/** The built-ins and plug-ins that an experiment may name. */
export class Registry {
  private readonly parts = [...BUILT_INS];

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
    if (error)
      throw new InputError(
        `its default export is no protocol, similarity, predictor or ranker:\n${z.prettifyError(error)}`,
      );
    const plugin = this.partOf(candidate as Part | Extension);
    try {
      if (plugin.kind === 'protocol') catalogueOf([plugin]);
    } catch (fault) {
      throw new InputError(`the schema of "${plugin.name}" is invalid: ${messageOf(fault)}`);
    }
    this.add(plugin);
  }

  all<Wanted extends Kind>(kind: Wanted): PartOf<Wanted>[] {
    return this.parts.filter((part): part is PartOf<Wanted> => part.kind === kind);
  }

  get<Wanted extends Kind>(kind: Wanted, name: string, key = `${kind}.name`): PartOf<Wanted> {
    const known = this.all(kind);
    const part = known.find((each) => each.name === name);
    if (part !== undefined) return part;
    const names = known.map((each) => each.name).join(', ');
    throw new InputError(`${key}: there is no "${name}"; choose ${names}, or load a plug-in`);
  }

  isBuiltIn(part: Part): boolean {
    return BUILT_INS.includes(part);
  }

  /** Whether the similarity, the predictor or the ranker is a plug-in. */
  hasPluginRecommender(settings: Omit<RecommenderSettings, 'scale'>): boolean {
    return KINDS.some((kind) => kind !== 'protocol' && !this.isBuiltIn(this.get(kind, settings[kind].name)));
  }

  recommender(settings: RecommenderSettings): Recommender {
    const similarity = this.get('similarity', settings.similarity.name);
    const predictor = this.get('predictor', settings.predictor.name);
    const ranker = this.get('ranker', settings.ranker.name);
    return new Recommender({ similarity, predictor, ranker }, settings);
  }

  private partOf(given: Part | Extension): Part {
    if ('extends' in given) return extend(this.get('protocol', given.extends, 'extends'), given);
    if (given.kind !== 'similarity') return given;
    // One spread from a built-in still has that one's fast path, by which the yardsticks would bypass its `between`.
    const { kind, name, settings } = given;
    return { kind, name, settings, between: given.between.bind(given) };
  }

  private add(plugin: Part): void {
    if (this.all(plugin.kind).some(({ name }) => name === plugin.name)) {
      throw new InputError(`there already is a ${plugin.kind} named "${plugin.name}"`);
    }
    this.parts.push(plugin);
  }
}

function whyUnloadable(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const ownFrames = stackOf(error).replace(/\n.*node:internal.*/g, '');
  return error instanceof SyntaxError ? `${ownFrames}; \`node --check\` shows the line` : ownFrames;
}
