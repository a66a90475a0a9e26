import type { RecordedEvent } from '../run/result.js';
import { dataName } from './context.js';
import { counted, distinct } from './format.js';
import { everyRun, type Group, isOneRun, runsOf } from './groups.js';
import { identicalPoints } from './identical-points.js';
import type { Report } from './report.js';
import { mixedFormatWarnings } from './tables/changed-meanings.js';

/** Each seed draws its own split, so digests compare only seed by seed. With no seed shared, name and size must do. */
function ratingsDiffer(first: Group, second: Group): boolean {
  const pairs = first.runs.flatMap((run) =>
    second.runs.filter(({ experiment }) => experiment.seed === run.experiment.seed).map((twin) => [run, twin]),
  );
  if (pairs.length > 0) return pairs.some(([run, twin]) => run.data?.digest !== twin.data?.digest);
  return distinct(runsOf([first, second]).map((run) => `${dataName(run)} ${run.data?.users}`)).length > 1;
}

function comparabilityWarnings(groups: readonly Group[]): string[] {
  const withData = groups.filter(({ runs }) => runs[0].data !== null);
  const firstPair = (differ: (first: Group, second: Group) => boolean): string | undefined => {
    for (const [at, first] of withData.entries()) {
      const second = withData.slice(at + 1).find((other) => differ(first, other));
      if (second) return `"${first.label}" and "${second.label}"`;
    }
    return undefined;
  };
  const seedList = (group: Group): string =>
    everyRun(group)
      .map(({ experiment }) => experiment.seed)
      .join();
  const otherRatings = firstPair(ratingsDiffer);
  const otherSeeds = firstPair((first, second) => seedList(first) !== seedList(second));
  return [
    otherRatings &&
      `Data digests differ: ${otherRatings} were not measured on the same ratings, so compare each with its own yardsticks.`,
    otherSeeds && `The points ${otherSeeds} have different seeds, so part of any difference between them is chance.`,
  ].filter((warning) => warning !== undefined);
}

export function problemsOf(groups: readonly Group[]): Pick<Report, 'errors' | 'warnings' | 'notices'> {
  const errors: string[] = [];
  const warnings = [...mixedFormatWarnings(groups), ...comparabilityWarnings(groups), ...identicalPoints(groups)];
  const isAlone = isOneRun(groups);
  for (const group of groups) {
    for (const run of everyRun(group)) {
      const { status, error, experiment, rounds, final, testbed, events, incidents } = run;
      const say = (text: string, list: string[] = warnings): number =>
        list.push(isAlone ? text : `${group.label}, seed ${experiment.seed}: ${text}`);
      if (status !== 'complete') {
        const ending = `Run ${status} after ${rounds.length} of ${experiment.rounds} rounds: ${error}`;
        say(ending, status === 'failed' ? errors : warnings);
      }
      if (group.leftOut.includes(run)) {
        const cause = final?.online === 0 ? 'with no peer online' : 'without a quality that other seeds have';
        say(
          `Left out of every figure, as it ended ${cause}. The means are of the seeds that did not, so they may flatter.`,
        );
      }
      if (testbed.overloaded) {
        say(['The testbed was overloaded, which may have shaped these numbers.', ...testbed.warnings].join('\n  '));
      }
      for (const [cause, pods] of unplannedDeaths(events)) say(`${counted(pods, 'pod')} died unplanned: ${cause}.`);
      for (const { round, text } of incidents) say(`Round ${round}: ${text}`);
      const uncounted = rounds.filter(({ ledger }) => !ledger.complete).length;
      if (uncounted > 0) say(`Traffic is a lower bound: counts died with a pod in ${counted(uncounted, 'round')}.`);
    }
  }
  return { errors, warnings, notices: noticesOf(groups) };
}

/** How many pods died of each cause. */
function unplannedDeaths(events: readonly RecordedEvent[]): Map<string, number> {
  const deaths = new Map<string, number>();
  for (const { cause, pods } of events.filter(({ kind, planned }) => kind === 'pod-kill' && !planned)) {
    const text = cause ? `the pod ${cause}` : 'killed by hand, or for want of memory or CPU';
    deaths.set(text, (deaths.get(text) ?? 0) + pods.length);
  }
  return deaths;
}

/** Each notice once, with the runs that have it unless all do. */
function noticesOf(groups: readonly Group[]): string[] {
  const holders = new Map<string, Map<Group, number[]>>();
  for (const group of groups) {
    for (const { notices, experiment } of everyRun(group)) {
      for (const notice of distinct(notices)) {
        const seeds = holders.get(notice) ?? new Map<Group, number[]>();
        holders.set(notice, seeds.set(group, [...(seeds.get(group) ?? []), experiment.seed]));
      }
    }
  }
  return [...holders].map(([notice, seedsByGroup]) => {
    const names = [...seedsByGroup].map(([group, seeds]) =>
      seeds.length === everyRun(group).length ? group.label : `${group.label}, seed ${seeds.join(', ')}`,
    );
    return groups.every(({ label }, at) => label === names[at]) ? notice : `${names.join('; ')}: ${notice}`;
  });
}
