/** An invented wide-area world. Its constants put its percentiles near those measured between PlanetLab's hosts. */
import { Random } from '../../foundation/random.js';
import { range } from '../../foundation/range.js';

const SITES = 500;
/** Where sites lie, in degrees, and how widely they scatter. */
const REGIONS = [
  { share: 0.25, latitude: 39, longitude: -81, scatter: 5 }, // eastern North America
  { share: 0.14, latitude: 39, longitude: -117, scatter: 5 }, // western North America
  { share: 0.36, latitude: 49, longitude: 9, scatter: 6 }, // Europe
  { share: 0.17, latitude: 33, longitude: 125, scatter: 7 }, // East Asia
  { share: 0.05, latitude: -24, longitude: -50, scatter: 5 }, // South America
  { share: 0.03, latitude: -35, longitude: 150, scatter: 5 }, // Oceania
];
const EARTH_RADIUS_KM = 6371;
/** There and back, at the speed of light in fibre. */
const MS_PER_KM = 0.01;
/** Both are log-normal. A route is longer than the great circle by a share, and each site's access adds ms. */
const DETOUR = { median: 0.8, spread: 0.55 };
const ACCESS_MS = { median: 4, spread: 1.2, most: 1000 };

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
}

function logNormal({ median, spread }: typeof DETOUR, random: Random): number {
  return median * Math.exp(spread * normal(random));
}

/** Symmetric, in tenths of a millisecond, row by row. */
export function syntheticRoundTrips(seed: number): number[] {
  const random = new Random(seed, 'wide-area');
  const radians = (centre: number, scatter: number): number => ((centre + scatter * normal(random)) * Math.PI) / 180;
  const sites = REGIONS.flatMap(({ share, latitude, longitude, scatter }) =>
    range(Math.round(share * SITES)).map(() => ({
      north: radians(latitude, scatter),
      east: radians(longitude, 1.5 * scatter),
      accessMs: Math.min(ACCESS_MS.most, logNormal(ACCESS_MS, random)),
    })),
  );
  const roundTripsMs = new Array<number>(sites.length ** 2).fill(0);
  for (const [from, a] of sites.entries()) {
    for (const [to, b] of sites.slice(0, from).entries()) {
      const cosine =
        Math.sin(a.north) * Math.sin(b.north) + Math.cos(a.north) * Math.cos(b.north) * Math.cos(a.east - b.east);
      const routeKm = EARTH_RADIUS_KM * Math.acos(Math.min(1, cosine)) * (1 + logNormal(DETOUR, random));
      const ms = Math.round(10 * (MS_PER_KM * routeKm + a.accessMs + b.accessMs)) / 10;
      roundTripsMs[from * sites.length + to] = ms;
      roundTripsMs[to * sites.length + from] = ms;
    }
  }
  return roundTripsMs;
}
