import { Random } from '../../foundation/random.js';
import type { OverlayLink, Result } from '../../run/result.js';
import { provenance } from '../context.js';
import { estimate } from '../estimate.js';
import { counted, threePlaces, whole } from '../format.js';
import type { Group } from '../groups.js';
import type { Figure } from '../report.js';
import { layOut } from './layout.js';
import { linePlot } from './lines.js';
import { PLOT_WIDTH } from './svg.js';

const DRAWN_LINKS = 1000;

/** Of many runs, the one whose overlay is drawn: that with the best recall among those that have a picture. */
export function picturedRun(runs: readonly Result[]): Result | undefined {
  const recallOf = ({ final }: Result): number => final?.recall ?? 0;
  return runs.filter(({ topology }) => topology?.before).sort((a, b) => recallOf(b) - recallOf(a))[0];
}

export function overlayFigures(groups: readonly Group[]): Figure[] {
  const run = picturedRun(groups.flatMap(({ runs }) => runs));
  const group = groups.find(({ runs }) => run && runs.includes(run));
  return [...(run && group ? pictures(group, run) : []), ...degreeFigures(groups)];
}

function pictures(group: Group, run: Result): Figure[] {
  const { topology, data, rounds } = run;
  const [before, after] = [topology?.before ?? [], topology?.after ?? []];
  const similarities = [...before, ...after].map((link) => link[2]).sort((a, b) => a - b);
  const strongest = Math.max(0.01, similarities[Math.floor(0.95 * similarities.length)] ?? 0);
  const subtitle = `${provenance([{ ...group, runs: [run] }])}; ${group.label}`;
  const stages: [string, string, OverlayLink[]][] = [
    ['overlay-before', 'The overlay at the start', before],
    ['overlay-after', `The overlay after round ${rounds.length}`, after],
  ];
  return stages
    .filter(([, , links]) => links.length > 0)
    .map(([name, text, links]) => {
      const drawn = new Random(1, 'picture').sample(links, DRAWN_LINKS).sort((a, b) => a[2] - b[2]);
      const mean = estimate(links.map((link) => link[2]))?.mean ?? 0;
      return {
        name,
        caption: `Linked peers have a mean similarity of ${threePlaces(mean)}. Peers are placed near those they link to, and darker lines join more similar peers. Drawn: ${whole(drawn.length)} of ${counted(links.length, 'link')}, at random.`,
        spec: pictureSpec({ text, subtitle }, layOut(data?.users ?? 0, links), drawn, strongest),
      };
    });
}

function pictureSpec(
  title: { text: string; subtitle: string },
  places: readonly { x: number; y: number }[],
  links: readonly OverlayLink[],
  strongest: number,
): Figure['spec'] {
  // Whole pixels keep the file small.
  const pixel = (coordinate: number): number => Math.round(((coordinate + 1) * PLOT_WIDTH) / 2);
  const values = links.map(([from, to, similarity]) => {
    const [x, y, x2, y2] = [places[from].x, places[from].y, places[to].x, places[to].y].map(pixel);
    return { x, y, x2, y2, similarity };
  });
  const [x, y] = ['x', 'y'].map((field) => ({ field, type: 'quantitative' as const, scale: null, axis: null }));
  return {
    title,
    width: PLOT_WIDTH,
    height: PLOT_WIDTH,
    data: { values },
    mark: { type: 'rule', strokeWidth: 0.8 },
    encoding: {
      x,
      y,
      x2: { field: 'x2' },
      y2: { field: 'y2' },
      color: {
        field: 'similarity',
        type: 'quantitative',
        scale: { domain: [0, strongest], range: ['#f0d9a8', '#56b4e9', '#08306b'], interpolate: 'lab', clamp: true },
        legend: {
          title: 'Similarity of the linked peers',
          direction: 'horizontal',
          titleLimit: PLOT_WIDTH,
          tickCount: 4,
        },
      },
    },
  };
}

/** Groups that start from the same overlay share a line. */
function degreeFigures(all: readonly Group[]): Figure[] {
  const key = ({ runs }: Group): string => JSON.stringify(runs[0].topology?.degrees);
  const firsts = new Map(
    all
      .filter(({ runs }) => runs[0].topology)
      .reverse()
      .map((group) => [key(group), group]),
  );
  const groups = all.filter((group) => firsts.get(key(group)) === group);
  const lines = groups.map(({ label, runs }) => {
    const histograms = runs.map(({ topology }) => topology?.degrees ?? []);
    const degrees = [...new Set(histograms.flat().map(([degree]) => degree))].filter((degree) => degree > 0);
    const points = degrees
      .sort((a, b) => a - b)
      .map((x) => {
        const atLeast = histograms.flat().reduce((sum, [degree, peers]) => (degree >= x ? sum + peers : sum), 0);
        return { x, y: { mean: atLeast / runs.length, margin: null, count: runs.length } };
      });
    return { label: groups.length === 1 ? runs[0].experiment.topology.kind : label, points };
  });
  if (lines.every(({ points }) => points.length === 0)) return [];
  const x = { title: 'Links of a peer (log scale)', log: true, format: '~r' };
  const y = { title: 'Peers with at least that many (log scale)', log: true, format: ',~r' };
  const [subtitle] = provenance(groups).split(', 95%');
  return [
    {
      name: 'degrees',
      caption:
        'How links are spread at the start. A long, straight tail is a power law: a few hubs, and many peers with few links.',
      spec: linePlot({ title: 'Degree distribution', subtitle, x, y, lines }),
    },
  ];
}
