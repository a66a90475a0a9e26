import type { TraceEvent } from '../data/inputs.js';
import { Random } from '../foundation/random.js';
import type { Arrival, RoundStart } from '../host/contract.js';
import type { ChurnEvent } from '../scenario/churn/schedule.js';
import { Schedule, type Wanted } from '../scenario/churn/schedule.js';
import type { Experiment } from '../scenario/schema.js';
import type { Deployment, Fleet } from './fleet.js';

export interface Turnover {
  joined: number;
  left: number;
  events: ChurnEvent[];
}

/** Who is online: the schedule and the fate of the pods, turned into changes for the hosts. */
export class Presence {
  /** By peer. */
  readonly online: boolean[];
  /** Grows whenever `online` changes. */
  version = 0;
  private readonly hasState: boolean[];
  private readonly schedule: Schedule;
  /** For each dead pod, the round at which it may return. */
  private readonly outages = new Map<number, { untilRound: number; planned: boolean }>();
  private erased: number[] = [];
  private leaving: number[] = [];
  private turnover: Turnover = { joined: 0, left: 0, events: [] };

  constructor(
    private readonly experiment: Experiment,
    private readonly deployment: Deployment,
    trace: readonly TraceEvent[],
    private readonly fleet: Fleet,
  ) {
    this.online = deployment.podOf.map(() => false);
    this.hasState = this.online.slice();
    this.schedule = new Schedule(experiment, trace, this.online.length);
  }

  get podsOnline(): number {
    return this.experiment.pods - this.outages.size;
  }

  onlinePeers(): number[] {
    const peers: number[] = [];
    for (let peer = 0; peer < this.online.length; peer++) if (this.online[peer]) peers.push(peer);
    return peers;
  }

  async beginRound(round: number): Promise<RoundStart> {
    this.noteLosses(round);
    await this.restorePods(round);
    const killedByPlan = [...this.outages].filter(([, outage]) => outage.planned).map(([pod]) => pod);
    const victims = this.schedule.killsAt(round, new Set(killedByPlan));
    await this.fleet.kill([...victims.keys()]);
    this.takeDown(victims, round, true);

    const wanted = this.schedule.at(round);
    this.turnover.events.push(...wanted.events);
    const arriving = this.follow(wanted);
    const { leaving, erased } = this;
    this.leaving = [];
    this.erased = [];
    return { round, leaving, erased, joining: this.introduce(arriving, round), sides: wanted.sides };
  }

  /** Takes the peers of pods that died unasked offline, from this round on. */
  noteLosses(round: number): void {
    const { downtimeRounds } = this.experiment.churn;
    const losses = this.fleet.takeLosses();
    this.takeDown(new Map(losses.map((loss) => [loss.pod, loss.downtimeRounds ?? downtimeRounds])), round, false);
  }

  /** What has changed since the last call. */
  takeTurnover(): Turnover {
    const { turnover } = this;
    this.turnover = { joined: 0, left: 0, events: [] };
    return turnover;
  }

  /** A newcomer's first contacts: k random peers that are online. */
  contactsFor(peer: number, round: number, onlinePeers: readonly number[]): number[] {
    const { seed, protocol } = this.experiment;
    const random = new Random(seed, 'contacts', peer, round);
    const wanted = Math.min(protocol.k, onlinePeers.length - (this.online[peer] ? 1 : 0));
    const contacts = new Set<number>();
    while (contacts.size < wanted) {
      const contact = onlinePeers[random.below(onlinePeers.length)];
      if (contact !== peer) contacts.add(contact);
    }
    return [...contacts];
  }

  private async restorePods(round: number): Promise<void> {
    const due = [...this.outages].filter(([, outage]) => outage.untilRound <= round).map(([pod]) => pod);
    if (due.length === 0) return;
    const ready = await this.fleet.restore(due);
    for (const planned of [true, false]) {
      const pods = ready.filter((pod) => this.outages.get(pod)?.planned === planned);
      this.recordPods('pod-return', pods, round, planned);
    }
    for (const pod of ready) this.outages.delete(pod);
  }

  private takeDown(downtimes: ReadonlyMap<number, number>, round: number, planned: boolean): void {
    if (downtimes.size === 0) return;
    for (const [pod, downtime] of downtimes) this.outages.set(pod, { untilRound: round + downtime, planned });
    for (const [peer, pod] of this.deployment.podOf.entries()) if (downtimes.has(pod)) this.depart(peer, true);
    this.recordPods('pod-kill', [...downtimes.keys()], round, planned);
  }

  private recordPods(kind: ChurnEvent['kind'], pods: readonly number[], round: number, planned: boolean): void {
    if (pods.length === 0) return;
    const affected = new Set(pods);
    const peers = this.deployment.podOf.filter((pod) => affected.has(pod)).length;
    this.turnover.events.push({ round, kind, planned, peers, pods: pods.toSorted((a, b) => a - b) });
  }

  private depart(peer: number, losesState: boolean): void {
    if (this.online[peer]) {
      this.online[peer] = false;
      this.leaving.push(peer);
      this.turnover.left++;
      this.version++;
    }
    if (losesState && this.hasState[peer]) {
      this.hasState[peer] = false;
      this.erased.push(peer);
    }
  }

  /** Brings `online` in line with the schedule, and returns the peers that came up. */
  private follow({ up, bounced }: Wanted): number[] {
    const arriving: number[] = [];
    for (const [peer, pod] of this.deployment.podOf.entries()) {
      if (!up[peer] || bounced.has(peer)) this.depart(peer, this.experiment.churn.loseState);
      if (!up[peer] || this.online[peer] || this.outages.has(pod)) continue;
      this.online[peer] = true;
      this.version++;
      arriving.push(peer);
    }
    return arriving;
  }

  private introduce(arriving: readonly number[], round: number): Arrival[] {
    if (round > 1) this.turnover.joined += arriving.length;
    const onlinePeers = this.onlinePeers();
    return arriving.map((peer) => {
      const { links } = this.deployment.residents[peer];
      const startsFromLinks = round === 1 && links.some((link) => this.online[link]);
      const isNewcomer = !this.hasState[peer] && !startsFromLinks;
      this.hasState[peer] = true;
      return { peer, contacts: isNewcomer ? this.contactsFor(peer, round, onlinePeers) : [] };
    });
  }
}
