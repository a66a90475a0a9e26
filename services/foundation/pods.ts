export const MAX_PODS = 500;

/** A peer pod's number, with which its name ends. */
export function ordinalOf(podName: string): number {
  return Number(podName.split('-').at(-1));
}

export interface Placement {
  readonly pods: number;
  /** By peer. */
  readonly podOf: readonly number[];
}

/** Peers that were not planned for, such as guests, take the pods in turn. */
export function podOfPeer({ pods, podOf }: Placement, peer: number): number {
  return peer < podOf.length ? podOf[peer] : peer % pods;
}
