import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../services/foundation/package.js';

const PEER_SIDE = [
  'foundation',
  'recommender',
  'wire',
  'protocols',
  'host',
  'backends/pods/control',
  'backends/pods/peer',
];
const TESTBED_SIDE = ['data', 'scenario', 'evaluation', 'run', 'backends', 'orchestrator', 'report', 'sweep'];
const LAYERS = [...PEER_SIDE, ...TESTBED_SIDE, 'library', 'index.', 'cli'];

test('a folder imports only from the layers before it, so no peer can reach the test ratings', () => {
  const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer));
  const files = readdirSync(packagePath('services'), { recursive: true }).filter((file) => file.endsWith('.ts'));
  const upward = files.flatMap((file) =>
    [...readFileSync(packagePath('services', file), 'utf8').matchAll(/'(\.[^']*\.js)'/g)]
      .filter(([, target]) => layerOf(file) < layerOf(join(dirname(file), target)))
      .map(([, target]) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});
