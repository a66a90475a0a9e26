import type { RecordedEvent } from '../run/result.js';
import { estimate } from './estimate.js';
import { estimateText, whole } from './format.js';
import type { Group } from './groups.js';
import type { Chapter } from './report.js';

const DEFINITION = 'Recovered means that recall is back within 0.05 of its best before the event, and stays there.';

export function eventName({ kind, planned }: RecordedEvent): string {
  return `${planned ? '' : 'unplanned '}${kind.replace('-', ' ')}`;
}

/** A row for each event, over the seeds that had it. */
function eventRows({ runs }: Group): string[][] {
  const occurrences = new Map<string, RecordedEvent[]>();
  for (const event of runs.flatMap(({ events }) => events).sort((a, b) => a.round - b.round)) {
    const key = `${event.round} ${eventName(event)}`;
    occurrences.set(key, [...(occurrences.get(key) ?? []), event]);
  }
  return [...occurrences.values()].map((events) => {
    const recoveries = events.flatMap(({ recovery }) => (typeof recovery === 'string' ? [] : recovery));
    const [first] = events;
    const share = events.length === 1 ? 'recovered' : `recovered in ${recoveries.length} of ${events.length}`;
    return [
      eventName(first),
      whole(first.round),
      whole(events.reduce((sum, { peers }) => sum + peers, 0) / events.length),
      recoveries.length === 0 ? String(first.recovery) : share,
      estimateText(estimate(recoveries.map(({ rounds }) => rounds)), (value) => `${Number(value.toFixed(1))}`),
      estimateText(estimate(recoveries.map(({ messages }) => messages)), whole),
    ];
  });
}

export function eventChapters(groups: readonly Group[]): Chapter[] {
  const labelled = (label: string, cells: string[]): string[] => (groups.length > 1 ? [label, ...cells] : cells);
  const rows = groups.flatMap((group) => eventRows(group).map((cells) => labelled(group.label, cells)));
  const head = labelled('Point', ['Event', 'Round', 'Peers', 'Outcome', 'Rounds taken', 'Messages']);
  const numeric = ['Round', 'Peers', 'Rounds taken', 'Messages'].map((name) => head.indexOf(name));
  return rows.length === 0 ? [] : [{ title: 'Events', paragraphs: [DEFINITION], tables: [{ head, rows, numeric }] }];
}
