import type { TraceEvent } from '../data/inputs.js';
import type { Placement } from '../foundation/pods.js';
import { range } from '../foundation/range.js';
import type { Change, RoundStart } from '../host/contract.js';
import { type ChurnEvent, type PlannedKill, Schedule } from '../scenario/churn/schedule.js';
import type { Experiment } from '../scenario/schema.js';
import { periodMsOf, secondOf } from '../scenario/times.js';
import { Attendance } from './attendance.js';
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
  /** For a kill in mid-round: when its peers go, until they have. The pod itself goes once that round is over. */
  strikesAt?: number;
  awaitsKill?: boolean;
}

/** Turns the schedule and the fate of the pods into changes for the hosts. */
export class Presence {
  /** Who has been online at any time of the last round that was opened. */
  present: readonly number[] = [];
  private readonly attendance: Attendance;
  private readonly schedule: Schedule;
  /** By dead pod. */
  private readonly outages = new Map<number, Outage>();
  private lastPlannedKill = 0;
  private events: ChurnEvent[] = [];

  constructor(
    private readonly experiment: Experiment,
    private readonly deployment: Deployment,
    trace: readonly TraceEvent[],
    private readonly fleet: Fleet,
    /** Journals a pod's death or return before the peers hear of it, so that `replay` knows of every one. */
    private readonly record: (event: ChurnEvent) => void | Promise<void>,
  ) {
    this.attendance = new Attendance(experiment, deployment);
    this.schedule = new Schedule(experiment, trace, this.online.length);
  }

  /** By peer. On clocks it is as of the end of the round that is going. */
  get online(): readonly boolean[] {
    return this.attendance.online;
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
    return this.attendance.onlinePeers();
  }

  async beginRound(round: number): Promise<RoundStart> {
    await this.noteLosses(round);
    await this.restore(round, ({ untilRound }) => untilRound <= round);
    const victims = round > this.lastPlannedKill ? this.plannedKills(round) : new Map<number, PlannedKill>();
    const at = Math.min(...[...victims.values()].map((kill) => kill.at));
    await this.happen({ round, ...secondOf(at, this.experiment), kind: 'pod-kill', planned: true }, [
      ...victims.keys(),
    ]);
    await this.fleet.kill(this.podsDown(({ awaitsKill, strikesAt }) => awaitsKill === true && strikesAt === undefined));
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
    const { attendance } = this;
    const turnover = { joined: attendance.joined, left: attendance.left, events: this.events.splice(0) };
    Object.assign(attendance, { joined: 0, left: 0 });
    return turnover;
  }

  /** A newcomer's first contacts: k random peers that are online. */
  contactsFor(peer: number, round: number): number[] {
    return this.attendance.contactsFor(peer, round, this.onlinePeers());
  }

  /** All that was due by the round's start is one change. A round that is played again has only its arrivals left. */
  private open(round: number): RoundStart {
    const { attendance, schedule, experiment } = this;
    for (const outage of this.outages.values()) if (outage.strikesAt === undefined) outage.awaitsKill = false;
    for (const { peers, event } of schedule.advance((at) => at <= round)) this.follow(peers, event);
    const arriving = range(this.online.length).filter((peer) => this.isDue(peer));
    const first = {
      atMs: 0,
      ...attendance.admit(arriving, round, () => this.onlinePeers()),
      split: { sides: schedule.sides },
    };
    const atStart = this.onlinePeers();
    const later = experiment.schedule === 'clocks' ? this.changesWithin(round, atStart) : [];
    const newcomers = later.flatMap(({ joining }) => joining.map(({ peer }) => peer));
    this.present = newcomers.length === 0 ? atStart : [...new Set([...atStart, ...newcomers])];
    return { round, changes: [first, ...later] };
  }

  /** A newcomer in mid-round gets its contacts from those who were online at the round's start. */
  private changesWithin(round: number, atStart: readonly number[]): Change[] {
    const { attendance, schedule } = this;
    const changes: Change[] = [];
    const add = (at: number, arriving: readonly number[], split?: Change['split']): void => {
      const change = attendance.admit(arriving, at, () => (atStart.length > 0 ? atStart : this.onlinePeers()));
      changes.push({ atMs: Math.floor((at - round) * periodMsOf(this.experiment) + 1e-3), ...change, split });
    };
    const strikes = [...this.outages].filter(([, { strikesAt }]) => strikesAt !== undefined);
    strikes.sort(([, a], [, b]) => (b.strikesAt as number) - (a.strikesAt as number));
    const strikeUpTo = (time: number): void => {
      while ((strikes.at(-1)?.[1].strikesAt ?? Infinity) <= time) {
        const [pod, outage] = strikes.pop() as [number, Outage];
        this.erasePeersOf(pod);
        add(outage.strikesAt as number, []);
        outage.strikesAt = undefined;
      }
    };
    for (const { at, peers, event } of schedule.advance((time) => time < round + 1)) {
      strikeUpTo(at);
      this.follow(peers, event);
      const changesSides = event?.kind === 'partition' || event?.kind === 'heal';
      add(
        at,
        peers.filter((peer) => this.isDue(peer)),
        changesSides ? { sides: schedule.sides } : undefined,
      );
    }
    strikeUpTo(round + 1);
    return changes;
  }

  /** Takes those of these peers offline whom the schedule wants down. */
  private follow(peers: readonly number[], event: ChurnEvent | undefined): void {
    if (event) this.events.push(event);
    for (const peer of peers)
      if (!this.schedule.isUp(peer)) this.attendance.depart(peer, this.experiment.churn.loseState);
  }

  /** Whether a peer is offline, and should not be. */
  private isDue(peer: number): boolean {
    if (this.online[peer] || !this.schedule.isUp(peer)) return false;
    const outage = this.outages.get(this.deployment.podOf[peer]);
    return outage === undefined || outage.strikesAt !== undefined;
  }

  private podsDown(isChosen: (outage: Outage) => boolean): number[] {
    return [...this.outages].filter(([, outage]) => isChosen(outage)).map(([pod]) => pod);
  }

  private plannedKills(round: number): Map<number, PlannedKill> {
    return this.schedule.killsIn(round, new Set(this.podsDown(({ planned }) => planned)));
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
    const kills = planned ? this.plannedKills(round) : new Map(pods.map((pod) => [pod, { at: round, downtimeRounds }]));
    if (planned) this.lastPlannedKill = round;
    for (const [pod, kill] of kills) {
      // A pod returns at a round's start, and not the one at which it is deleted.
      const untilRound = Math.max(Math.ceil(kill.at) + 1, kill.at + kill.downtimeRounds);
      const strikesAt = kill.at > round && !this.outages.has(pod) ? kill.at : undefined;
      this.outages.set(pod, { untilRound, planned, strikesAt, awaitsKill: planned });
      if (strikesAt === undefined) this.erasePeersOf(pod);
    }
  }

  private erasePeersOf(pod: number): void {
    for (const [peer, home] of this.deployment.podOf.entries()) if (home === pod) this.attendance.depart(peer, true);
  }
}
