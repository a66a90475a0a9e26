import type { Acquaintance, Message, Peer } from '../../protocols/plugin.js';
import { createProfile, type Profile } from '../../recommender/profile.js';
import type { Catalogue } from '../../wire/catalogue.js';
import { profileBytes } from '../../wire/profile-codec.js';
import { isList } from '../../wire/size.js';
import type { HostSettings } from '../contract.js';
import { Receipts } from './receipts.js';

/** No encoding of an item and its rating comes near this. */
const LEAST_BYTES_PER_RATING = 0.5;
const PROFILE_FIELDS = ['owner', 'items', 'ratings', 'mean', 'squaredNorm'];

type Holder = Pick<Peer, 'id'>;

/**
 * Keeps a plug-in from getting for nothing what peers in one process could share: each message is delivered as the wire
 * would deliver it, each profile has a buffer of its own, and a peer may use only the profiles that messages brought it.
 */
export class Audit {
  /** The profiles that the host has handed out, by their ratings, so that a shallow copy is known too. */
  private readonly issued = new WeakMap<object, Profile>();
  private readonly receipts = new WeakMap<Holder, Receipts>();

  constructor(
    private readonly catalogue: Catalogue,
    private readonly settings: Pick<HostSettings, 'population' | 'itemCount' | 'audit'>,
    /** The types of the layers' messages, which carry nothing of a protocol's. */
    private readonly layerMessages: ReadonlySet<string>,
  ) {}

  /** A peer's own ratings, cut off from the buffer that holds everyone's. */
  isolate({ owner, items, ratings }: Profile): Profile {
    return this.issue(createProfile(owner, items.slice(), ratings.slice()));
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
  used(holder: Holder, profile: Profile, verb: 'sends' | 'scores' | 'holds'): Profile {
    const original = this.issued.get(profile?.ratings);
    if (
      original &&
      original.owner !== holder.id &&
      !this.receiptsOf(holder).has(original.owner, original.items.length)
    ) {
      this.refuse(holder, verb, original.owner);
    }
    return original === profile && profile !== undefined ? profile : this.remake(profile);
  }

  /** A profile that a plug-in made must be of an owner whose profile came, or have fitted into the other bytes that did. */
  held(holder: Holder, held: readonly Acquaintance[]): Acquaintance[] {
    const receipts = this.receiptsOf(holder);
    let bytesLeft = receipts.otherBytes;
    return held.map((entry) => {
      const profile = this.used(holder, entry.profile, 'holds');
      if (!receipts.has(profile.owner)) bytesLeft -= LEAST_BYTES_PER_RATING * profile.items.length;
      if (bytesLeft < 0) this.refuse(holder, 'holds', profile.owner);
      return { profile, similarity: entry.similarity, suspected: entry.suspected };
    });
  }

  private refuse({ id }: Holder, verb: string, owner: number): void {
    if (!this.settings.audit) return;
    throw new TypeError(
      `peer ${id} ${verb} the profile of peer ${owner}, which no message brought it. Peers may share nothing but ` +
        'messages, so keep their state inside create(). For an oracle that is meant to know more, set audit: false',
    );
  }

  private remake(profile: Profile): Profile {
    const { owner, items, ratings } = profile ?? {};
    if (owner >>> 0 !== owner || !isList(items) || !isList(ratings) || items.length !== ratings.length) {
      throw new TypeError('a profile needs an owner, and as many ratings as items');
    }
    const undeclared = Object.keys(profile).find((key) => !PROFILE_FIELDS.includes(key));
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
