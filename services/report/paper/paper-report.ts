import { environmentChapter, leadOf, settingsChapter } from '../context.js';
import { counted } from '../format.js';
import { everyRun, type Group } from '../groups.js';
import { problemsOf } from '../problems.js';
import { type Figure, type Report, withContent } from '../report.js';
import { standardReport } from '../standard-report.js';
import { comparisonChapters, glossaryChapter } from '../tables/comparison.js';
import { fullCostChapter } from '../tables/costs.js';
import * as claims from './claims.js';
import * as figures from './figures.js';
import { pipecfRedundancy, superpeerLoad } from './rival-claims.js';
import { type PaperRuns, paperRuns, RIVALS } from './variants.js';

const INTRODUCTION =
  'Each user is a peer that predicts its own ratings from those of similar peers. In Gnutella a peer searches a fixed overlay; in a community it relinks to the most similar peers it has found; a central server knows everyone. MAE is the mean error of a predicted rating. A difference counts only if its whole interval lies on one side of zero. A claim is inconclusive if its interval allows both answers, or if there is only one seed.';

const TOPICS: [title: string, test: (runs: PaperRuns) => claims.Finding, draw: (runs: PaperRuns) => Figure[]][] = [
  ['Community quality (Figure 5.1)', claims.communityQuality, figures.communityQualityFigures],
  ['TTL (Figure 5.2)', claims.ttlEffect, figures.ttlFigures],
  ['Prediction error (Figure 5.3)', claims.errorOrder, figures.errorFigures],
  ['A tenth of the peers', claims.tenPercent, figures.tenPercentFigures],
  ['More ratings', claims.accumulation, figures.accumulationFigures],
  ['Plain Pearson', claims.plainFormula, figures.plainFormulaFigures],
];

const RIVAL_TOPICS: [title: string, variant: string, test: (rival: Group, community: Group) => claims.Finding][] = [
  ["PipeCF's redundancy", RIVALS.pipecf, pipecfRedundancy],
  ["Super-peers' load", RIVALS.superpeer, superpeerLoad],
];

/** Sets each of the paper's claims beside what was measured. */
export function paperReport(name: string, groups: readonly Group[]): Report {
  const runs = paperRuns(groups);
  const untested = (cause: string): Report => {
    const report = standardReport(name, groups);
    return { ...report, warnings: [`The claims are not tested, since ${cause}.`, ...report.warnings] };
  };
  if (runs === undefined) return untested("the paper's sweep was changed");
  if (runs.community.runs[0].final?.mae === null) return untested('they are about MAE, and these runs have none');
  const seeds = `A figure that gives no n is over ${counted(everyRun(runs.community).length, 'seed')}.`;
  const tested = [
    ...TOPICS.map(([title, test, draw]) => ({ title, finding: test(runs), figures: draw(runs) })),
    ...RIVAL_TOPICS.flatMap(([title, variant, test]) => {
      const rival = groups.find(({ label }) => label === variant);
      return rival ? [{ title, finding: test(rival, runs.community), figures: [] }] : [];
    }),
  ];
  const findings = tested.map(({ title, finding, figures }) => {
    const { claim, verdict, unmet, open, evidence } = finding;
    const paragraphs = [`The paper: ${claim}`, `Measured: ${evidence[0]}`, ...evidence.slice(1)];
    if (unmet) paragraphs.push(`Not borne out: that ${unmet.join(', and that ')}.`);
    if (open?.length) {
      paragraphs.push(`Too few seeds to tell whether ${open.join(', and whether ')}. Try more, with --seeds.`);
    }
    return { title: `${title}: ${verdict.toLowerCase()}`, paragraphs, figures };
  });
  return {
    title: "The paper's claims, measured",
    lead: [INTRODUCTION, ...leadOf(groups), seeds],
    ...problemsOf(groups),
    findings,
    details: () =>
      withContent([
        ...comparisonChapters(groups),
        fullCostChapter(groups),
        glossaryChapter(groups),
        settingsChapter(groups),
        environmentChapter(groups),
      ]),
  };
}
