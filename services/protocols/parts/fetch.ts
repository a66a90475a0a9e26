import type { Profile } from '../../recommender/profile.js';

/** Asking a peer for its profile, as in fetch.proto. */
export type FetchMessage =
  { readonly type: 'ProfileRequest' } | { readonly type: 'ProfileReply'; readonly profile: Profile };

export const PROFILE_REQUEST: FetchMessage = { type: 'ProfileRequest' };

/** Profiles are stored in this order, and not in that of their arrival, which differs from run to run. */
export function byOwner(a: Profile, b: Profile): number {
  return a.owner - b.owner || a.items.length - b.items.length;
}
