/** What the paper says against the systems before it. */
import { byteSize, estimateText, percent } from '../format.js';
import { everyRun, finalEstimate, type Group, wholeEstimate } from '../groups.js';
import { METRICS, peakOf } from '../metrics.js';
import { pairedDifference } from '../pairs.js';
import { type Finding, finalText } from './claims.js';
import { finalMean } from './variants.js';
import { above, judge } from './verdict.js';

const { mae, recall, bytes, exposure, storedProfiles, storedBytes, peakStoredBytes } = METRICS;
/** The fewest copies of a profile that "redundancy" is taken to mean, which is more than any DHT keeps for safety. */
const MANY_COPIES = 10;

function outcomeText(rival: Group, community: Group): string {
  const of = (group: Group): string =>
    `MAE ${finalText(group, mae)} and recall ${finalText(group, recall)} for ${finalText(group, bytes)} in all, with each user's ratings seen by ${finalText(group, exposure)} peers`;
  return `It reaches ${of(rival)}. The community reaches ${of(community)}.`;
}

/** With the highest load of any round in place of the last round's. */
function atPeak(group: Group): Group {
  const runs = group.runs.map((run) => ({
    ...run,
    final: run.final && { ...run.final, peakBytes: peakOf(run, 'peakBytes') ?? 0 },
  }));
  return { ...group, runs };
}

export function pipecfRedundancy(pipecf: Group, community: Group): Finding {
  const share = finalMean(pipecf, storedProfiles.measure) / (pipecf.runs[0].data?.users ?? 1);
  return {
    claim: "PipeCF saves a user's whole profile under every item that they rated, which is redundant.",
    ...judge({
      [`a profile has over ${MANY_COPIES} copies`]: above(finalEstimate(pipecf, storedProfiles.measure), MANY_COPIES),
      'a peer stores more than in a community': above(pairedDifference(pipecf, community, storedBytes.measure), 0),
    }),
    evidence: [
      `The DHT has ${finalText(pipecf, storedProfiles)} copies of each profile, so a peer stores ${percent(share)} of all profiles for others. With its own neighbours that is ${finalText(pipecf, storedBytes)}, against ${finalText(community, storedBytes)} in a community.`,
      outcomeText(pipecf, community),
    ],
  };
}

export function superpeerLoad(superpeer: Group, community: Group): Finding {
  const [supers, others] = [superpeer, community].map(atPeak);
  const peakText = (group: Group): string =>
    estimateText(wholeEstimate(group.runs.map((run) => peakOf(run, 'peakBytes'))), byteSize, everyRun(group).length);
  return {
    claim: 'Super-peers are overburdened: each has to store a deluge of other peers.',
    ...judge({
      "the fullest peer stores more than a community's": above(
        pairedDifference(superpeer, community, peakStoredBytes.measure),
        0,
      ),
      "the busiest carries more than a community's": above(
        pairedDifference(supers, others, ({ peakBytes }) => peakBytes),
        0,
      ),
    }),
    evidence: [
      `The fullest peer stores ${finalText(superpeer, peakStoredBytes)}, against ${finalText(community, peakStoredBytes)} in a community, and the busiest carries ${peakText(superpeer)} in a round, against ${peakText(community)}.`,
      outcomeText(superpeer, community),
    ],
  };
}
