import { bindProfiles } from './profile-codec.js';
import { parseSchema, readProto } from './schema.js';

export interface Codec<Value> {
  encode(value: Value): Uint8Array;
  decode(bytes: Uint8Array): Value;
}

/** The codec of one message in a file of proto/. */
export function protoCodec<Value extends object>(file: string, message: string): Codec<Value> {
  const root = parseSchema([readProto(file)], '.');
  bindProfiles(root);
  const type = root.lookupType(message);
  return { encode: (value) => type.encode(value).finish(), decode: (bytes) => type.decode(bytes) as Value };
}
