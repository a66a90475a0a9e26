import type protobuf from 'protobufjs';
import type { Profile } from '../recommender/profile.js';
import { compileInspector, hasField, type Inspector, type ProfileWitness } from './carried.js';
import { copyMessage, forEachProfile, type ProfileMapper } from './copy.js';
import { bindProfiles, type SharedProfiles } from './profile-codec.js';
import { messageTypes, parseSchema } from './schema.js';
import { compileSizer, type Sizer } from './size.js';

export interface MessageKind {
  /** The envelope's `type`. */
  readonly number: number;
  readonly name: string;
  readonly payloadBytes: Sizer;
}

type Typed = { readonly type: string };

/** The messages of one run, numbered in the order that its schemas declare them. */
export class Catalogue {
  readonly kinds: readonly MessageKind[];
  readonly decodedProfiles: SharedProfiles = new Map();
  private readonly types: readonly protobuf.Type[];
  /** By type, whether it has a `repeated float`, which the decoder would leave a plain array. */
  private readonly hasFloats: readonly boolean[];
  readonly names: readonly string[];

  constructor(schemas: readonly string[]) {
    const root = parseSchema(schemas);
    bindProfiles(root, this.decodedProfiles);
    this.types = messageTypes(root);
    this.hasFloats = this.types.map((type) => hasField(type, (field) => field.repeated && field.type === 'float'));
    this.kinds = this.types.map((type, number) => {
      if ('type' in type.fields) throw new TypeError(`${type.name} may not have a field named "type"`);
      return { number, name: type.name, payloadBytes: compileSizer(type) };
    });
    // Object keys are interned, which makes a protocol's `switch` on them a pointer comparison.
    this.names = Object.keys(Object.fromEntries(this.kinds.map(({ name }) => [name, name])));
    if (this.names.length < this.kinds.length) throw new TypeError('two messages have the same name');
  }

  kindOf(name: string): MessageKind {
    const { names } = this;
    for (let number = 0; number < names.length; number++) if (names[number] === name) return this.kinds[number];
    throw new TypeError(`the schema has no message "${name}"; it has ${names.join(', ')}`);
  }

  encode(type: number, message: object): Uint8Array {
    return this.types[type].encode(message).finish();
  }

  decode(type: number, payload: Uint8Array): Typed {
    const message = this.types[type].decode(payload) as { type?: string };
    message.type = this.names[type];
    return this.hasFloats[type] ? this.copy(message as Typed, (profile) => profile) : (message as Typed);
  }

  /** The message as the wire would deliver it. */
  copy(message: Typed, mapProfile: ProfileMapper): Typed {
    const { number } = this.kindOf(message?.type);
    return Object.assign(copyMessage(this.types[number], message, mapProfile), { type: this.names[number] });
  }

  inspector(witness: ProfileWitness): Inspector {
    return compileInspector(this.types, witness);
  }

  forEachProfile(message: Typed, visit: (profile: Profile) => void): void {
    forEachProfile(this.types[this.kindOf(message.type).number], message, visit);
  }
}
