import { finalEstimate, type Group, type RoundFigure } from '../groups.js';

/** The names of the variants in deploy/experiments/paper.yaml. */
export const VARIANTS = {
  community: 'Community',
  random: 'Random peers',
  gnutella: 'Gnutella',
  wideGnutella: 'Gnutella with more links',
  accumulating: 'Community as ratings arrive',
  plainPearson: 'Community with plain Pearson',
};

/** A sweep may leave these out, and one stored by 0.1.0 has none. */
export const RIVALS = { pipecf: 'PipeCF', superpeer: 'Super-peers' };

const TTL_VARIANT = /^TTL \d+$/;

export type PaperRuns = Record<keyof typeof VARIANTS, Group> & { readonly byTtl: readonly Group[] };

/** Undefined if a variant was left out, or a further sweep made several of it. */
export function paperRuns(groups: readonly Group[]): PaperRuns | undefined {
  const named = Object.entries(VARIANTS).map(([key, name]) => [key, groups.find(({ label }) => label === name)]);
  const byTtl = groups.filter(({ label }) => TTL_VARIANT.test(label)).sort((a, b) => ttlOf(a) - ttlOf(b));
  return byTtl.length > 1 && named.every(([, group]) => group) ? { ...Object.fromEntries(named), byTtl } : undefined;
}

export function ttlOf({ runs }: Group): number {
  return runs[0].experiment.protocol.ttl;
}

/** NaN where nothing was measured, so that no comparison with it holds. */
export function finalMean(group: Group, measure: RoundFigure): number {
  return finalEstimate(group, measure)?.mean ?? Number.NaN;
}
