import protobuf from 'protobufjs';
import { profileBytes } from './profile-codec.js';
import { isProfile } from './schema.js';
import { delimitedBytes, varintBytes, zigzagBytes } from './varint.js';

export type Sizer = (message: object) => number;

/**
 * Source for a check and for the size of a value `v`. The checks refuse what the encoder would coerce, so a
 * message means the same on every back end.
 */
const SCALARS: Record<string, { valid: string; bytes: string; packed: boolean }> = {
  uint32: { valid: 'v >>> 0 === v', bytes: 'varintBytes(v)', packed: true },
  sint32: { valid: '(v | 0) === v', bytes: 'zigzagBytes(v)', packed: true },
  int32: { valid: '(v | 0) === v', bytes: '(v < 0 ? 10 : varintBytes(v))', packed: true },
  float: { valid: 'typeof v === "number"', bytes: '4', packed: true },
  double: { valid: 'typeof v === "number"', bytes: '8', packed: true },
  bool: { valid: 'typeof v === "boolean"', bytes: '1', packed: true },
  string: { valid: 'typeof v === "string"', bytes: 'delimitedBytes(textBytes(v))', packed: false },
  bytes: { valid: 'v instanceof Uint8Array', bytes: 'delimitedBytes(v.length)', packed: false },
};

function fieldSource(field: protobuf.Field, index: number): string {
  const name = `${field.parent?.name}.${field.name}`;
  const nested = field.resolvedType instanceof protobuf.Type;
  const kind = nested
    ? { valid: 'typeof v === "object" && v !== null', bytes: `delimitedBytes(nested[${index}](v))`, packed: false }
    : SCALARS[field.type];
  if (kind === undefined || field.map || field.partOf) {
    const allowed = [...Object.keys(SCALARS), 'Profile', 'a message'].join(', ');
    throw new TypeError(`${name} must be a plain or repeated ${allowed}`);
  }
  const value = `message[${JSON.stringify(field.name)}]`;
  const tag = varintBytes((field.id << 3) >>> 0);
  const check = `if (!(${kind.valid})) refuse("${name}", "a ${field.type}", v);`;
  if (!field.repeated)
    return `v = ${value}; ${nested ? 'if (v != null)' : ''} { ${check} size += ${tag} + ${kind.bytes}; }`;
  const packed = kind.packed && field.packed;
  const typed = field.type === 'float' ? 'if (list instanceof Float32Array) sum = 4 * list.length; else' : '';
  return `list = ${value}; if (!isList(list)) refuse("${name}", "an array", list);
    sum = 0; ${typed} for (let i = 0; i < list.length; i++) { v = list[i]; ${check} sum += ${kind.bytes}; }
    if (list.length > 0) size += ${packed ? `${tag} + delimitedBytes(sum)` : `${tag} * list.length + sum`};`;
}

/** An array, plain or typed. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function refuse(field: string, expected: string, value: unknown): never {
  throw new TypeError(`${field} must be ${expected}, not ${String(value)}`);
}

/** Compiles a function that checks a message and gives its encoded size, many times faster than encoding it. */
export function compileSizer(type: protobuf.Type, compiled = new Map<protobuf.Type, Sizer>()): Sizer {
  if (isProfile(type)) return profileBytes as Sizer;
  const known = compiled.get(type);
  if (known !== undefined) return known;
  const nested: Sizer[] = [];
  const scope = {
    nested,
    refuse,
    isList,
    varintBytes,
    zigzagBytes,
    delimitedBytes,
    textBytes: protobuf.util.utf8.length,
  };
  const body = type.fieldsArray.map(fieldSource).join('\n');
  const source = `return (message) => { let size = 0, v, list, sum; ${body} return size; }`;
  const sizer: Sizer = new Function(...Object.keys(scope), source)(...Object.values(scope));
  compiled.set(type, sizer);
  type.fieldsArray.forEach(({ resolvedType }, index) => {
    if (resolvedType instanceof protobuf.Type) nested[index] = compileSizer(resolvedType, compiled);
  });
  return sizer;
}
