import type { Answer } from '../host/contract.js';
import type { Quality } from './quality.js';
import { Ratio } from './ratio.js';
import type { Yardstick } from './yardstick.js';

type NeighbourQuality = Pick<
  Quality,
  'recall' | 'recallError' | 'thresholdRecall' | 'precision' | 'inTop50' | 'similarity' | 'deadNeighbours'
>;

/** Scores the peers' neighbours. Every similarity is computed here, so a protocol cannot flatter itself. */
export function neighbourQuality(
  answers: readonly Answer[],
  yardstick: Yardstick,
  sampledShare: number,
): NeighbourQuality {
  const { server, online, threshold } = yardstick;
  const [recall, thresholdRecall, precision, inTop50, similarity, dead] = Array.from({ length: 6 }, () => new Ratio());
  for (const { peer, neighbours, found } of answers) {
    const mark = yardstick.markOf(peer);
    let [hits, top50Hits, offline, similaritySum] = [0, 0, 0, 0];
    for (const neighbour of neighbours) {
      // A guest that has left is in no profile table.
      const score = neighbour < online.length ? server.similarity(peer, neighbour) : 0;
      similaritySum += score;
      if (!online[neighbour]) offline++;
      else if (score >= mark.lowestSimilarity) hits++;
      if (online[neighbour] && score >= mark.lowestOfTop50) top50Hits++;
    }
    if (mark.trueNeighbours > 0) recall.add(hits / mark.trueNeighbours);
    if (neighbours.length > 0) {
      precision.add(hits / neighbours.length);
      inTop50.add(top50Hits / neighbours.length);
      similarity.add(similaritySum / neighbours.length);
      dead.add(offline / neighbours.length);
    }
    if (threshold !== undefined && mark.aboveThreshold > 0) {
      const qualifies = (id: number): boolean => online[id] && id !== peer && server.similarity(peer, id) > threshold;
      thresholdRecall.add([...new Set(found)].filter(qualifies).length / mark.aboveThreshold);
    }
  }
  return {
    recall: recall.value,
    recallError: recall.samplingError(sampledShare),
    thresholdRecall: thresholdRecall.value,
    precision: precision.value,
    inTop50: inTop50.value,
    similarity: similarity.value,
    deadNeighbours: dead.value,
  };
}
