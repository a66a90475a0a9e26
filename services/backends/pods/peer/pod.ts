import { sleep } from '../../../foundation/clock.js';
import type { Command, Reply } from '../control/messages.js';
import { type PodContext, Session } from './session.js';

/** Carries out the orchestrator's commands on the partition that was loaded last. */
export class Pod {
  session: Session | undefined;
  private strayFault: { error: unknown } | undefined;

  constructor(private readonly context: PodContext) {}

  /** What a plug-in throws outside its calls, as from a promise, fails the run and not the pod. */
  blame(error: unknown): void {
    if (this.session === undefined) throw error;
    this.strayFault ??= { error };
  }

  async obey(run: string, command: Command): Promise<Reply> {
    const reply = await this.carryOut(run, command);
    await sleep(this.context.clock, 0);
    if (this.strayFault) throw this.strayFault.error;
    return reply;
  }

  private async carryOut(
    run: string,
    { load, step, settle, ask, attach, release, wind, collect }: Command,
  ): Promise<Reply> {
    if (load || (release && this.session?.run === run)) await this.vacate();
    if (load) this.session = new Session(run, load, this.context);
    if (load || release) return {};
    const session = this.session?.run === run ? this.session : undefined;
    if (attach) return { standing: session?.standing };
    if (session === undefined) throw new Error('this pod was given another run');
    if (step) return { activity: await session.step(step) };
    if (wind) return { standing: session.wind(wind) };
    if (collect) return session.collect(collect.round);
    if (settle) return { activity: await session.settle() };
    return ask ? { answers: { each: await session.ask(ask.questions) } } : { report: session.endRound() };
  }

  private async vacate(): Promise<void> {
    if (this.session === undefined) return;
    this.session.close();
    // What the peers left behind may still throw, and is no fault of the next run.
    await sleep(this.context.clock, 0);
    this.session = undefined;
    this.strayFault = undefined;
    this.context.memory.reclaim();
  }
}
