import protobuf from 'protobufjs';
import type { Profile } from '../recommender/profile.js';
import { forEachProfile } from './copy.js';
import { isProfile } from './schema.js';

/** Whether a message, or any within it, has such a field. */
export function hasField(
  type: protobuf.Type,
  isWanted: (field: protobuf.Field) => boolean,
  seen = new Set<protobuf.Type>(),
): boolean {
  if (seen.has(type) || isProfile(type)) return false;
  seen.add(type);
  return type.fieldsArray.some(
    (field) =>
      isWanted(field) || (field.resolvedType instanceof protobuf.Type && hasField(field.resolvedType, isWanted, seen)),
  );
}

export interface ProfileWitness {
  received(profile: Profile, receiver: number): void;
}

export type Inspector = (message: { readonly type: string }, receiver: number) => void;

const holdsProfile = ({ resolvedType }: protobuf.Field): boolean => isProfile(resolvedType);

/**
 * Compiles a function that shows the witness each profile in a message. It runs on every delivery, so the usual case,
 * a plain `Profile` field, is one comparison and one call.
 */
export function compileInspector(types: readonly protobuf.Type[], witness: ProfileWitness): Inspector {
  const walk = (number: number, message: Record<string, unknown>, receiver: number): void =>
    forEachProfile(types[number], message, (profile) => witness.received(profile, receiver));
  const cases = types.map((type, number) => {
    const carriers = type.fieldsArray.filter(
      (field) =>
        holdsProfile(field) ||
        (field.resolvedType instanceof protobuf.Type && hasField(field.resolvedType, holdsProfile)),
    );
    if (carriers.length === 0) return '';
    const value = `message[${JSON.stringify(carriers[0].name)}]`;
    const isPlain = carriers.length === 1 && holdsProfile(carriers[0]) && !carriers[0].repeated;
    const body = isPlain ? `if (${value}) witness.received(${value}, receiver)` : `walk(${number}, message, receiver)`;
    return `case ${JSON.stringify(type.name)}: ${body}; break;`;
  });
  const source = `return (message, receiver) => { switch (message.type) { ${cases.join('\n')} } }`;
  return new Function('witness', 'walk', source)(witness, walk);
}
