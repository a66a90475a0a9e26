import type { Step } from '../control/messages.js';
import type { Membership } from './membership.js';

/** Numbers the stretches of a run in which the pods count their traffic, and tells them who else is alive. */
export class Epochs {
  latest = 0;
  private announcedVersion = -1;

  constructor(private readonly membership: Pick<Membership, 'roster' | 'version'>) {}

  get hasNews(): boolean {
    return this.announcedVersion !== this.membership.version;
  }

  open(): Pick<Step, 'epoch' | 'roster'> {
    const roster = this.hasNews ? this.membership.roster : [];
    this.announcedVersion = this.membership.version;
    return { epoch: ++this.latest, roster };
  }
}

export const UNREACHABLE =
  'the peer pods cannot reach each other over gRPC: check the network policies and the peer token';
