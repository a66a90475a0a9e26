import { z } from 'zod';
import { KINDS, Registry } from '../host/plugins/registry.js';
import type { Part } from '../protocols/plugin.js';
import { sectionSchema } from './plugin-settings.js';
import { experimentSchema } from './schema.js';

type JsonSchema = Record<string, unknown>;

function convert(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { target: 'draft-07', io: 'input' });
}

/** Checks the settings of the built-in that is named, and leaves those of a plug-in to the run. */
function section(choices: readonly Part[], defaultName: string): JsonSchema {
  const names = choices.map(({ name }) => name);
  return {
    type: 'object',
    properties: { name: { type: 'string', default: defaultName, examples: names } },
    allOf: choices.map((choice) => {
      const { $schema: _, ...settings } = convert(sectionSchema(choice));
      const named = {
        properties: { name: { const: choice.name } },
        required: choice.name === defaultName ? [] : ['name'],
      };
      // biome-ignore lint/suspicious/noThenProperty: JSON Schema's own keyword
      return { if: named, then: settings };
    }),
  };
}

/** The JSON Schema (draft 7) of one experiment, with any further top-level keys. */
export function experimentJsonSchema(more: z.ZodRawShape = {}): JsonSchema {
  const registry = new Registry();
  const defaults = experimentSchema.parse({});
  const schema = convert(experimentSchema.extend(more));
  for (const kind of KINDS) (schema.properties as JsonSchema)[kind] = section(registry.all(kind), defaults[kind].name);
  return { ...schema, title: 'Kindred experiment' };
}
