import { Random } from '../foundation/random.js';
import type { Arrival, Change } from '../host/contract.js';
import type { Experiment } from '../scenario/schema.js';
import type { Deployment } from './fleet.js';

/** Which peers are online and which have state, and the changes that the hosts have yet to hear of. */
export class Attendance {
  /** By peer. */
  readonly online: boolean[];
  joined = 0;
  left = 0;
  private readonly hasState: boolean[];
  private erased: number[] = [];
  private leaving: number[] = [];

  constructor(
    private readonly experiment: Experiment,
    private readonly deployment: Deployment,
  ) {
    this.online = deployment.podOf.map(() => false);
    this.hasState = this.online.slice();
  }

  onlinePeers(): number[] {
    const peers: number[] = [];
    for (let peer = 0; peer < this.online.length; peer++) if (this.online[peer]) peers.push(peer);
    return peers;
  }

  /** A newcomer's first contacts: k random peers of those given. */
  contactsFor(peer: number, round: number, peers: readonly number[]): number[] {
    const { seed, protocol } = this.experiment;
    const random = new Random(seed, 'contacts', peer, round);
    const wanted = peers.length > protocol.k ? protocol.k : peers.filter((other) => other !== peer).length;
    const contacts = new Set<number>();
    while (contacts.size < wanted) {
      const contact = peers[random.below(peers.length)];
      if (contact !== peer) contacts.add(contact);
    }
    return [...contacts];
  }

  depart(peer: number, losesState: boolean): void {
    if (this.online[peer]) {
      this.online[peer] = false;
      this.leaving.push(peer);
      this.left++;
    }
    if (losesState && this.hasState[peer]) {
      this.hasState[peer] = false;
      this.erased.push(peer);
    }
  }

  /** Brings these peers online, and returns that with the departures since the last call. `at` counts rounds from 1. */
  admit(arriving: readonly number[], at: number, contactPool: () => readonly number[]): Omit<Change, 'atMs'> {
    const { online, hasState, leaving, erased, deployment } = this;
    for (const peer of arriving) online[peer] = true;
    if (at > 1) this.joined += arriving.length;
    let pool: readonly number[] | undefined;
    const joining = arriving.map((peer): Arrival => {
      const { links } = deployment.residents[peer];
      const startsFromLinks = at === 1 && !deployment.stranded.has(peer) && links.some((link) => online[link]);
      const isNewcomer = !hasState[peer] && !startsFromLinks;
      hasState[peer] = true;
      if (!isNewcomer) return { peer, contacts: [] };
      pool ??= contactPool();
      return { peer, contacts: this.contactsFor(peer, Math.floor(at), pool) };
    });
    this.leaving = [];
    this.erased = [];
    return { leaving, erased, joining };
  }
}
