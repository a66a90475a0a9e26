import { createContext, Script } from 'node:vm';

/** Less than the silence after which a pod counts as dead, so that a stuck plug-in is not taken for churn. */
const STRETCH_SECONDS = 5;

/** Runs a stretch of peers' code, which may never return. */
export type Guard = <T>(stretch: () => T) => T;

export const unguarded: Guard = (stretch) => stretch();

/** Breaks off a stretch that takes too long. Each call costs a thread, so only a process with plug-ins pays. */
export function guardFor(pluginPaths: readonly string[]): Guard {
  if (pluginPaths.length === 0) return unguarded;
  return guardWithin(STRETCH_SECONDS, `timed out: a plug-in did not return within ${STRETCH_SECONDS} s`);
}

export function guardWithin(seconds: number, complaint: string): Guard {
  const script = new Script('stretch()');
  const context = createContext();
  return (stretch) => {
    context.stretch = stretch;
    try {
      return script.runInContext(context, { timeout: Math.ceil(1000 * seconds), displayErrors: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException | null)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new Error(complaint);
    } finally {
      // It would keep a run's peers in memory after the run.
      context.stretch = undefined;
    }
  };
}
