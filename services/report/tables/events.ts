import type { RecordedEvent, Recovery } from '../../run/result.js';
import { distinct, MISSING, roughly, threePlaces, whole } from '../format.js';
import { FIRST_RELEASE, type Group, runsOf } from '../groups.js';
import { isOnClocks } from '../network.js';
import type { Chapter } from '../report.js';
import { type Column, meanColumn, pageOnly, pointColumns, tablesOf } from './columns.js';

const RECOVERED =
  'Recovered means that every peer cut off is back, and that neighbour recall stays at the steady level it had before the event. Without such a level it is not measured.';
const REPAIRED = 'Repair is how soon those who stayed had that level among themselves.';
const IN_SECONDS = 'Seconds run to the end of an evaluated round, so they are an upper bound.';
const RECOVERED_IN_FORMAT_1 = `For ${FIRST_RELEASE}, recovered only means that neighbour recall was within 0.05 of its best so far, which may have been low or still rising: do not quote it.`;

/** One event of an experiment, as it went in each seed. */
interface Row {
  readonly group: Group;
  readonly bySeed: RecordedEvent[];
}

export function eventName({ kind, planned }: RecordedEvent): string {
  return `${planned ? '' : 'unplanned '}${kind.replace('-', ' ')}`;
}

/** A planned event is the same in two seeds if it has the same place among its round's of its kind. No accident is. */
function rowsOf(group: Group): Row[] {
  const rows = new Map<string, Row>();
  for (const { events, experiment } of group.runs) {
    const earlier = new Map<string, number>();
    for (const event of events) {
      const slot = `${event.round} ${event.kind} ${event.planned ? 'planned' : experiment.seed}`;
      const place = earlier.get(slot) ?? 0;
      earlier.set(slot, place + 1);
      const row = rows.get(`${slot} ${place}`) ?? { group, bySeed: [] };
      rows.set(`${slot} ${place}`, row);
      row.bySeed.push(event);
    }
  }
  return [...rows.values()].sort((a, b) => a.bySeed[0].round - b.bySeed[0].round);
}

/** Pods differ in size, and the seed picks the pod. */
function peersText({ bySeed }: Row): string {
  const sizes = bySeed.map(({ peers }) => peers);
  return distinct([Math.min(...sizes), Math.max(...sizes)])
    .map(whole)
    .join('–');
}

function outcomeText({ bySeed }: Row): string {
  const outcomes = bySeed.map(({ recovery, reason }) =>
    typeof recovery === 'string' ? [recovery, reason ?? []].flat().join(': ') : 'recovered',
  );
  const kinds = distinct(outcomes);
  const share = (kind: string): string => `${outcomes.filter((each) => each === kind).length} of ${outcomes.length}`;
  return kinds.length === 1 ? kinds[0] : kinds.map((kind) => `${share(kind)} ${kind}`).join('; ');
}

function recoveryOf({ recovery }: RecordedEvent): Recovery | undefined {
  return typeof recovery === 'string' ? undefined : recovery;
}

export function eventChapter(groups: readonly Group[]): Chapter {
  const rows = groups.flatMap(rowsOf);
  const mean = (head: string, measure: (event: RecordedEvent) => number | null | undefined, format = roughly) =>
    meanColumn<Row>(head, format, ({ bySeed }) => bySeed.map(measure));
  const inRounds = (column: Column<Row>): Column<Row>[] =>
    runsOf(groups).every(isOnClocks) ? pageOnly(column) : [column];
  const columns: Column<Row>[] = [
    ...pointColumns<Row>(
      groups,
      ({ bySeed }) => bySeed.length,
      { head: 'Event', isKey: true, isText: true, cell: ({ bySeed }) => eventName(bySeed[0]) },
      { head: 'Round', isKey: true, cell: ({ bySeed }) => whole(bySeed[0].round) },
      { head: 'Second', isKey: true, cell: ({ bySeed }) => `${bySeed[0].second ?? MISSING}` },
      { head: 'Peers', isKey: true, cell: peersText },
    ),
    { head: 'Outcome', isText: true, cell: outcomeText },
    mean('Seconds taken', (event) => recoveryOf(event)?.seconds),
    ...inRounds(mean('Rounds taken', (event) => recoveryOf(event)?.rounds)),
    mean('Messages', (event) => recoveryOf(event)?.messages),
    mean('Seconds to repair', ({ repair }) => repair?.seconds),
    ...inRounds(mean('Rounds to repair', ({ repair }) => repair?.rounds)),
    ...pageOnly(
      mean('Messages to repair', ({ repair }) => repair?.messages),
      mean('Neighbour recall before', ({ recallBefore }) => recallBefore, threePlaces),
      mean('At its lowest', ({ lowestRecall }) => lowestRecall, threePlaces),
    ),
  ];
  const formats = runsOf(groups).flatMap(({ formatVersion, events }) => (events.length > 0 ? [formatVersion] : []));
  const definitions = [
    formats.some((format) => format > 1) && RECOVERED,
    rows.some(({ bySeed }) => bySeed.some(({ repair }) => repair)) && REPAIRED,
    runsOf(groups).some(isOnClocks) && IN_SECONDS,
    formats.includes(1) && RECOVERED_IN_FORMAT_1,
  ];
  return { title: 'Events', paragraphs: [definitions.filter(Boolean).join(' ')], tables: tablesOf(rows, columns, []) };
}
