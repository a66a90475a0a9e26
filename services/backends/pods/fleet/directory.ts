import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlRpc } from '../control/control-rpc.js';
import { HEARTBEAT_MS, type Heartbeat } from '../control/messages.js';

const SILENT_BEATS = 8000 / HEARTBEAT_MS;
const POLL_MS = 20;

interface Listing {
  readonly heartbeat: Heartbeat;
  missedBeats: number;
  /** Killed on purpose, though it may be heard a little longer. */
  condemned: boolean;
}

/** Which incarnation of each pod is alive, as its heartbeats tell. */
export class Directory {
  private readonly listings = new Map<number, Listing>();

  constructor(rpc: ControlRpc, build: string) {
    rpc.onHeartbeat((heartbeat) => heartbeat.build === build && this.hear(heartbeat));
    // Ticks and not time, and only while connected: neither a stall here nor an outage of NATS kills a pod.
    const ticker = setInterval(() => {
      for (const listing of this.listings.values())
        listing.missedBeats = rpc.bus.connected ? listing.missedBeats + 1 : 0;
    }, HEARTBEAT_MS);
    void rpc.bus.connection.closed().then(() => clearInterval(ticker));
  }

  alive(pod: number): Heartbeat | undefined {
    const listing = this.listings.get(pod);
    return listing && listing.missedBeats < SILENT_BEATS && !listing.condemned ? listing.heartbeat : undefined;
  }

  condemn(pod: number): void {
    const listing = this.listings.get(pod);
    if (listing) listing.condemned = true;
  }

  /** Waits for a fresh heartbeat from each of these pods, and returns those that gave none in time. */
  async awaitPods(pods: readonly number[], withinMs: number, signal: AbortSignal | undefined): Promise<number[]> {
    const untilMs = performance.now() + withinMs;
    const isMissing = (pod: number): boolean => !this.alive(pod) || (this.listings.get(pod) as Listing).missedBeats > 2;
    while (pods.some(isMissing) && performance.now() < untilMs) await sleep(POLL_MS, undefined, { signal });
    return pods.filter(isMissing);
  }

  private hear(heartbeat: Heartbeat): void {
    const listing = this.listings.get(heartbeat.pod);
    if (listing?.heartbeat.incarnation === heartbeat.incarnation) {
      listing.missedBeats = 0;
    } else if (
      !listing ||
      heartbeat.startedAtMs > listing.heartbeat.startedAtMs ||
      listing.missedBeats >= SILENT_BEATS
    ) {
      // A pod that was deleted by force can outlive the start of its replacement, which then wins.
      this.listings.set(heartbeat.pod, { heartbeat, missedBeats: 0, condemned: false });
    }
  }
}
