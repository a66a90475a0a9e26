import { Random } from '../../foundation/random.js';
import type { OverlayLink, Result } from '../../run/result.js';
import { provenance } from '../context.js';
import { estimate } from '../estimate.js';
import { counted, distinct, percent, threePlaces } from '../format.js';
import { type Group, runsOf } from '../groups.js';
import { PALETTE, PLOT_WIDTH } from '../plots/svg.js';
import type { Chapter, Figure } from '../report.js';
import { type Communities, findCommunities } from './communities.js';
import { degreeFigures } from './degrees.js';
import { layOut } from './layout.js';

const DRAWN_LINKS = 700;
const GREY = '#9a9a9a';
const METHOD =
  'Both pictures are made alike, each from its own links. Three quarters of them group and place the peers, which are the dots. The other quarter are the test, and only those are drawn. A group is coloured and set apart as a community only if they stay inside it far more often than chance would have it, so a random overlay is one grey cloud. The width of the gaps means nothing; the share of links inside does.';

/** Of many runs, the one whose overlay is drawn: that with the best neighbour recall among those that have a picture. */
export function picturedRun(runs: readonly Result[]): Result | undefined {
  const recallOf = ({ final }: Result): number => final?.recall ?? -1;
  return runs.filter(({ topology }) => topology?.before).sort((a, b) => recallOf(b) - recallOf(a))[0];
}

export function overlayChapter(groups: readonly Group[]): Chapter {
  const runs = runsOf(groups);
  const run = picturedRun(runs);
  const group = groups.find(({ runs }) => run && runs.includes(run));
  const drawn = run && group ? pictures(group, run) : [];
  const choice = runs.length > 1 ? ' They show one run, that with the best neighbour recall.' : '';
  return {
    title: 'The overlay',
    paragraphs: drawn.length > 0 ? [METHOD + choice] : [],
    figures: [...drawn, ...degreeFigures(groups)],
  };
}

function pictures(group: Group, run: Result): Figure[] {
  const { topology, rounds } = run;
  const stages: [string, string, OverlayLink[]][] = [
    ['overlay-before', 'The overlay at the start', topology?.before ?? []],
    ['overlay-after', `The overlay after round ${rounds.length}`, topology?.after ?? []],
  ];
  return stages
    .filter(([, , links]) => links.length > 0)
    .map(([name, text, links]) => {
      const communities = findCommunities(links);
      const { count, inside, insideByChance } = communities;
      const finding =
        count === 0
          ? 'No communities found'
          : `${count} communities hold ${percent(inside)} of the test links; by chance, ${percent(insideByChance)}`;
      const similarity = threePlaces(estimate(links.map((link) => link[2]))?.mean ?? 0);
      const subtitle = [`${provenance([{ ...group, runs: [run] }])}; ${group.label}`, finding];
      return {
        name,
        caption: `${finding}. Over ${counted(links.length, 'link')}, linked peers have a mean similarity of ${similarity}.`,
        spec: { title: { text, subtitle }, width: PLOT_WIDTH, height: PLOT_WIDTH, layer: layersOf(communities) },
      };
    });
}

function layersOf(communities: Communities): Extract<Figure['spec'], { layer: unknown }>['layer'] {
  const { fitted, heldOut, membership } = communities;
  // Whole pixels keep the file small.
  const pixel = (coordinate: number): number => Math.round(((coordinate + 1) * PLOT_WIDTH) / 2);
  const dots = layOut(communities).map(({ x, y }, peer) => ({
    x: pixel(x),
    y: pixel(y),
    colour: membership[peer] === null ? GREY : PALETTE[membership[peer]],
  }));
  const lines = new Random(1, 'picture').sample(heldOut, DRAWN_LINKS).map(([from, to]) => ({
    ...dots[from],
    ...{ x2: dots[to].x, y2: dots[to].y },
    colour: membership[from] === membership[to] ? dots[from].colour : GREY,
  }));
  const linked = distinct([...fitted, ...heldOut].flatMap((link) => link.slice(0, 2)));
  const [x, y] = ['x', 'y'].map((field) => ({ field, type: 'quantitative' as const, scale: null, axis: null }));
  const color = { field: 'colour', type: 'nominal', scale: null } as const;
  return [
    {
      data: { values: lines },
      mark: { type: 'rule', strokeWidth: 0.6, opacity: 0.25 },
      encoding: { x, y, x2: { field: 'x2' }, y2: { field: 'y2' }, color },
    },
    {
      data: { values: linked.map((peer) => dots[peer]) },
      mark: { type: 'circle', size: 18, opacity: 0.9 },
      encoding: { x, y, color },
    },
  ];
}
