import { revealedProfile } from '../host/reveal.js';
import type { Experiment } from '../scenario/schema.js';
import { CentralServer } from './central-server.js';
import { type Task, Yardsticks } from './yardsticks.js';

/**
 * The central server's memory. It keeps the profile of every user who has ever been online, as much of it as was
 * revealed when the user was last there, since peers too go on using the profiles of those who left.
 */
export class Witness {
  /** With every user seen and every rating revealed. */
  readonly complete: Yardsticks;
  /** By user, the round whose profile the server has; 0 for one that it has never seen. */
  private readonly seenAsOf: Uint32Array;
  private readonly wholeFrom: number;
  private current: Yardsticks | undefined;

  constructor(
    private readonly experiment: Experiment,
    private readonly task: Task,
  ) {
    const { train } = task.dataset;
    const server = new CentralServer(train, task.recommender.measure, experiment.protocol.k);
    this.complete = new Yardsticks(server, new Array(train.length).fill(true), task);
    this.seenAsOf = new Uint32Array(train.length);
    this.wholeFrom = Math.max(1, experiment.data.revealRounds);
  }

  see(round: number, peers: readonly number[]): void {
    const asOf = Math.min(round, this.wholeFrom);
    for (const peer of peers) {
      if (peer >= this.seenAsOf.length || this.seenAsOf[peer] === asOf) continue;
      this.seenAsOf[peer] = asOf;
      this.current = undefined;
    }
  }

  /** The same object for as long as the server has learnt nothing new. */
  get yardsticks(): Yardsticks {
    this.current ??= this.recollect();
    return this.current;
  }

  private recollect(): Yardsticks {
    const { seenAsOf, wholeFrom, complete, task } = this;
    if (seenAsOf.every((round) => round === wholeFrom)) return complete;
    const seen = Array.from(seenAsOf, (round) => round > 0);
    if (seenAsOf.every((round) => round === 0 || round === wholeFrom))
      return new Yardsticks(complete.server, seen, task);
    const reveal = { seed: this.experiment.seed, revealRounds: wholeFrom };
    const profiles = task.dataset.train.map((whole, user) => revealedProfile(whole, seenAsOf[user], reveal));
    return new Yardsticks(new CentralServer(profiles, task.recommender.measure, complete.server.k), seen, task);
  }
}
