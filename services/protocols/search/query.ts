import type { Profile } from '../../recommender/profile.js';
import type { Peer } from '../plugin.js';

export interface Query {
  readonly type: 'Query';
  readonly serial: number;
  readonly ttl: number;
  readonly asker: Profile;
}

/** Passes a query on while it has hops left, but never back. Returns how many copies were sent. */
export function forwardQuery(peer: Peer<Query>, links: readonly number[], from: number, query: Query): number {
  if (query.ttl <= 1) return 0;
  const onward: Query = { type: 'Query', serial: query.serial, ttl: query.ttl - 1, asker: query.asker };
  let sent = 0;
  for (let i = 0; i < links.length; i++) {
    if (links[i] === from || links[i] === query.asker.owner) continue;
    peer.send(links[i], onward);
    sent++;
  }
  return sent;
}
