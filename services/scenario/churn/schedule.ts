import type { TraceEvent } from '../../data/inputs.js';
import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { Experiment } from '../schema.js';
import { secondOf } from '../times.js';
import { Sessions } from './sessions.js';

export type EventKind = 'pod-kill' | 'pod-return' | 'mass-exit' | 'mass-return' | 'flash-crowd' | 'partition' | 'heal';

export interface ChurnEvent {
  /** The first round that it affects. */
  round: number;
  /** On clocks, for a planned event: the time since the start. */
  second?: number;
  kind: EventKind;
  /** False for a pod that died without the experiment asking. */
  planned: boolean;
  peers: number;
  pods: number[];
  /** For an unplanned pod kill: words that complete "the pod …", and how long its peers were to stay offline. */
  cause?: string;
  downtimeRounds?: number;
}

/** One moment of the plan. */
export interface Shift {
  /** In rounds, where round 1 starts at 1. */
  readonly at: number;
  /** Those whose `isUp` may have changed. */
  readonly peers: readonly number[];
  readonly event?: ChurnEvent;
}

export interface PlannedKill {
  readonly at: number;
  readonly downtimeRounds: number;
}

interface Step {
  readonly at: number;
  take(): Omit<Shift, 'at'>;
}

/** The seeded plan of who is down and who is cut off, pods aside. It only moves forward in time. */
export class Schedule {
  /** Each peer's side while the network is split; else empty. */
  sides: readonly number[] = [];
  private readonly everyone: readonly number[];
  private readonly sessions: Sessions | undefined;
  /** How many exits, crowds, sessions and traces keep each peer away. */
  private readonly absences: Uint16Array;
  private readonly tracedDown = new Set<number>();
  private traceReplayed = 0;
  /** The places in the settings of the partitions that have not healed. */
  private readonly cuts = new Set<number>();
  /** Exits, crowds and partitions that are yet to come. */
  private steps: Step[];

  constructor(
    private readonly experiment: Experiment,
    private readonly trace: readonly TraceEvent[],
    population: number,
  ) {
    const { churn, seed } = experiment;
    this.everyone = range(population);
    this.sessions = churn.sessions ? new Sessions(churn.sessions, population, seed) : undefined;
    this.absences = Uint16Array.from(this.everyone, (peer) => (this.sessions?.startsUp(peer) === false ? 1 : 0));
    // A peer whose first event brings it up was down until then.
    const firstStates = new Map(trace.toReversed().map(({ peer, up }) => [peer, up]));
    for (const [peer, up] of firstStates) if (up) this.replay({ peer, up: false });
    this.steps = [...this.exits(), ...this.crowds(), ...this.partitions()];
  }

  isUp(peer: number): boolean {
    return this.absences[peer] === 0;
  }

  /** The pods that die in a round, or before it. The seed picks among the pods that it has not killed. */
  killsIn(round: number, killedByPlan: ReadonlySet<number>): Map<number, PlannedKill> {
    const { churn, seed, pods } = this.experiment;
    const victims = new Map<number, PlannedKill>();
    for (const [index, kill] of churn.kills.entries()) {
      if (Math.floor(kill.round) !== round) continue;
      const spared = range(pods).filter((pod) => !killedByPlan.has(pod) && !victims.has(pod));
      const chosen = Array.isArray(kill.pods) ? kill.pods : new Random(seed, 'kills', index).sample(spared, kill.pods);
      for (const pod of chosen)
        victims.set(pod, { at: kill.round, downtimeRounds: kill.downtimeRounds ?? churn.downtimeRounds });
    }
    return victims;
  }

  /** Moves on through the times that are due. Each shift has taken effect when it is yielded, and no later one has. */
  *advance(isDue: (at: number) => boolean): Generator<Shift> {
    const due = this.steps.filter(({ at }) => isDue(at));
    this.steps = this.steps.filter(({ at }) => !isDue(at));
    while (this.traceReplayed < this.trace.length && isDue(this.trace[this.traceReplayed].round)) {
      const event = this.trace[this.traceReplayed++];
      due.push({ at: event.round, take: () => this.replay(event) });
    }
    for (const { at, peer, up } of this.sessions?.advance(isDue) ?? []) {
      due.push({ at, take: () => this.move([peer], up) });
    }
    for (const { at, take } of due.sort((a, b) => a.at - b.at)) yield { at, ...take() };
  }

  private move(peers: readonly number[], up: boolean): Omit<Shift, 'at'> {
    for (const peer of peers) this.absences[peer] += up ? -1 : 1;
    return { peers };
  }

  private replay({ peer, up }: Omit<TraceEvent, 'round'>): Omit<Shift, 'at'> {
    if (up !== this.tracedDown.has(peer)) return { peers: [] };
    if (up) this.tracedDown.delete(peer);
    else this.tracedDown.add(peer);
    return this.move([peer], up);
  }

  private pick(component: string, index: number, share: number): number[] {
    const count = Math.round(share * this.everyone.length);
    return new Random(this.experiment.seed, component, index).sample(this.everyone, count);
  }

  private eventAt(at: number, kind: EventKind, peers: number): ChurnEvent {
    return { round: Math.floor(at), ...secondOf(at, this.experiment), kind, planned: true, peers, pods: [] };
  }

  private massMove(at: number, kind: EventKind, chosen: () => number[]): Step {
    const take = (): Omit<Shift, 'at'> => {
      const peers = chosen();
      return { ...this.move(peers, kind !== 'mass-exit'), event: this.eventAt(at, kind, peers.length) };
    };
    return { at, take };
  }

  private exits(): Step[] {
    return this.experiment.churn.exits.flatMap(({ round, share, downtimeRounds }, index) => {
      const chosen = (): number[] => this.pick('exits', index, share);
      return [
        this.massMove(round, 'mass-exit', chosen),
        this.massMove(round + (downtimeRounds ?? Infinity), 'mass-return', chosen),
      ];
    });
  }

  private crowds(): Step[] {
    let shares = 0;
    return this.experiment.churn.crowds.map(({ round, share }) => {
      // One shuffle serves all crowds, so that no peer is in two.
      const peers = this.pick('crowds', 0, shares + share).slice(Math.round(shares * this.everyone.length));
      shares += share;
      this.move(peers, false);
      return this.massMove(round, 'flash-crowd', () => peers);
    });
  }

  private partitions(): Step[] {
    return this.experiment.network.partitions.flatMap(({ round, rounds, share }, index) =>
      (['partition', 'heal'] as const).map((kind) => {
        const at = kind === 'heal' ? round + rounds : round;
        const take = (): Omit<Shift, 'at'> => {
          if (kind === 'heal') this.cuts.delete(index);
          else this.cuts.add(index);
          this.sides = this.cuts.size === 0 ? [] : this.sidesOfCuts();
          return { peers: [], event: this.eventAt(at, kind, Math.round(share * this.everyone.length)) };
        };
        return { at, take };
      }),
    );
  }

  /** Overlapping partitions cut the network into more than two sides. */
  private sidesOfCuts(): number[] {
    const sides = this.everyone.map(() => 0);
    let highestSide = 0;
    for (const index of this.cuts) {
      const newSideOf = new Map<number, number>();
      for (const peer of this.pick('partitions', index, this.experiment.network.partitions[index].share)) {
        const side = newSideOf.get(sides[peer]) ?? ++highestSide;
        newSideOf.set(sides[peer], side);
        sides[peer] = side;
      }
    }
    return sides;
  }
}
