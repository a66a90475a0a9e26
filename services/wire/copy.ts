import protobuf from 'protobufjs';
import type { Profile } from '../recommender/profile.js';
import { isProfile } from './schema.js';
import { isList } from './size.js';

type Fields = Record<string, unknown>;
export type ProfileMapper = (profile: Profile) => Profile;

/**
 * A message as its receiver gets it from the wire: its declared fields and no others, floats rounded, and nothing
 * shared with the sender but what `mapProfile` returns. A value of the wrong type is left for the sizer to refuse.
 */
export function copyMessage(type: protobuf.Type, message: Fields, mapProfile: ProfileMapper): Fields {
  for (const key of Object.keys(message)) {
    if (Object.hasOwn(type.fields, key) || message[key] === undefined) continue;
    if (key === 'type' && message.type === type.name) continue;
    const declared = Object.keys(type.fields).join(', ') || 'none';
    throw new TypeError(`${type.name} has the undeclared field "${key}"; its schema declares: ${declared}`);
  }
  const copy: Fields = {};
  for (const field of type.fieldsArray) {
    const value = message[field.name];
    copy[field.name] = field.repeated ? copyList(field, value, mapProfile) : copyValue(field, value, mapProfile);
  }
  return copy;
}

function copyList(field: protobuf.Field, list: unknown, mapProfile: ProfileMapper): unknown {
  if (!isList(list)) return list;
  if (field.type === 'float' && list instanceof Float32Array) return list.slice();
  const copy: unknown[] = [];
  for (let i = 0; i < list.length; i++) copy.push(copyValue(field, list[i], mapProfile));
  return field.type === 'float' && copy.every((value) => typeof value === 'number') ? new Float32Array(copy) : copy;
}

function copyValue({ type, resolvedType }: protobuf.Field, value: unknown, mapProfile: ProfileMapper): unknown {
  if (typeof value === 'number') {
    if (type === 'float') return Math.fround(value);
    // A whole number has no −0 on the wire.
    return type === 'double' ? value : value + 0;
  }
  if (!(resolvedType instanceof protobuf.Type))
    return value instanceof Uint8Array ? Buffer.from(new Uint8Array(value).buffer) : value;
  if (typeof value !== 'object' || value === null) return value ?? null;
  return isProfile(resolvedType)
    ? mapProfile(value as Profile)
    : copyMessage(resolvedType, value as Fields, mapProfile);
}

export function forEachProfile(type: protobuf.Type, message: Fields, visit: (profile: Profile) => void): void {
  for (const { name, repeated, resolvedType } of type.fieldsArray) {
    if (!(resolvedType instanceof protobuf.Type) || !message[name]) continue;
    for (const value of repeated ? (message[name] as unknown[]) : [message[name]]) {
      if (isProfile(resolvedType)) visit(value as Profile);
      else forEachProfile(resolvedType, value as Fields, visit);
    }
  }
}
