/** The peers in a part of the overlay too small to give them k neighbours, unless it is the largest part. */
export function strandedPeers(links: readonly (readonly number[])[], k: number): Set<number> {
  const seen = new Uint8Array(links.length);
  const smallParts: number[][] = [];
  let largest: number[] = [];
  for (let first = 0; first < links.length; first++) {
    if (seen[first]) continue;
    const part = [first];
    seen[first] = 1;
    for (const peer of part) {
      for (const link of links[peer]) {
        if (!seen[link]) part.push(link);
        seen[link] = 1;
      }
    }
    if (part.length <= k) smallParts.push(part);
    if (part.length > largest.length) largest = part;
  }
  return new Set(smallParts.filter((part) => part !== largest).flat());
}
