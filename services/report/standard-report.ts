import { environmentChapter, leadOf, settingsChapter } from './context.js';
import { type Group, isOneRun } from './groups.js';
import { overlayChapter } from './overlay/figures.js';
import { networkFigures, rateFigures } from './plots/network.js';
import { byRatingsFigures, counterFigures } from './plots/parts.js';
import { qualityFigures } from './plots/quality.js';
import { problemsOf } from './problems.js';
import { type Report, withContent } from './report.js';
import { byRatingsChapter, byRoleChapter } from './tables/breakdown.js';
import { changedMeaningChapters } from './tables/changed-meanings.js';
import { comparisonChapters, counterChapter, glossaryChapter } from './tables/comparison.js';
import { briefCostChapter, fullCostChapter } from './tables/costs.js';
import { differenceChapters } from './tables/differences.js';
import { eventChapter } from './tables/events.js';
import { runChapters } from './tables/one-run.js';

function systemText({ settings }: Group): string {
  const models = [settings['predictor.name'], settings['ranker.name'] && `the ${settings['ranker.name']} ranker`];
  return `${settings['protocol.name']} with ${models.filter(Boolean).join(' and ')}, k = ${settings['protocol.k']}`;
}

/** The report of one run, of a sweep, or of any results side by side. */
export function standardReport(name: string, groups: readonly Group[]): Report {
  const isAlone = isOneRun(groups);
  const [fromFirst, amongOthers] = differenceChapters(groups);
  const [changed, otherChanges] = changedMeaningChapters(groups);
  const counters = counterChapter(groups);
  const figures = isAlone
    ? [...runChapters(groups[0].runs[0]), counters]
    : [...comparisonChapters(groups), briefCostChapter(groups), fromFirst];
  return {
    title: isAlone ? `${name}: ${systemText(groups[0])}` : name,
    lead: leadOf(groups),
    ...problemsOf(groups),
    findings: withContent([...figures, byRoleChapter(groups), eventChapter(groups), changed]),
    details: () =>
      withContent([
        { title: 'Quality and cost', figures: qualityFigures(groups) },
        { title: 'Quality against the rate of links', figures: rateFigures(groups) },
        { title: 'Latency and queues', figures: networkFigures(groups) },
        overlayChapter(groups),
        { ...byRatingsChapter(groups), figures: byRatingsFigures(groups) },
        { ...(isAlone ? { title: 'Counters, round by round' } : counters), figures: counterFigures(groups) },
        fullCostChapter(groups),
        amongOthers,
        otherChanges,
        ...(isAlone ? [] : [glossaryChapter(groups)]),
        settingsChapter(groups),
        environmentChapter(groups),
      ]),
  };
}
