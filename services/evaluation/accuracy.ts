/** The absolute or squared errors of some predictions, summed. */
export function errorSum(predictions: ArrayLike<number>, ratings: Float64Array, power: 1 | 2 = 1): number {
  let sum = 0;
  for (let i = 0; i < ratings.length; i++) {
    const error = Math.abs(predictions[i] - ratings[i]);
    sum += power === 1 ? error : error * error;
  }
  return sum;
}

/** How well a list finds a peer's relevant items, with binary gains. A list that falls short of `length` pays for it. */
export function listAccuracy(
  list: readonly number[],
  relevant: ReadonlySet<number>,
  length: number,
): { precisionAtN: number; recallAtN: number; ndcgAtN: number } {
  let [hits, gain, idealGain] = [0, 0, 0];
  for (let place = 0; place < length; place++) {
    const discount = 1 / Math.log2(place + 2);
    if (place < relevant.size) idealGain += discount;
    if (!relevant.has(list[place]) || list.indexOf(list[place]) < place) continue;
    hits++;
    gain += discount;
  }
  return { precisionAtN: hits / length, recallAtN: hits / relevant.size, ndcgAtN: gain / idealGain };
}
