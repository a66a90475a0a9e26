import { isDeepStrictEqual } from 'node:util';
import type { Acquaintance, Message, Peer } from '../../protocols/plugin.js';
import { createProfile, type Profile } from '../../recommender/profile.js';
import type { Catalogue } from '../../wire/catalogue.js';
import { profileBytes } from '../../wire/profile-codec.js';
import { isList } from '../../wire/size.js';
import type { HostSettings } from '../contract.js';
import { Receipts } from './receipts.js';

/** No encoding of an item and its rating comes near this. */
const LEAST_BYTES_PER_RATING = 0.5;
/** Even a profile with no ratings counts toward recall, so its owner must have been named. */
const LEAST_BYTES_PER_OWNER = 1;
const PROFILE_FIELDS = ['owner', 'items', 'ratings', 'mean', 'squaredNorm'];

type Holder = Pick<Peer, 'id' | 'profile'>;
type Use = 'sends' | 'scores' | 'holds';

/** The same ratings, cut off from the buffer that holds everyone's. */
export function isolated({ owner, items, ratings }: Profile): Profile {
  return createProfile(owner, items.slice(), ratings.slice());
}

/**
 * Keeps a plug-in from getting for nothing what peers in one process could share: each message is delivered as the wire
 * would deliver it, each profile has a buffer of its own, and a peer may use only the profiles that messages brought it.
 */
export class Audit {
  /** The profiles that the host has handed out, by their ratings, so that a shallow copy is known too. */
  private readonly issued = new WeakMap<object, Profile>();
  /** By owner, the ratings that this host's peers really have. */
  private readonly genuine = new Map<number, Profile>();
  private readonly receipts = new WeakMap<Holder, Receipts>();

  constructor(
    private readonly catalogue: Catalogue,
    private readonly settings: Pick<HostSettings, 'population' | 'itemCount' | 'audit'>,
    /** The types of the layers' messages, which carry nothing of a protocol's. */
    private readonly layerMessages: ReadonlySet<string>,
  ) {}

  /** A peer's own ratings, as its protocol may see them. */
  handOut(whole: Profile): Profile {
    const profile = this.issue(isolated(whole));
    // A guest's ratings are not kept, since they must go when it does.
    if (profile.owner < this.settings.population) this.genuine.set(profile.owner, profile);
    return profile;
  }

  sent(sender: Holder, message: Message): Message {
    return this.catalogue.copy(message, (profile) => this.used(sender, profile, 'sends'));
  }

  decoded(message: Message): Message {
    return this.catalogue.copy(message, (profile) => this.issue(profile));
  }

  delivered(receiver: Holder, message: Message, payloadBytes: number): void {
    const receipts = this.receiptsOf(receiver);
    let otherBytes = payloadBytes;
    this.catalogue.forEachProfile(message, (profile) => {
      receipts.add(profile);
      otherBytes -= profileBytes(profile);
    });
    if (!this.layerMessages.has(message.type)) receipts.otherBytes += otherBytes;
  }

  /** Checks a profile that a peer hands to the host. One that the plug-in made itself is made again, as the wire would. */
  used(holder: Holder, given: Profile, use: Use): Profile {
    const original = this.issued.get(given?.ratings);
    if (original && original.owner !== holder.id && !this.receiptsOf(holder).has(original.owner, original.items.length))
      this.refuse(holder, use, original.owner);
    if (original && original === given) return given;
    const profile = this.remake(given, use);
    // A peer may make up what it sends or scores, as an attacker or a cluster's head does, but cannot guess a real profile.
    if (use === 'holds' || this.isGenuine(profile)) this.accountFor(holder, profile, use);
    return profile;
  }

  held(holder: Holder, held: readonly Acquaintance[]): Acquaintance[] {
    refuseIfChanged(holder.profile);
    return held.map(({ profile: given, similarity, suspected }) => {
      const profile = this.used(holder, given, 'holds');
      refuseIfChanged(profile);
      return { profile, similarity, suspected };
    });
  }

  /** A profile that a plug-in made must be of an owner whose profile came, or fit into the other bytes that did. */
  private accountFor(holder: Holder, profile: Profile, use: Use): void {
    const receipts = this.receiptsOf(holder);
    if (profile.owner === holder.id || receipts.has(profile.owner)) return;
    receipts.otherBytes -= Math.max(LEAST_BYTES_PER_OWNER, LEAST_BYTES_PER_RATING * profile.items.length);
    if (receipts.otherBytes < 0) this.refuse(holder, use, profile.owner);
    receipts.add(profile);
  }

  private isGenuine({ owner, items, ratings }: Profile): boolean {
    const genuine = this.genuine.get(owner);
    return items.length > 0 && isDeepStrictEqual([items, ratings], [genuine?.items, genuine?.ratings]);
  }

  private refuse({ id }: Holder, use: Use, owner: number): void {
    if (!this.settings.audit) return;
    throw new TypeError(
      `peer ${id} ${use} the profile of peer ${owner}, which no message brought it. Peers may share nothing but ` +
        'messages, so keep their state inside create(). For an oracle that is meant to know more, set audit: false',
    );
  }

  private remake(profile: Profile, use: Use): Profile {
    const { owner, items, ratings } = profile ?? {};
    if (owner >>> 0 !== owner || !isList(items) || !isList(ratings) || items.length !== ratings.length) {
      throw new TypeError('a profile needs an owner, and as many ratings as items');
    }
    const undeclared = use === 'sends' && Object.keys(profile).find((key) => !PROFILE_FIELDS.includes(key));
    if (undeclared) throw new TypeError(`a profile has the undeclared field "${undeclared}"`);
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      if (
        item >>> 0 !== item ||
        item >= this.settings.itemCount ||
        item <= items[i - 1] ||
        !Number.isFinite(ratings[i])
      ) {
        throw new TypeError(
          `a profile needs ascending item ids and finite ratings, not ${ratings[i]} for item ${item}`,
        );
      }
    }
    return this.issue(createProfile(owner, Uint32Array.from(items), Float64Array.from(ratings)));
  }

  private issue(profile: Profile): Profile {
    this.issued.set(profile.ratings, Object.preventExtensions(profile));
    return profile;
  }

  private receiptsOf(holder: Holder): Receipts {
    const receipts = this.receipts.get(holder) ?? new Receipts(this.settings.population);
    this.receipts.set(holder, receipts);
    return receipts;
  }
}

/** Peers in one process share a profile, so a change to it would reach them all with no message. */
function refuseIfChanged({ owner, items, ratings, mean, squaredNorm }: Profile): void {
  const now = createProfile(owner, items, ratings);
  if (now.mean === mean && now.squaredNorm === squaredNorm) return;
  throw new TypeError(`a plug-in changed the profile of peer ${owner} in place; change a copy of its ratings instead`);
}
