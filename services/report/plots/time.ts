import type { Result } from '../../run/result.js';
import { type Group, type RoundFigure, runsOf } from '../groups.js';
import { isOnClocks, secondAt } from '../network.js';
import { eventName } from '../tables/events.js';
import { type Axis, type Line, type LinePlot, lineOf } from './lines.js';

export const ROUND_AXIS: Axis = { title: 'Round', format: 'd' };
const SECOND_AXIS: Axis = { title: 'Seconds since the start', format: '~r' };

/** How a plot runs over time. */
export interface Timeline extends Pick<LinePlot, 'x' | 'moments'> {
  /** For the end of a caption. */
  readonly remark: string;
  lineFor(group: Group, measure: RoundFigure): Line;
}

/** In seconds if every run was on clocks, and else in rounds. */
export function timelineOf(groups: readonly Group[]): Timeline {
  const inSeconds = runsOf(groups).every(isOnClocks);
  const timeAt = (run: Result, round: number): number => (inSeconds ? (secondAt(run, round) as number) : round);
  const names = new Map<number, Set<string>>();
  for (const run of runsOf(groups)) {
    for (const event of run.events) {
      const x = inSeconds ? (event.second ?? timeAt(run, event.round - 1)) : event.round;
      names.set(x, (names.get(x) ?? new Set<string>()).add(eventName(event)));
    }
  }
  return {
    x: inSeconds ? SECOND_AXIS : ROUND_AXIS,
    moments: [...names].map(([x, kinds]) => ({ x, label: [...kinds].join(', ') })),
    remark:
      names.size === 0
        ? ''
        : ` Vertical lines mark ${inSeconds ? 'events' : 'the first round that each event affects'}.`,
    lineFor: (group, measure) => lineOf(group, measure, ({ round }) => timeAt(group.runs[0], round)),
  };
}
