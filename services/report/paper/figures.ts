import { provenance } from '../context.js';
import { finalEstimate, type Group } from '../groups.js';
import { METRICS, type Metric, PREDICTION_ERROR } from '../metrics.js';
import { intervalPlot } from '../plots/intervals.js';
import { type Line, lineOf, linePlot } from '../plots/lines.js';
import { finalPlot, MAE_AXIS, RECALL_AXIS } from '../plots/quality.js';
import { ROUND_AXIS } from '../plots/time.js';
import { YARDSTICK_CAPTION, yardsticksOf } from '../plots/yardsticks.js';
import type { Figure } from '../report.js';
import { type PaperRuns, ttlOf } from './variants.js';

const { mae, precision, recall, reach, probed, inTop50 } = METRICS;
const ERROR_YARDSTICKS = PREDICTION_ERROR.slice(1);
const SHARE = { domain: [0, 1] as [number, number], format: '.0%' };

export function communityQualityFigures({ community, random, gnutella, wideGnutella }: PaperRuns): Figure[] {
  const spec = intervalPlot([community, random, wideGnutella, gnutella], {
    title: 'Figure 5.1: quality of the community',
    x: { title: "Neighbours that are in the peer's true top 50", ...SHARE },
    measures: { share: inTop50.measure },
  });
  const caption =
    'Of the neighbours that a peer has at the end, the share among the 50 most similar to it in the whole network; the mean over all peers.';
  return [{ name: 'figure-5-1', caption, spec }];
}

export function ttlFigures({ byTtl }: PaperRuns): Figure[] {
  const line = ({ label, measure }: Metric): Line => ({
    label,
    points: byTtl.flatMap((group) => {
      const y = finalEstimate(group, measure);
      return y ? [{ x: ttlOf(group), y }] : [];
    }),
  });
  const spec = linePlot({
    title: 'Figure 5.2: top-10 search against TTL',
    subtitle: provenance(byTtl),
    x: { title: 'TTL (hops)', format: 'd' },
    y: { title: 'Share', ...SHARE },
    lines: [precision, recall, reach].map(line),
  });
  const caption =
    'One search on the static overlay, against the exact top 10. Reach is the share of peers visited. Where the lines coincide, a search finds true neighbours only in proportion to the peers it visits.';
  const fewer = byTtl.filter(({ leftOut }) => leftOut.length > 0);
  const counts = fewer.length > 0 ? ` Over fewer seeds: ${fewer.map(({ legend }) => legend).join(', ')}.` : '';
  return [{ name: 'figure-5-2', caption: caption + counts, spec }];
}

export function errorFigures({ community, gnutella, wideGnutella }: PaperRuns): Figure[] {
  const adapting = lineOf(community, mae.measure);
  const level = (group: Group): Line => {
    const y = finalEstimate(group, mae.measure);
    return { label: group.legend, points: y ? adapting.points.map(({ x }) => ({ x, y })) : [] };
  };
  const spec = linePlot({
    title: 'Figure 5.3: error against searches made',
    subtitle: provenance([community, gnutella, wideGnutella]),
    x: { ...ROUND_AXIS, title: 'Searches by each peer' },
    y: MAE_AXIS,
    lines: [adapting, level(gnutella), level(wideGnutella)],
    yardsticks: yardsticksOf(ERROR_YARDSTICKS, (measure) => [lineOf(community, measure)]),
  });
  const caption = `Gnutella's overlay never changes, so its one measured search is drawn level. ${YARDSTICK_CAPTION}`;
  return [{ name: 'figure-5-3', caption, spec }];
}

export function tenPercentFigures({ community, random }: PaperRuns): Figure[] {
  const groups = [community, random];
  const against = (title: string, { measure }: Metric, y: typeof MAE_AXIS, isError: boolean): Figure['spec'] =>
    linePlot({
      title,
      subtitle: provenance(groups),
      x: { title: 'Peers compared with so far (probed)', ...SHARE },
      y,
      lines: groups.map((group) => lineOf(group, measure, probed.measure)),
      yardsticks: yardsticksOf(isError ? ERROR_YARDSTICKS : [], (of) =>
        groups.map((group) => lineOf(group, of, probed.measure)),
      ),
    });
  return [
    {
      name: 'probed-mae',
      caption: `The share of peers probed adds up from round to round. ${YARDSTICK_CAPTION}`,
      spec: against('Error against peers probed', mae, MAE_AXIS, true),
    },
    {
      name: 'probed-recall',
      caption: 'Blind search lies on the diagonal. The height above it is what adapting the overlay gains.',
      spec: against('Neighbours found against peers probed', recall, RECALL_AXIS, false),
    },
  ];
}

export function accumulationFigures({ accumulating }: PaperRuns): Figure[] {
  const { revealRounds } = accumulating.runs[0].experiment.data;
  const byShare = ({ label, points }: Line): Line => ({
    label,
    points: points.map((point) => ({ ...point, x: point.x / revealRounds })),
  });
  const spec = linePlot({
    title: 'Error as ratings accumulate',
    subtitle: provenance([accumulating]),
    x: { title: 'Training ratings given so far', ...SHARE },
    y: MAE_AXIS,
    lines: [byShare(lineOf(accumulating, mae.measure))],
    yardsticks: yardsticksOf(ERROR_YARDSTICKS, (measure) => [byShare(lineOf(accumulating, measure))]),
  });
  return [
    { name: 'accumulation', caption: `Each round reveals more of every user's ratings. ${YARDSTICK_CAPTION}`, spec },
  ];
}

export function plainFormulaFigures({ plainPearson, community }: PaperRuns): Figure[] {
  const withK = (group: Group): Group => ({
    ...group,
    legend: `${group.legend}, k = ${group.runs[0].experiment.protocol.k}`,
  });
  const caption =
    "Two users who share only two ratings can correlate perfectly, and the plain formula ranks them first. A mark to the right of the user's own mean is worse than asking no one.";
  return [
    {
      name: 'plain-pearson',
      caption,
      spec: finalPlot('Plain and weighted Pearson', [plainPearson, community].map(withK), MAE_AXIS, PREDICTION_ERROR),
    },
  ];
}
