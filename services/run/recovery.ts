import type { ChurnEvent } from '../scenario/churn/schedule.js';
import type { Experiment } from '../scenario/schema.js';
import type { RecordedEvent, Recovery, Round } from './result.js';

/** Recall is steady if, over at least this many rounds, it spreads and climbs by no more than these shares of itself. */
const STEADY = { rounds: 3, spread: 0.05, climb: 0.02 };
/** Recall is back when a tenth of the loss is left, but a shortfall counts from 2% of the level, and always from 5%. */
const SHORTFALL = { ofLoss: 0.1, least: 0.02, most: 0.05 };
const SMOOTHED_READINGS = 3;

const UNKNOWN = { recallBefore: null, lowestRecall: null, repair: null };

type Measured = Pick<Round, 'round' | 'recall' | 'messages'>;
type Reading = Pick<Round, 'round'> & { recall: number };

/** An event that strikes the network, as opposed to the return or heal that undoes one. */
interface Blow {
  readonly event: ChurnEvent;
  /** The round from which its peers are back and connected; Infinity if the run never saw that. */
  readonly endsAt: number;
  /** The recall to get back to. */
  readonly level: number | null;
}

/** Judges each event by the rules under "Recovery" in docs/results.md. The events are in order of time. */
export function withRecovery(
  events: readonly ChurnEvent[],
  rounds: readonly Measured[],
  experiment: Pick<Experiment, 'churn' | 'network' | 'schedule' | 'roundSeconds'>,
): RecordedEvent[] {
  const history = new History(events, rounds, experiment.schedule === 'clocks' ? experiment.roundSeconds : undefined);
  const causes = new Map<ChurnEvent, Blow>();
  for (const event of events) {
    if (causes.has(event)) continue;
    const undoings = undoingsOf(event, events, experiment, (later) => !causes.has(later));
    const blow = history.addBlow(event, undoings.endsAt);
    for (const related of [event, ...undoings.events]) causes.set(related, blow);
  }
  return events.map((event) => ({ ...event, ...history.judge(event, causes.get(event) as Blow) }));
}

/** The returns or the heal that belong to an event, and the round by which they have undone all of it. */
function undoingsOf(
  event: ChurnEvent,
  events: readonly ChurnEvent[],
  { churn, network }: Pick<Experiment, 'churn' | 'network'>,
  isUnclaimed: (event: ChurnEvent) => boolean,
): { events: ChurnEvent[]; endsAt: number } {
  const { kind, round } = event;
  const later = events.slice(events.indexOf(event) + 1);
  if (kind === 'pod-kill') {
    const returns = event.pods.map((pod) => later.find((it) => it.kind === 'pod-return' && it.pods.includes(pod)));
    const endsAt = Math.max(...returns.map((it) => it?.round ?? Infinity));
    return { events: returns.flatMap((it) => (it && isUnclaimed(it) ? it : [])), endsAt };
  }
  if (kind !== 'mass-exit' && kind !== 'partition') return { events: [], endsAt: round };
  // Events of one kind and round are recorded in order of time, and then of their settings.
  const place = events.filter((it) => it.kind === kind && it.round === round).indexOf(event);
  const inRound = <Planned extends { round: number }>(planned: readonly Planned[]): Planned[] =>
    planned.filter((it) => Math.floor(it.round) === round).sort((a, b) => a.round - b.round);
  const [undoneBy, ends] =
    kind === 'mass-exit'
      ? ['mass-return', inRound(churn.exits).map((exit) => exit.round + (exit.downtimeRounds ?? Infinity))]
      : ['heal', inRound(network.partitions).map((partition) => partition.round + partition.rounds)];
  const endsAt = Math.floor(ends[place] ?? Infinity);
  const undoing = later.find(
    (it) => it.kind === undoneBy && it.round === endsAt && it.peers === event.peers && isUnclaimed(it),
  );
  return undoing ? { events: [undoing], endsAt } : { events: [], endsAt: Infinity };
}

/** A run's recall over time, and the blows that it took. */
class History {
  private readonly readings: Reading[];
  private readonly blows: Blow[] = [];

  constructor(
    private readonly events: readonly ChurnEvent[],
    private readonly rounds: readonly Measured[],
    /** On clocks. */
    private readonly roundSeconds: number | undefined,
  ) {
    this.readings = rounds.flatMap(({ round, recall }) => (recall === null ? [] : { round, recall }));
  }

  /** One that strikes amid the effects of an earlier one must not be judged by the recall that is left. */
  addBlow(event: ChurnEvent, endsAt: number): Blow {
    const before = this.readings.filter(({ round }) => round < event.round);
    const isOverlapping = this.blows.some((earlier) => earlier.endsAt >= event.round && earlier.endsAt < Infinity);
    const calmSince = this.events.findLast(({ round }) => round < event.round)?.round ?? 0;
    const steady = isOverlapping ? null : steadyLevel(before.filter(({ round }) => round >= calmSince));
    const inherited = this.blows.at(-1)?.level ?? null;
    const level = steady ?? (inherited === null ? null : Math.max(inherited, before[before.length - 1].recall));
    this.blows.push({ event, endsAt, level });
    return this.blows[this.blows.length - 1];
  }

