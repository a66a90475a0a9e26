import { setImmediate as nextTurn } from 'node:timers/promises';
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
    await nextTurn();
    if (this.strayFault) throw this.strayFault.error;
    return reply;
  }

  private async carryOut(run: string, { load, step, settle, ask }: Command): Promise<Reply> {
    if (load) {
      this.session?.close();
      this.strayFault = undefined;
      this.session = new Session(run, load, this.context);
      return {};
    }
    const { session } = this;
    if (session?.run !== run) throw new Error('this pod was given another run');
    if (step) return { activity: await session.step(step) };
    if (settle) return { activity: await session.settle() };
    return ask ? { answers: await session.ask(ask.questions) } : { report: session.endRound() };
  }
}
