import protobuf from 'protobufjs';
import { createProfile, emptyProfile, type Profile } from '../recommender/profile.js';
import { delimitedBytes, varintBytes, zigzagBytes } from './varint.js';

const OWNER_TAG = 8;

interface WireProfile {
  owner: number;
  itemGaps: number[];
  halfStars: number[];
  ratings: number[];
}

function toWire({ owner, items, ratings }: Profile): WireProfile {
  const itemGaps: number[] = [];
  const halfStars: number[] = [];
  let exact = true;
  for (let i = 0; i < items.length; i++) {
    itemGaps.push(i === 0 ? items[0] : items[i] - items[i - 1]);
    halfStars.push((ratings[i] * 2) | 0);
    exact &&= halfStars[i] === ratings[i] * 2;
  }
  return { owner, itemGaps, halfStars: exact ? halfStars : [], ratings: exact ? [] : Array.from(ratings) };
}

function fromWire({ owner, itemGaps, halfStars, ratings }: WireProfile): Profile {
  // One buffer for both arrays, since each costs an allocation outside the heap.
  const values = new Float64Array(new ArrayBuffer(12 * itemGaps.length), 0, itemGaps.length);
  const items = new Uint32Array(values.buffer, values.byteLength);
  for (let i = 0, item = 0; i < items.length; i++) {
    item += itemGaps[i];
    items[i] = item;
    values[i] = halfStars.length > 0 ? halfStars[i] / 2 : ratings[i];
  }
  return createProfile(owner, items, values);
}

const knownBytes = new WeakMap<Profile, number>();
const packedFields = new WeakMap<Profile, [tag: number, content: Uint8Array][]>();

export function profileBytes(profile: Profile): number {
  const known = knownBytes.get(profile);
  if (known !== undefined) return known;
  const { owner, itemGaps, halfStars, ratings } = toWire(profile);
  let bytes = 1 + varintBytes(owner);
  if (itemGaps.length > 0) {
    bytes += 1 + delimitedBytes(itemGaps.reduce((sum, gap) => sum + varintBytes(gap), 0));
    bytes += 1 + delimitedBytes(halfStars.reduce((sum, stars) => sum + zigzagBytes(stars), 8 * ratings.length));
  }
  knownBytes.set(profile, bytes);
  return bytes;
}

/** Empties a profile for all who hold it, which is how a guest takes its ratings back. */
export function withdrawProfile(profile: Profile): void {
  Object.assign(profile, emptyProfile(profile.owner));
  knownBytes.delete(profile);
  packedFields.delete(profile);
}

/** By owner, the profile that was decoded last. */
export type SharedProfiles = Map<number, { bytes: Uint8Array; profile: Profile }>;

/**
 * Makes a schema's `Profile` fields take and give real profiles, by replacing that type's generated encoder and decoder.
 *
 * With `latest`, equal bytes decode to one object, so that a pod's memory grows with the population and not with the
 * copies that its peers hold. That rests on three things: a profile never changes once it is made, short of being
 * withdrawn; the owner is always written, and first, so it can be read without the rest; and whatever is kept is
 * copied out of the batch, which would otherwise stay alive with it.
 */
export function bindProfiles(root: protobuf.Root, latest?: SharedProfiles): void {
  const type = root.lookupType('.Profile').setup();
  const encode = type.encode.bind(type);
  const decode = (bytes: Uint8Array): Profile => fromWire(decodeWire(bytes) as unknown as WireProfile);
  const decodeWire = type.decode.bind(type);

  const read = (reader: protobuf.Reader, length: number): Profile => {
    const end = reader.pos + length;
    const bytes = reader.buf.subarray(reader.pos, end);
    const owner = reader.skip(1).uint32();
    reader.pos = end;
    if (latest === undefined) return decode(bytes);
    let entry = latest.get(owner);
    if (entry === undefined || Buffer.compare(entry.bytes, bytes) !== 0) {
      entry = { bytes: new Uint8Array(bytes), profile: decode(bytes) };
      latest.set(owner, entry);
    }
    return entry.profile;
  };
  // A packed field is written just as `bytes` is, so a profile that is sent often has its fields copied whole.
  const write = (profile: Profile, writer: protobuf.Writer): protobuf.Writer => {
    if (latest === undefined) return encode(toWire(profile), writer);
    let fields = packedFields.get(profile);
    if (fields === undefined) {
      fields = [];
      const reader = protobuf.Reader.create(encode(toWire(profile)).finish());
      for (reader.skip(1).skip(); reader.pos < reader.len; )
        fields.push([reader.uint32(), Buffer.from(new Uint8Array(reader.bytes()).buffer)]);
      packedFields.set(profile, fields);
    }
    writer.uint32(OWNER_TAG).uint32(profile.owner);
    for (const [tag, content] of fields) writer.uint32(tag).bytes(content);
    return writer;
  };
  Object.assign(type, { encode: write, decode: read });
}
