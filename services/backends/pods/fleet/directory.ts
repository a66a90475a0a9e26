import type { Cancel } from '../../../foundation/clock.js';
import type { ControlRpc } from '../control/control-rpc.js';
import { HEARTBEAT_MS, type Heartbeat } from '../control/messages.js';

export const SILENCE_MS = 8000;
const SILENT_BEATS = SILENCE_MS / HEARTBEAT_MS;
const FRESH_BEATS = 2;

interface Listing {
  readonly heartbeat: Heartbeat;
  missedBeats: number;
  /** Killed on purpose, though it may be heard a little longer. */
  condemned: boolean;
}

/** Which incarnation of each pod is alive, as its heartbeats tell. */
export class Directory {
  private readonly listings = new Map<number, Listing>();
  private cancelTick: Cancel | undefined;

  constructor(
    private readonly rpc: ControlRpc,
    readonly build: string,
    /** Hears what became of a pod, as words that complete "the pod …". */
    private readonly onChange: (pod: number, change: string) => void = () => {},
  ) {
    rpc.onHeartbeat((heartbeat) => this.hear(heartbeat));
    this.tick();
  }

  /** Null while no pod is heard. */
  get leastMemoryBytes(): number | null {
    const limits = [...this.listings.keys()].flatMap((pod) => this.alive(pod)?.memoryBytes ?? []);
    return limits.length > 0 ? Math.min(...limits) : null;
  }

  /** A pod of another build counts as absent. */
  alive(pod: number): Heartbeat | undefined {
    const heartbeat = this.heard(pod);
    return heartbeat?.build === this.build ? heartbeat : undefined;
  }

  heard(pod: number): Heartbeat | undefined {
    const listing = this.listings.get(pod);
    return listing && listing.missedBeats < SILENT_BEATS && !listing.condemned ? listing.heartbeat : undefined;
  }

  /** Alive, and not about to be given up. */
  isReady(pod: number): boolean {
    return this.alive(pod) !== undefined && (this.listings.get(pod) as Listing).missedBeats <= FRESH_BEATS;
  }

  condemn(pod: number): void {
    const listing = this.listings.get(pod);
    if (listing) listing.condemned = true;
  }

  close(): void {
    this.cancelTick?.();
  }

  /** Ticks and not time, and only while connected: neither a stall here nor an outage of NATS kills a pod. */
  private tick(): void {
    const { transport, clock } = this.rpc;
    for (const [pod, listing] of this.listings) {
      if (transport.isConnected) listing.missedBeats++;
      else if (listing.missedBeats < SILENT_BEATS) listing.missedBeats = 0;
      if (transport.isConnected && listing.missedBeats === SILENT_BEATS) this.onChange(pod, 'fell silent');
    }
    this.cancelTick = clock.after(HEARTBEAT_MS, () => this.tick());
  }

  private hear(heartbeat: Heartbeat): void {
    const listing = this.listings.get(heartbeat.pod);
    const wasSilent = listing === undefined || listing.missedBeats >= SILENT_BEATS;
    if (listing?.heartbeat.incarnation === heartbeat.incarnation) {
      listing.missedBeats = 0;
      if (wasSilent) this.onChange(heartbeat.pod, 'is heard again');
    } else if (wasSilent || heartbeat.startedAtMs > listing.heartbeat.startedAtMs) {
      // A pod that was deleted by force can outlive the start of its replacement, which then wins.
      this.listings.set(heartbeat.pod, { heartbeat, missedBeats: 0, condemned: false });
      this.onChange(heartbeat.pod, listing ? 'was replaced' : 'is heard');
    }
  }
}
