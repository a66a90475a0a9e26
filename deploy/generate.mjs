// Writes the generated files; with --check, changes nothing and fails if any is stale.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import stringify from 'json-stringify-pretty-compact';
import { z } from 'zod';
import { experimentJsonSchema } from '../dist/scenario/json-schema.js';
import { sweepKeys } from '../dist/sweep/plan.js';
import { runs } from './dashboards/runs.mjs';
import { testbed } from './dashboards/testbed.mjs';
import { protoTypes } from './proto-types.mjs';
import { valuesJsonSchema } from './values-schema.mjs';

const DASHBOARDS = 'helm/kindred/dashboards';
const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const locate = (path) => new URL(`../${path}`, import.meta.url);

const documents = new Map([
  ['deploy/experiment.schema.json', experimentJsonSchema({ $schema: z.string().optional(), ...sweepKeys })],
  ['helm/kindred/values.schema.json', valuesJsonSchema(experimentJsonSchema())],
  ...[runs, testbed].map((dashboard) => [`${DASHBOARDS}/${dashboard.uid}.json`, dashboard]),
]);

const texts = new Map([
  ...[...documents].map(([path, document]) => [path, `${stringify(document, { maxLength: 120 })}\n`]),
  ['services/wire/mesh.generated.ts', protoTypes('mesh.proto')],
  ['services/host/contract.generated.ts', protoTypes('host.proto', '../recommender/profile.js')],
  ['services/backends/pods/control/messages.generated.ts', protoTypes('control.proto', '../../../host/contract.js')],
]);

function update(path, apply) {
  if (check) {
    console.error(`${path} is stale: run \`npm run generate\``);
    process.exitCode = 1;
  } else {
    apply(locate(path));
    console.log(`Updated ${path}`);
  }
}

for (const [path, text] of texts) {
  const current = existsSync(locate(path)) && readFileSync(locate(path), 'utf8') === text;
  if (!current) update(path, (file) => writeFileSync(file, text));
}

// The chart ships every file in this folder, so one that has lost its source must go.
for (const name of readdirSync(locate(DASHBOARDS))) {
  const path = `${DASHBOARDS}/${name}`;
  if (!documents.has(path)) update(path, rmSync);
}
