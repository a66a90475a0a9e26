import { provenance } from '../context.js';
import type { Group } from '../groups.js';
import { linePlot } from '../plots/lines.js';
import type { Figure } from '../report.js';

/** Groups that start from the same overlay share a line. */
export function degreeFigures(all: readonly Group[]): Figure[] {
  const key = ({ runs }: Group): string => JSON.stringify(runs[0].topology?.degrees);
  const firsts = new Map(
    all
      .filter(({ runs }) => runs[0].topology)
      .reverse()
      .map((group) => [key(group), group]),
  );
  const groups = all.filter((group) => firsts.get(key(group)) === group);
  const lines = groups.map(({ legend, runs }) => {
    const histograms = runs.map(({ topology }) => topology?.degrees ?? []);
    const degrees = [...new Set(histograms.flat().map(([degree]) => degree))].filter((degree) => degree > 0);
    const points = degrees
      .sort((a, b) => a - b)
      .map((x) => {
        const atLeast = histograms.flat().reduce((sum, [degree, peers]) => (degree >= x ? sum + peers : sum), 0);
        return { x, y: { mean: atLeast / runs.length, margin: null, count: runs.length } };
      });
    return { label: groups.length === 1 ? runs[0].experiment.topology.kind : legend, points };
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
