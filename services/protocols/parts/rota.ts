/** Spreads a peer's exchanges over its partners, by remembering the latest ones. */
export class Rota {
  /** Least recent first. */
  private readonly recent: number[] = [];

  constructor(private readonly memory: number) {}

  /** The first candidate that has had no turn, else the one whose turn was longest ago. */
  next(candidates: readonly number[]): number | undefined {
    const { recent } = this;
    const partner = candidates.find((id) => !recent.includes(id)) ?? recent.find((id) => candidates.includes(id));
    if (partner === undefined) return undefined;
    const place = recent.indexOf(partner);
    if (place >= 0) recent.splice(place, 1);
    if (recent.push(partner) > this.memory) recent.shift();
    return partner;
  }
}
