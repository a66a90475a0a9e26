import type { TraceEvent } from '../data/inputs.js';
import type { Placement } from '../foundation/pods.js';
import { Random } from '../foundation/random.js';
import { range } from '../foundation/range.js';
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

interface Outage {
  /** The round at which the pod may return. */
  readonly untilRound: number;
  readonly planned: boolean;
}

/** Who is online: the schedule and the fate of the pods, turned into changes for the hosts. */
export class Presence {
  /** By peer. */
  readonly online: boolean[];
  /** Grows whenever `online` changes. */
  version = 0;
  private readonly hasState: boolean[];
  private readonly schedule: Schedule;
  /** By dead pod. */
  private readonly outages = new Map<number, Outage>();
  private lastPlannedKill = 0;
  /** Kept for a round that is played again, since the schedule gives each round once. */
  private plan: { round: number; wanted: Wanted } | undefined;
  private erased: number[] = [];
  private leaving: number[] = [];
  private turnover: Turnover = { joined: 0, left: 0, events: [] };

  constructor(
    private readonly experiment: Experiment,
    private readonly deployment: Deployment,
    trace: readonly TraceEvent[],
    private readonly fleet: Fleet,
    /** Journals a pod's death or return before the peers hear of it, so that `replay` knows of every one. */
    private readonly record: (event: ChurnEvent) => void | Promise<void>,
  ) {
    this.online = deployment.podOf.map(() => false);
    this.hasState = this.online.slice();
    this.schedule = new Schedule(experiment, trace, this.online.length);
  }

  get placement(): Placement {
    return this.deployment;
  }

  get livePods(): number[] {
    return range(this.experiment.pods).filter((pod) => !this.outages.has(pod));
  }

  /** Whether no pod is left, and that is not the experiment's doing. */
  get isDeserted(): boolean {
    return this.outages.size === this.experiment.pods && this.podsDown(({ planned }) => !planned).length > 0;
  }

  onlinePeers(): number[] {
    const peers: number[] = [];
    for (let peer = 0; peer < this.online.length; peer++) if (this.online[peer]) peers.push(peer);
    return peers;
  }

  async beginRound(round: number): Promise<RoundStart> {
    await this.noteLosses(round);
    await this.restore(round, ({ untilRound }) => untilRound <= round);
    const victims = round > this.lastPlannedKill ? [...this.plannedKills(round).keys()] : [];
    await this.happen({ round, kind: 'pod-kill', planned: true }, victims);
    await this.fleet.kill(victims);
    // Rounds with nobody in them would measure nothing, so a downtime that nobody planned is cut short.
    if (this.isDeserted) await this.restore(round, ({ planned }) => !planned);
    return this.open(round);
  }

  /** Takes the peers of pods that died unasked offline, from this round on. It throws if a death ends the run. */
  async noteLosses(round: number): Promise<void> {
    const losses = await this.fleet.takeLosses();
    const alike = new Map<string, { cause: string; downtimeRounds: number; pods: number[] }>();
    for (const { pod, cause, downtimeRounds = this.experiment.churn.downtimeRounds } of losses) {
      const key = `${downtimeRounds} ${cause}`;
      alike.set(key, { cause, downtimeRounds, pods: [...(alike.get(key)?.pods ?? []), pod] });
    }
    for (const { pods, ...fate } of alike.values())
      await this.happen({ round, kind: 'pod-kill', planned: false, ...fate }, pods);
    for (const { fatal } of losses) if (fatal) throw fatal;
  }

  /** Goes through a round of the journal again, without the fleet. Of one that was cut short, only its pods' fate. */
  replay(round: number, events: readonly ChurnEvent[], wasFinished: boolean): void {
    for (const event of events) this.apply(event);
    if (!wasFinished) return;
    this.open(round);
    this.takeTurnover();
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

  private open(round: number): RoundStart {
    if (this.plan?.round !== round) {
      this.plan = { round, wanted: this.schedule.at(round) };
      this.turnover.events.push(...this.plan.wanted.events);
    }
    const { wanted } = this.plan;
    const arriving = this.follow(wanted);
    const { leaving, erased } = this;
    this.leaving = [];
    this.erased = [];
    return { round, leaving, erased, joining: this.introduce(arriving, round), sides: wanted.sides };
  }

  private podsDown(isChosen: (outage: Outage) => boolean): number[] {
    return [...this.outages].filter(([, outage]) => isChosen(outage)).map(([pod]) => pod);
  }

  private plannedKills(round: number): Map<number, number> {
    return this.schedule.killsAt(round, new Set(this.podsDown(({ planned }) => planned)));
  }

  private async restore(round: number, isDue: (outage: Outage) => boolean): Promise<void> {
    const due = this.podsDown(isDue);
    if (due.length === 0) return;
    const ready = await this.fleet.restore(due);
    for (const planned of [true, false]) {
      const pods = ready.filter((pod) => this.outages.get(pod)?.planned === planned);
      await this.happen({ round, kind: 'pod-return', planned }, pods);
    }
  }

  private async happen(what: Omit<ChurnEvent, 'peers' | 'pods'>, pods: readonly number[]): Promise<void> {
    if (pods.length === 0) return;
    const affected = new Set(pods);
    const peers = this.deployment.podOf.filter((pod) => affected.has(pod)).length;
    const event = { ...what, peers, pods: pods.toSorted((a, b) => a - b) };
    await this.record(event);
    this.apply(event);
  }

  private apply({ round, kind, planned, pods, downtimeRounds = 0 }: ChurnEvent): void {
    if (kind === 'pod-return') for (const pod of pods) this.outages.delete(pod);
    if (kind !== 'pod-kill') return;
    const downtimes = planned ? this.plannedKills(round) : new Map(pods.map((pod) => [pod, downtimeRounds]));
    if (planned) this.lastPlannedKill = round;
    for (const [pod, downtime] of downtimes) this.outages.set(pod, { untilRound: round + downtime, planned });
    for (const [peer, pod] of this.deployment.podOf.entries()) if (downtimes.has(pod)) this.depart(peer, true);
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
      const startsFromLinks =
        round === 1 && !this.deployment.stranded.has(peer) && links.some((link) => this.online[link]);
      const isNewcomer = !this.hasState[peer] && !startsFromLinks;
      this.hasState[peer] = true;
      return { peer, contacts: isNewcomer ? this.contactsFor(peer, round, onlinePeers) : [] };
    });
  }
}
