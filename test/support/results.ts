import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { NOT_EVALUATED } from '../../services/evaluation/quality.js';
import { packagePath } from '../../services/foundation/package.js';
import { groupResults } from '../../services/report/groups.js';
import { standardReport } from '../../services/report/standard-report.js';
import { FORMAT_VERSION } from '../../services/run/result.js';
import { upgradeResult } from '../../services/run/upgrade.js';

const FIXTURE = readFileSync(packagePath('test/fixtures/result-v1.json'), 'utf8');

/** A last round with no peer online. */
export const DEAD = { ...NOT_EVALUATED, online: 0, evaluatedPeers: 0 };

/** What 0.1.0 wrote, with other settings, and other values in its last round. */
export function oldResult(experiment = {}, final = {}, rest = {}) {
  const base = upgradeResult(JSON.parse(FIXTURE));
  const last = { ...base.final, ...final };
  const rounds = [...base.rounds.slice(0, -1), last];
  return { ...base, experiment: { ...base.experiment, ...experiment }, final: last, rounds, ...rest };
}

/** The same in today's format. */
export function result(experiment = {}, final = {}, rest = {}) {
  const old = oldResult({ ranker: { name: 'predicted' }, ...experiment }, final);
  const data = { ...old.data, scale: { min: 1, max: 5 }, relevantRating: 4 };
  return { ...old, formatVersion: FORMAT_VERSION, data, ...rest };
}

/** A result whose rounds are the given changes to one round. */
export function withRounds(experiment, changes) {
  const base = result(experiment, {}, { events: [] });
  const rounds = changes.map((change, at) => ({ ...base.final, round: at + 1, ...change }));
  return { ...base, rounds, final: rounds.at(-1) };
}

export const rowsOf = (csv) => Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
export const reportOf = (...results) => standardReport('test', groupResults(results));
export const labelsOf = (...results) => groupResults(results).map(({ label }) => label);

/** Details are drawn up once for a report, and only if the findings lack what is sought. */
const details = new WeakMap();
function detailsOf(report) {
  if (!details.has(report)) details.set(report, report.details());
  return details.get(report);
}

/** The rows of the first table under such a title, each by its columns' heads. */
export function tableOf(report, title) {
  const isSought = (chapter) => title.test(chapter.title) && chapter.tables?.length > 0;
  const [table] = (report.findings.find(isSought) ?? detailsOf(report).find(isSought))?.tables ?? [];
  return table?.rows.map((cells) => Object.fromEntries(table.head.map((head, at) => [head, cells[at]])));
}

/** Each figure's rows of data, by its name. */
export function plotsOf(report) {
  const rowsIn = ({ data, layer = [] }) => [...(data?.values ?? []), ...layer.flatMap(rowsIn)];
  const figures = detailsOf(report).flatMap(({ figures = [] }) => figures);
  return Object.fromEntries(figures.map(({ name, spec }) => [name, rowsIn(spec)]));
}