  judge(event: ChurnEvent, { event: cause, endsAt, level }: Blow): Omit<RecordedEvent, keyof ChurnEvent> {
    const unmeasured = (reason: string) => ({ ...UNKNOWN, recovery: 'not measured' as const, reason });
    if (this.readings.length === 0) return unmeasured('the run has no neighbour recall');
    if (level === null) return unmeasured('recall had no steady level before');
    const cuts = this.blows.filter((blow) => blow.endsAt < Infinity || blow.event.round >= cause.round);
    const isWhole = (round: number): boolean => cuts.every((cut) => round < cut.event.round || round >= cut.endsAt);
    const back = this.firstLasting(cause.round, level, (round) => round >= event.round && isWhole(round));
    // Across a partition, recall stays high on profiles that can no longer be reached: that is no repair.
    const isSplit = (round: number): boolean =>
      this.blows.some((blow) => blow.event.kind === 'partition' && round >= blow.event.round && round < blow.endsAt);
    const repaired =
      event === cause ? this.firstLasting(cause.round, level, (round) => round < endsAt && !isSplit(round)) : undefined;
    const since = this.readings.filter(({ round }) => round >= event.round && round <= (back ?? Infinity));
    const figures = {
      recallBefore: level,
      lowestRecall: since.length === 0 ? null : since.reduce((least, { recall }) => Math.min(least, recall), 1),
      repair: repaired === undefined ? null : this.costOf(event, repaired),
    };
    if (back !== undefined) return { ...figures, recovery: this.costOf(event, back), reason: null };
    const lost = (reason: string) => ({ ...figures, recovery: 'not recovered' as const, reason });
    if (endsAt === Infinity) return lost(cause.kind === 'partition' ? 'it never healed' : 'its peers never returned');
    if (!isWhole(this.rounds[this.rounds.length - 1].round)) return lost('another cut lasted to the end');
    const last = since.at(-1);
    if (last && last.recall < floorOf(level, figures.lowestRecall ?? level)) return lost('recall stayed lower');
    return { ...figures, recovery: 'not measured', reason: 'too few rounds were evaluated after it' };
  }

  /** The first eligible round from which recall is back in two readings or more, and until the next event or the end. */
  private firstLasting(from: number, level: number, isEligible: (round: number) => boolean): number | undefined {
    const eventRounds = this.events.map(({ round }) => round);
    let [lowest, nextEvent] = [level, 0];
    let spell: Reading[] = [];
    for (const reading of this.readings) {
      if (reading.round < from) continue;
      for (; eventRounds[nextEvent] <= reading.round; nextEvent++) {
        if (spell.length > 1) return spell[0].round;
        spell = [];
      }
      lowest = Math.min(lowest, reading.recall);
      spell.push(reading);
      // Under sessions recall is noisy, so one slightly low reading is no relapse.
      const latest = spell.slice(-SMOOTHED_READINGS);
      const smoothed = latest.reduce((sum, { recall }) => sum + recall, 0) / latest.length;
      const isBack = smoothed >= floorOf(level, lowest) && reading.recall >= (1 - SHORTFALL.most) * level;
      if (!isBack || !isEligible(reading.round)) spell = [];
    }
    return spell.length > 1 ? spell[0].round : undefined;
  }

  private costOf(event: ChurnEvent, round: number): Recovery {
    // An endless run keeps only its latest rounds.
    const sentBy = (end: number): number => this.rounds[end - this.rounds[0].round].messages;
    const messages = sentBy(round) - sentBy(event.round - 1);
    const rounds = round - event.round + 1;
    if (this.roundSeconds === undefined) return { rounds, messages };
    const seconds = round * this.roundSeconds - (event.second ?? (event.round - 1) * this.roundSeconds);
    return { rounds, seconds: Number(seconds.toFixed(3)), messages };
  }
}

/** The highest of the latest readings, if they are steady and above 0. */
function steadyLevel(readings: readonly Reading[]): number | null {
  const last = readings.at(-1);
  const first = last ? readings.findLastIndex(({ round }) => round <= last.round - STEADY.rounds + 1) : -1;
  if (!last || first < 0) return null;
  const recalls = readings.slice(first).map(({ recall }) => recall);
  const level = Math.max(...recalls);
  const isSteady =
    level - Math.min(...recalls) <= STEADY.spread * level && last.recall - recalls[0] <= STEADY.climb * level;
  return isSteady && level > 0 ? level : null;
}

function floorOf(level: number, lowest: number): number {
  const { ofLoss, least, most } = SHORTFALL;
  return level - Math.min(most * level, Math.max(least * level, ofLoss * (level - lowest)));
}
