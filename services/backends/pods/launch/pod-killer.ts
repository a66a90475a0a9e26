export interface PodKiller {
  /** Ends a peer pod without warning. Its replacement starts by itself. */
  kill(pod: number): Promise<void>;
}
