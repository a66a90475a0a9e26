import Papa from 'papaparse';
import type { Round } from '../run/result.js';
import { bounds, type Estimate } from './estimate.js';
import { finalEstimate, type Group } from './groups.js';
import { differingKeys, type Section, settingText } from './settings.js';

type Column = Exclude<keyof Round, 'ledger' | 'counters'>;

/** A point of a sweep in its last round. */
export interface PointSummary {
  readonly label: string;
  /** Only those that differ between points. */
  readonly settings: Section;
  readonly data: string | null;
  readonly seeds: readonly number[];
  readonly metrics: Record<string, Estimate | null>;
}

function columnsOf(groups: readonly Group[]): Column[] {
  const keys = groups.flatMap(({ runs }) => runs.flatMap(({ final }) => Object.keys(final ?? {})));
  return [...new Set(keys)].filter((key) => key !== 'ledger' && key !== 'counters') as Column[];
}

export function summarise(groups: readonly Group[]): PointSummary[] {
  const varied = differingKeys(groups.map(({ settings }) => settings));
  const columns = columnsOf(groups);
  return groups.map((group) => ({
    label: group.label,
    settings: Object.fromEntries(varied.map((key) => [key, group.settings[key]])),
    data: group.runs[0].data?.name ?? null,
    seeds: group.runs.map(({ experiment }) => experiment.seed),
    metrics: Object.fromEntries(columns.map((key) => [key, finalEstimate(group, (round) => round[key])])),
  }));
}

function pointCells({ label, data, settings }: PointSummary): Section {
  const cells = Object.entries(settings).map(([key, value]) => [
    key,
    typeof value === 'object' && value !== null ? settingText(value) : value,
  ]);
  return { point: label, data, ...Object.fromEntries(cells) };
}

function csvText(rows: Section[]): string {
  // Papa's own pattern misses a formula that spans lines.
  return `${Papa.unparse(rows, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' })}\n`;
}

/** rounds.csv has a row for each run and round; summary.csv one for each point and metric. */
export function csvFiles(groups: readonly Group[]): Record<string, string> {
  const [points, columns] = [summarise(groups), columnsOf(groups)];
  if (columns.length === 0) return {};
  const rounds = groups.flatMap(({ runs }, at) =>
    runs.flatMap(({ experiment, rounds }) =>
      rounds.map((round) => ({
        ...pointCells(points[at]),
        seed: experiment.seed,
        ...Object.fromEntries(columns.map((key) => [key, round[key]])),
      })),
    ),
  );
  const summary = points.flatMap((point) =>
    Object.entries(point.metrics).flatMap(([metric, value]) =>
      value ? [{ ...pointCells(point), metric, runs: value.count, mean: value.mean, ...bounds(value) }] : [],
    ),
  );
  return { 'rounds.csv': csvText(rounds), 'summary.csv': csvText(summary) };
}
