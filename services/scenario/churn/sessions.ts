import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';
import type { Experiment } from '../schema.js';
import { Weibull } from './weibull.js';

type SessionSettings = NonNullable<Experiment['churn']['sessions']>;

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

  /** Moves a peer on to a round. `bounced` means that it is up, but was down since the round before. */
  advance(peer: number, round: number): 'up' | 'down' | 'bounced' {
    if (round >= this.untilRound) return 'up';
    const session = this.sessions[peer];
    const changed = session.endsAt <= round;
    while (session.endsAt <= round) {
      session.up = !session.up;
      session.endsAt += (session.up ? this.upTime : this.downTime).duration(session.random);
    }
    if (!session.up) return 'down';
    return changed ? 'bounced' : 'up';
  }
}
