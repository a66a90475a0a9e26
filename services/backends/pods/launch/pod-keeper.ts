import type { Heartbeat } from '../control/messages.js';

export interface Death {
  /** Completes "the pod …". */
  readonly cause: string;
  readonly isOutOfMemory: boolean;
}

/** What starts and replaces the peer pods: Kubernetes, or the process that forks them. */
export interface PodKeeper {
  /** What a user can change to give the pods more memory. */
  readonly memoryAdvice: string;
  /** Ends a peer pod without warning. Its replacement starts by itself. */
  kill(pod: number): Promise<void>;
  /** Undefined if, as far as the keeper knows, that incarnation still runs. */
  deathOf(incarnation: Heartbeat): Promise<Death | undefined>;
  /** Completes "the pod …" for one that is not heard; undefined if the keeper sees nothing wrong. */
  whyAbsent(pod: number): Promise<string | undefined>;
}

const MAX_QUOTED_CHARACTERS = 300;

/** From how a process ended, such as "code 1", and the last that it printed. */
export function deathByExit(ending: string, output: string): Death {
  if (/heap out of memory|\bOOM(ErrorHandler|Killed)|FatalProcessOutOfMemory/.test(`${ending} ${output}`)) {
    return { cause: `ran out of memory (${ending})`, isOutOfMemory: true };
  }
  // The pod's own log is JSON, and what is left is a plug-in's or Node's.
  const lines = output.split('\n').filter((line) => /^[^\s{]/.test(line));
  const said = lines.findLast((line) => /error|plug-in/i.test(line))?.slice(0, MAX_QUOTED_CHARACTERS);
  return { cause: `exited with ${ending}${said ? `: ${said}` : ''}`, isOutOfMemory: false };
}
