import { z } from 'zod';
import { InputError } from '../foundation/input-error.js';

/** The keys that an object schema allows at a path. */
function keysAt(schema: z.ZodType, path: readonly PropertyKey[]): string[] {
  if (schema instanceof z.ZodObject) {
    return path.length === 0 ? Object.keys(schema.shape) : keysAt(schema.shape[path[0] as string], path.slice(1));
  }
  if (schema instanceof z.ZodArray) return keysAt(schema.element as z.ZodType, path.slice(1));
  return 'innerType' in schema.def ? keysAt(schema.def.innerType as z.ZodType, path) : [];
}

function explain(schema: z.ZodType, issue: z.core.$ZodIssue): string[] {
  const where = issue.path.join('.');
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(schema, issue.path).join(', ');
    return issue.keys.map((key) => `${where ? `${where}.` : ''}${key}: unknown setting; the known ones are ${known}`);
  }
  const messages = issue.code === 'invalid_union' ? issue.errors.flat().map(({ message }) => message) : [issue.message];
  const expected = messages.map((message) => message.replace(/^(Invalid|Too) \w+: |, received \w+$/g, '')).join(' or ');
  const given = issue.input === undefined ? 'it is missing' : `got ${JSON.stringify(issue.input).slice(0, 80)}`;
  return [`${where || 'the document'}: ${expected} (${given})`];
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, document: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(document, { reportInput: true });
  if (error) throw new InputError(error.issues.flatMap((issue) => explain(schema, issue)).join('\n'));
  return data;
}
