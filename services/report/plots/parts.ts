import { provenance } from '../context.js';
import { type Group, runsOf, wholeEstimate } from '../groups.js';
import { counterNames, countOf } from '../metrics.js';
import type { Figure } from '../report.js';
import { ratingBands } from '../tables/breakdown.js';
import { type Axis, linePlot } from './lines.js';
import { topicFigures, topicsOf } from './quality.js';
import { timelineOf } from './time.js';

const MAX_PLOTTED_COUNTERS = 6;
const LEAST_PLOTTED_PEERS = 5;
const RATINGS_AXIS: Axis = { title: 'Training ratings of a user (log scale)', log: true, format: '~r' };

export function byRatingsFigures(groups: readonly Group[]): Figure[] {
  const caption = `Each mark is a row of the table, at its band's middle, if every seed has ${LEAST_PLOTTED_PEERS} peers in it.`;
  const judged = topicsOf(groups).filter(({ metrics }) => metrics.length > 1);
  return judged.flatMap((topic) =>
    topicFigures(
      { name: `${topic.name}-by-ratings`, title: `${topic.title} by a user's ratings`, caption, x: RATINGS_AXIS },
      topic,
      groups,
      (group, measure) => ({
        label: group.legend,
        points: ratingBands(group).flatMap(({ bySeed }) => {
          const filled = bySeed.filter(({ evaluatedPeers }) => (evaluatedPeers ?? 0) >= LEAST_PLOTTED_PEERS);
          const y = filled.length === group.runs.length && wholeEstimate(filled.map(measure));
          return y ? [{ x: (bySeed[0].minRatings + bySeed[0].maxRatings) / 2, y }] : [];
        }),
      }),
    ),
  );
}

/** Files are numbered, since a plug-in chooses the names. */
export function counterFigures(all: readonly Group[]): Figure[] {
  return counterNames(runsOf(all))
    .slice(0, MAX_PLOTTED_COUNTERS)
    .map((name, at) => {
      const groups = all.filter(({ runs }) => counterNames(runs).includes(name));
      const { x, moments, lineFor } = timelineOf(groups);
      const lines = all.map((group) =>
        lineFor(group, (round) => (groups.includes(group) ? countOf(round, name) : null)),
      );
      const subtitle = provenance(groups);
      const y = { title: 'Count in the round' };
      return {
        name: `counter-${at + 1}`,
        caption: `What all peers together counted as "${name}".`,
        spec: linePlot({ title: `Counter: ${name}`, subtitle, x, y, lines, moments }),
      };
    });
}
