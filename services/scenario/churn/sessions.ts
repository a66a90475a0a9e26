import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { Experiment } from '../schema.js';
import { Weibull } from './weibull.js';

type SessionSettings = NonNullable<Experiment['churn']['sessions']>;

export interface SessionChange {
  readonly at: number;
  readonly peer: number;
  readonly up: boolean;
}

interface Session {
  readonly random: Random;
  up: boolean;
  endsAt: number;
}

/** Each peer's own up and down times. They run in continuous time, so their means are exactly those asked for. */
export class Sessions {
  private readonly upTime: Weibull;
  private readonly downTime: Weibull;
  private readonly sessions: Session[];
  private readonly untilRound: number;

  constructor(settings: SessionSettings, population: number, seed: number) {
    const { meanUpRounds, meanDownRounds } = settings;
    const shape = settings.distribution === 'exponential' ? 1 : settings.shape;
    this.upTime = new Weibull(shape, meanUpRounds);
    this.downTime = new Weibull(shape, meanDownRounds);
    this.untilRound = settings.untilRound ?? Infinity;
    this.sessions = range(population).map((peer) => {
      const random = new Random(seed, 'sessions', peer);
      const up = random.next() < meanUpRounds / (meanUpRounds + meanDownRounds);
      return { random, up, endsAt: 1 + (up ? this.upTime : this.downTime).remainder(random) };
    });
  }

  startsUp(peer: number): boolean {
    return this.sessions[peer].up;
  }

  /** Moves every peer on past the times that are due, and returns the changes, each peer's in order. */
  advance(isDue: (at: number) => boolean): SessionChange[] {
    const changes: SessionChange[] = [];
    for (const [peer, session] of this.sessions.entries()) {
      while (isDue(Math.min(session.endsAt, this.untilRound)) && !(session.up && session.endsAt >= this.untilRound)) {
        session.up = !session.up;
        changes.push({ at: Math.min(session.endsAt, this.untilRound), peer, up: session.up });
        session.endsAt += (session.up ? this.upTime : this.downTime).duration(session.random);
      }
    }
    return changes;
  }
}
