import type { TraceEvent } from '../../data/inputs.js';
import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { Experiment } from '../schema.js';
import { Sessions } from './sessions.js';

export type EventKind = 'pod-kill' | 'pod-return' | 'mass-exit' | 'mass-return' | 'flash-crowd' | 'partition' | 'heal';

export interface ChurnEvent {
  /** The first round that it affects. */
  round: number;
  kind: EventKind;
  /** False for a pod that died without the experiment asking. */
  planned: boolean;
  peers: number;
  pods: number[];
  /** For an unplanned pod kill: words that complete "the pod …", and how long its peers were to stay offline. */
  cause?: string;
  downtimeRounds?: number;
}

/** What the experiment wants of one round, pods aside. */
export interface Wanted {
  /** By peer. */
  readonly up: readonly boolean[];
  /** The peers that are up, but were down for a moment since the round before. */
  readonly bounced: ReadonlySet<number>;
  readonly sides: readonly number[];
  readonly events: readonly ChurnEvent[];
}

/** The seeded plan of who is down and who is cut off. It must be asked for each round in turn. */
export class Schedule {
  private readonly everyone: readonly number[];
  private readonly sessions: Sessions | undefined;
  /** How many exits and crowds keep each peer away. */
  private readonly absences: Uint16Array;
  private readonly tracedDown = new Set<number>();
  private traceReplayed = 0;

  constructor(
    private readonly experiment: Experiment,
    private readonly trace: readonly TraceEvent[],
    population: number,
  ) {
    const { churn, seed } = experiment;
    this.everyone = range(population);
    this.sessions = churn.sessions ? new Sessions(churn.sessions, population, seed) : undefined;
    this.absences = new Uint16Array(population);
    // A peer whose first event brings it up was down until then.
    const firstStates = new Map(trace.toReversed().map(({ peer, up }) => [peer, up]));
    for (const [peer, up] of firstStates) if (up) this.tracedDown.add(peer);
  }

  /** The pods to kill before a round, each with its downtime. The seed picks among the pods that it has not killed. */
  killsAt(round: number, killedByPlan: ReadonlySet<number>): Map<number, number> {
    const { churn, seed, pods } = this.experiment;
    const victims = new Map<number, number>();
    for (const [index, kill] of churn.kills.entries()) {
      if (kill.round !== round) continue;
      const spared = range(pods).filter((pod) => !killedByPlan.has(pod) && !victims.has(pod));
      const chosen = Array.isArray(kill.pods) ? kill.pods : new Random(seed, 'kills', index).sample(spared, kill.pods);
      for (const pod of chosen) victims.set(pod, kill.downtimeRounds ?? churn.downtimeRounds);
    }
    return victims;
  }

  at(round: number): Wanted {
    const events: ChurnEvent[] = [];
    const record = (kind: EventKind, peers: number): void => {
      events.push({ round, kind, planned: true, peers, pods: [] });
    };
    this.applyExits(round, record);
    this.applyCrowds(round, record);
    const sides = this.sidesAt(round, record);
    const bounced = this.replayTrace(round);
    const up = this.everyone.map((peer) => {
      const session = this.sessions?.advance(peer, round);
      if (session === 'bounced') bounced.add(peer);
      return session !== 'down' && this.absences[peer] === 0 && !this.tracedDown.has(peer);
    });
    return { up, bounced, sides, events };
  }

  private pick(component: string, index: number, share: number): number[] {
    const count = Math.round(share * this.everyone.length);
    return new Random(this.experiment.seed, component, index).sample(this.everyone, count);
  }

  private applyExits(round: number, record: (kind: EventKind, peers: number) => void): void {
    for (const [index, exit] of this.experiment.churn.exits.entries()) {
      const leaves = round === exit.round;
      if (!leaves && round !== exit.round + (exit.downtimeRounds ?? Infinity)) continue;
      const peers = this.pick('exits', index, exit.share);
      for (const peer of peers) this.absences[peer] += leaves ? 1 : -1;
      record(leaves ? 'mass-exit' : 'mass-return', peers.length);
    }
  }

  private applyCrowds(round: number, record: (kind: EventKind, peers: number) => void): void {
    let sharesBefore = 0;
    for (const crowd of this.experiment.churn.crowds) {
      if (round === 1 || round === crowd.round) {
        // One shuffle serves all crowds, so that no peer is in two.
        const taken = Math.round(sharesBefore * this.everyone.length);
        const peers = this.pick('crowds', 0, sharesBefore + crowd.share).slice(taken);
        for (const peer of peers) this.absences[peer] += round === 1 ? 1 : -1;
        if (round > 1) record('flash-crowd', peers.length);
      }
      sharesBefore += crowd.share;
    }
  }

  /** Overlapping partitions cut the network into more than two sides. */
  private sidesAt(round: number, record: (kind: EventKind, peers: number) => void): number[] {
    let sides: number[] = [];
    let highestSide = 0;
    for (const [index, partition] of this.experiment.network.partitions.entries()) {
      const healsAt = partition.round + partition.rounds;
      if (round < partition.round || round > healsAt) continue;
      const cutOff = this.pick('partitions', index, partition.share);
      if (round === partition.round) record('partition', cutOff.length);
      if (round === healsAt) {
        record('heal', cutOff.length);
        continue;
      }
      if (sides.length === 0) sides = this.everyone.map(() => 0);
      const newSideOf = new Map<number, number>();
      for (const peer of cutOff) {
        const side = newSideOf.get(sides[peer]) ?? ++highestSide;
        newSideOf.set(sides[peer], side);
        sides[peer] = side;
      }
    }
    return sides;
  }

  /** Returns the peers that the trace brought back up. */
  private replayTrace(round: number): Set<number> {
    const returned = new Set<number>();
    for (; this.trace[this.traceReplayed]?.round <= round; this.traceReplayed++) {
      const { peer, up } = this.trace[this.traceReplayed];
      if (!up) this.tracedDown.add(peer);
      else if (this.tracedDown.delete(peer)) returned.add(peer);
    }
    return returned;
  }
}
